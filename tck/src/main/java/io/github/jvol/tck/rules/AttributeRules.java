package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.CREATION_ORDER;
import static io.github.jvol.spi.Capability.NAMED_TYPES;
import static io.github.jvol.type.Datatypes.FLOAT64;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.github.jvol.Attribute;
import io.github.jvol.Attributes;
import io.github.jvol.Group;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.Order;
import io.github.jvol.model.AttributeData;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Name;
import io.github.jvol.model.Tracking;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.StoreView;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Section 5: attributes. */
public abstract class AttributeRules extends Topic {
  @Rule(value = "5.1", edits = false)
  void everyObjectHasItsOwnAttributes() {
    List<String> paths =
        can(NAMED_TYPES) ? List.of("/", "g", "g/d", "t") : List.of("/", "g", "g/d");
    roundTrip(
        root -> {
          root.createDataset("g/d", new int[] {1});
          if (can(NAMED_TYPES)) {
            root.createNamedType("t", INT16);
          }
          paths.forEach(path -> root.get(path).attributes().put("g", paths.indexOf(path)));
        },
        root -> {
          assertEquals(List.of("d"), root.group("g").names());
          for (String path : paths) {
            Attributes attributes = root.get(path).attributes();
            assertEquals(List.of("g"), attributes.names(), path);
            assertEquals(paths.indexOf(path), attributes.get("g").readInt(), path);
            assertFalse(attributes.contains("d"), path);
          }
        });
  }

  @Rule(value = "5.2", edits = false)
  void attributeKeepsItsShape() {
    List<Shape> shapes =
        Stream.of(
                Shape.SCALAR,
                Shape.NULL,
                Shape.of(1),
                Shape.of(0),
                Shape.of(3, 0),
                Shape.of(2, 3, 4))
            .filter(storable()::shape)
            .toList();
    roundTrip(
        root ->
            shapes.forEach(
                shape ->
                    root.attributes()
                        .put(
                            "s" + shapes.indexOf(shape),
                            INT32,
                            shape,
                            Memory.of(RuleChecks.ramp(5, (int) shape.count())))),
        root -> {
          for (Shape shape : shapes) {
            Attribute attribute = root.attributes().get("s" + shapes.indexOf(shape));
            assertEquals(shape, attribute.shape());
            assertArrayEquals(
                RuleChecks.ramp(5, (int) shape.count()), attribute.readInts(), shape.toString());
          }
        });
  }

  @Rule(value = "5.3", edits = false)
  void puttingReplacesTypeShapeAndValue() {
    Location file = fileWith(root -> root.attributes().put("a", new int[] {1, 2, 3}));
    for (double[] values : List.of(new double[] {0.5}, new double[300], new double[] {1.5, 2.5})) {
      change(
          file,
          root -> root.attributes().put("a", values),
          root -> {
            assertEquals(List.of("a"), root.attributes().names());
            assertEquals(FLOAT64, root.attributes().get("a").type());
            assertArrayEquals(values, root.attributes().get("a").readDoubles());
          });
    }
  }

  @Rule(value = "5.4", edits = false)
  void renamingKeepsTheValue() {
    String longer = "amuchlongernamethanbefore";
    change(
        fileWith(root -> root.attributes().put("old", new int[] {1, 2})),
        root -> root.attributes().rename("old", longer),
        root -> {
          assertEquals(List.of(longer), root.attributes().names());
          assertFalse(root.attributes().contains("old"), "the old name is found");
          assertArrayEquals(new int[] {1, 2}, root.attributes().get(longer).readInts());
        });
  }

  @Rule(value = "5.5", edits = false)
  void removingLeavesTheOthers() {
    change(
        fileWith(
            root ->
                Stream.of("a", "ab", "b")
                    .forEach(name -> root.attributes().put(name, name.length()))),
        root -> root.attributes().delete("a"),
        root -> {
          assertEquals(List.of("ab", "b"), root.attributes().names());
          assertFalse(root.attributes().contains("a"), "the removed attribute is found");
          assertEquals(2, root.attributes().get("ab").readInt());
        });
  }

  @Rule(value = "5.6", edits = false)
  void namesAreKeptByteForByte() {
    List<String> names =
        Stream.concat(GroupRules.AWKWARD_NAMES.stream(), Stream.of("a/b", "/", "."))
            .filter(name -> storable().attributeName(Name.of(name)))
            .toList();
    roundTrip(
        root -> names.forEach(name -> root.attributes().put(name, names.indexOf(name))),
        root -> {
          RuleChecks.sameMembers(names, root.attributes().names(), "the attributes");
          names.forEach(
              name -> assertEquals(names.indexOf(name), root.attributes().get(name).readInt()));
        });
    List<Name> raw = GroupRules.RAW_NAMES.stream().filter(storable()::attributeName).toList();
    AttributeData data = new AttributeData(Shape.SCALAR, Elements.allocate(INT16, 1));
    StoreView view =
        madeDirectly(draft -> raw.forEach(name -> draft.putAttribute(draft.root(), name, data)));
    RuleChecks.sameMembers(raw, view.attributeNames(view.root()), "names that are not UTF-8");
  }

  @Rule(value = "5.7", edits = false)
  void objectHoldsAnyNumberOfAttributes() {
    Map<String, Integer> expected = new HashMap<>();
    Consumer<Group> check =
        root -> {
          Attributes attributes = root.attributes();
          RuleChecks.sameMembers(expected.keySet(), attributes.names(), "the attributes");
          expected.forEach(
              (name, value) -> assertEquals(value, attributes.get(name).readInt(), name));
        };
    Location file =
        roundTrip(
            root -> {
              IntStream.range(0, 400).forEach(i -> expected.put("a" + i, i));
              expected.forEach((name, value) -> root.attributes().put(name, value.intValue()));
            },
            check);
    for (int kept : List.of(2, 200)) {
      change(
          file,
          root -> {
            expected.values().removeIf(value -> value % kept != 0);
            root.attributes().names().stream()
                .filter(name -> !expected.containsKey(name))
                .forEach(root.attributes()::delete);
          },
          check);
    }
  }

  @Rule(value = "5.8", edits = false)
  void attributeMayBeLarge() {
    Location file = fileWith(root -> root.attributes().put("small", 1));
    for (int length : List.of(16_380, 100_000, 3)) {
      change(
          file,
          root -> root.attributes().put("large", RuleChecks.ramp(length, length)),
          root -> {
            assertArrayEquals(
                RuleChecks.ramp(length, length), root.attributes().get("large").readInts());
            assertEquals(1, root.attributes().get("small").readInt());
          });
    }
  }

  @Rule(value = "5.9", needs = CREATION_ORDER, edits = false)
  void attributesAreListedInCreationOrder() {
    for (int count : List.of(4, 40)) {
      List<String> names =
          IntStream.range(0, count)
              .mapToObj(i -> "a" + (count - i))
              .collect(Collectors.toCollection(ArrayList::new));
      Consumer<Group> check = root -> assertEquals(names, root.attributes().names(Order.CREATION));
      Location file =
          roundTrip(
              root -> {
                root.track(new Tracking(false, true));
                names.forEach(name -> root.attributes().put(name, 1));
              },
              check);
      change(
          file,
          root -> {
            Attributes attributes = root.attributes();
            attributes.put(names.get(0), RuleChecks.ramp(0, 50));
            attributes.rename(names.set(1, "renamed"), "renamed");
            String again = names.remove(2);
            attributes.delete(again);
            attributes.put(again, 2);
            names.add(again);
          },
          check);
    }
  }
}
