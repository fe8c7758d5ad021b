package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.CREATION_ORDER;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.github.jvol.Group;
import io.github.jvol.Location;
import io.github.jvol.Order;
import io.github.jvol.model.Name;
import io.github.jvol.model.NamedLink;
import io.github.jvol.model.Tracking;
import io.github.jvol.spi.StoreView;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Section 2: groups, their names and their order. */
public abstract class GroupRules extends Topic {
  /** Names that a back end is tempted to merge, cut, escape or take for its own. */
  static final List<String> AWKWARD_NAMES =
      List.of(
          "a",
          "A",
          "ab",
          "a b",
          " a",
          "a ",
          "a.b",
          "...",
          "a\\b",
          "a:b",
          "a%20b",
          "a\nb",
          "*?\"<>|'",
          "Internal Metadata",
          "\u00e9",
          "e\u0301",
          "\u6570\u636e",
          "\uff5e",
          "\ud83d\ude00",
          "x".repeat(255),
          "x".repeat(256),
          "x".repeat(5000) + "1",
          "x".repeat(5000) + "2");

  /** Bytes that are not UTF-8, and that a lenient decoder makes equal. */
  static final List<Name> RAW_NAMES =
      List.of(Name.of(new byte[] {'n', (byte) 0xfe}), Name.of(new byte[] {'n', (byte) 0xff}));

  @Rule(value = "2.1", edits = false)
  void newGroupIsEmpty() {
    roundTrip(
        root -> {
          root.createGroup("a/b/c");
          root.group("a").createGroup("d");
        },
        root -> {
          assertEquals(List.of("a"), root.names());
          assertEquals(List.of("b", "d"), root.group("a").names());
          assertEquals(List.of(), root.group("/a/b/c").names());
          assertEquals(List.of(), root.group("a/d").attributes().names());
          assertEquals(Tracking.NONE, root.group("a/d").tracking());
        });
  }

  @Rule(value = "2.2", edits = false)
  void listingAndLookupAgree() {
    roundTrip(
        root -> {
          root.createGroup("run/inner");
          root.createDataset("run2", new int[] {1});
          root.createGroup("ru");
        },
        root -> {
          assertEquals(List.of("ru", "run", "run2"), root.names());
          root.entries().forEach(entry -> assertEquals(entry.link(), root.link(entry.name())));
          Stream.of("r", "run3", "inner", "RUN")
              .forEach(name -> assertFalse(root.contains(name), name));
        });
  }

  @Rule(value = "2.3", edits = false)
  void namesAreKeptByteForByte() {
    List<String> names =
        AWKWARD_NAMES.stream().filter(name -> storable().linkName(Name.of(name))).toList();
    roundTrip(
        root -> names.forEach(name -> root.createDataset(name, new int[] {names.indexOf(name)})),
        root -> {
          assertEquals(
              names.stream().sorted(Comparator.comparing(Name::of)).toList(), root.names());
          names.forEach(name -> RuleChecks.holds(root, name, names.indexOf(name)));
        });
    List<Name> raw = RAW_NAMES.stream().filter(storable()::linkName).toList();
    StoreView view =
        madeDirectly(draft -> raw.forEach(name -> draft.createGroup(draft.root(), name)));
    RuleChecks.sameMembers(
        raw,
        view.links(view.root()).stream().map(NamedLink::name).toList(),
        "names that are not UTF-8");
  }

  @Rule(value = "2.4", edits = false)
  void groupHoldsAnyNumberOfLinks() {
    Set<String> names = new TreeSet<>();
    Consumer<Group> check =
        root -> {
          RuleChecks.sameMembers(names, root.names(), "the links");
          IntStream.range(0, 1200)
              .mapToObj(i -> "n" + i)
              .forEach(name -> assertEquals(names.contains(name), root.contains(name), name));
        };
    Consumer<Group> fill =
        root ->
            IntStream.range(0, 1200)
                .mapToObj(i -> "n" + i * 7 % 1200)
                .filter(names::add)
                .forEach(root::createGroup);
    Location file = roundTrip(fill, check);
    for (int kept : List.of(2, 400)) {
      change(
          file,
          root ->
              IntStream.range(0, 1200)
                  .filter(i -> i % kept != 0)
                  .mapToObj(i -> "n" + i)
                  .filter(names::remove)
                  .forEach(root::delete),
          check);
    }
    change(file, fill, check);
  }

  @Rule(value = "2.5", edits = false)
  void groupsNestToAnyDepth() {
    String deep = "g/".repeat(300) + "leaf";
    Location file =
        roundTrip(
            root -> root.createDataset(deep, new int[] {4}),
            root -> RuleChecks.holds(root, deep, 4));
    change(file, root -> root.delete("g"), root -> assertEquals(List.of(), root.names()));
  }

  @Rule(value = "2.6", needs = CREATION_ORDER, edits = false)
  void trackingIsRemembered() {
    List<Tracking> settings =
        List.of(new Tracking(true, false), new Tracking(false, true), new Tracking(true, true));
    Location file =
        roundTrip(
            root -> {
              root.track(settings.get(2));
              settings.forEach(
                  setting -> root.createGroup("g" + settings.indexOf(setting)).track(setting));
              root.createDataset("d", new int[] {1}).track(settings.get(1));
            },
            root -> {
              assertEquals(settings.get(2), root.tracking());
              settings.forEach(
                  setting ->
                      assertEquals(setting, root.get("g" + settings.indexOf(setting)).tracking()));
              assertEquals(settings.get(1), root.get("d").tracking());
            });
    change(
        file,
        root -> root.get("g2").track(Tracking.NONE),
        root -> assertEquals(Tracking.NONE, root.get("g2").tracking()));
  }

  @Rule(value = "2.7", needs = CREATION_ORDER, edits = false)
  void linksAreListedInCreationOrder() {
    for (int count : List.of(4, 60)) {
      List<String> names =
          new ArrayList<>(IntStream.range(0, count).mapToObj(i -> "n" + (count - i)).toList());
      Consumer<Group> check = root -> assertEquals(names, root.group("g").names(Order.CREATION));
      Location file =
          roundTrip(
              root -> {
                root.createGroup("g").track(new Tracking(true, false));
                names.forEach(root.group("g")::createGroup);
              },
              check);
      change(
          file,
          root -> {
            Group group = root.group("g");
            String again = names.remove(1);
            group.delete(again);
            group.move(names.remove(0), "moved");
            group.createGroup(again);
            names.addAll(List.of("moved", again));
          },
          check);
    }
  }
}
