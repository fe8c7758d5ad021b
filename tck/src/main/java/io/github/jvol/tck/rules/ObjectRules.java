package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.REFERENCES;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.CopyOptions;
import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Digest;
import io.github.jvol.Group;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.Snapshot;
import io.github.jvol.model.Name;
import io.github.jvol.model.Reference;
import io.github.jvol.model.Token;
import io.github.jvol.space.Selection;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.type.ReferenceType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Section 4: the identity of objects, and visiting, copying and referring to them. */
public abstract class ObjectRules extends Topic {
  @Rule("4.1")
  void tokensAreDistinctAndStable() {
    Map<String, Token> tokens = new HashMap<>();
    Consumer<Group> check =
        root ->
            tokens.forEach(
                (path, token) ->
                    assertEquals(token, root.get(path).token(), "the token of " + path));
    Location file =
        roundTrip(
            root -> {
              root.createDataset("a/d", new int[] {1});
              root.createDataset("b/d", new int[] {1});
              Stream.of("/", "a", "b", "a/d", "b/d")
                  .forEach(path -> tokens.put(path, root.get(path).token()));
            },
            check);
    assertEquals(tokens.size(), Set.copyOf(tokens.values()).size(), "distinct tokens");
    change(
        file,
        root -> {
          for (int i = 0; i < 20; i++) {
            root.createGroup("a/g" + i);
            root.get("b/d").attributes().put("a" + i, RuleChecks.ramp(i, 100));
          }
          root.dataset("a/d").write(new int[] {2});
        },
        check);
  }

  @Rule("4.2")
  void transactionDoesNotReuseAToken() {
    edit(fileWith(root -> root.createGroup("old")))
        .update(
            root -> {
              Set<Token> seen = new HashSet<>(Set.of(root.token(), root.get("old").token()));
              for (int i = 0; i < 10; i++) {
                root.delete("old");
                assertTrue(
                    seen.add(root.createGroup("old").token()),
                    "a deleted object's token is used again");
              }
            });
  }

  @Rule(value = "4.3", edits = false)
  void visitReachesEveryLinkOnce() {
    roundTrip(
        root ->
            Stream.of("b/y", "a/z/deep", "a/x")
                .forEach(path -> root.createDataset(path, new int[] {1})),
        root -> {
          List<String> visited = new ArrayList<>();
          root.visit(entry -> visited.add(entry.path() + " " + entry.node().kind()));
          assertEquals(
              List.of(
                  "/a group",
                  "/a/x dataset",
                  "/a/z group",
                  "/a/z/deep dataset",
                  "/b group",
                  "/b/y dataset"),
              visited);
        });
  }

  @Rule(value = "4.4", edits = false)
  void copyIsEqualAndIndependent() {
    Location file = fileWith(root -> Showcase.write(this, root.createGroup("original")));
    Map<String, String> digest = new HashMap<>();
    change(
        file,
        root -> {
          digest.putAll(Digest.of(root.group("original")).entries());
          root.copy(root.group("original"), "copy");
        },
        root -> RuleChecks.sameEntries(digest, Digest.of(root.group("copy")).entries()));
    change(
        file,
        root -> {
          root.dataset("original/fields/chunked").setAll(Selection.all(), Memory.of(new int[] {0}));
          root.delete("original");
        },
        root -> RuleChecks.sameEntries(digest, Digest.of(root.group("copy")).entries()));
  }

  @Rule("4.5")
  void copyComesFromAnyFileOrEpoch() {
    Location source = fileWith(root -> Showcase.write(this, root));
    JvolFile writer = edit(source);
    Snapshot first = writer.snapshot();
    Map<String, String> digest = first.digest().entries();
    writer.update(root -> root.delete("fields"));
    writer.update(root -> root.copy(first.root(), "restored"));
    RuleChecks.sameEntries(digest, Digest.of(open(source).root().group("restored")).entries());
    roundTrip(
        root -> root.copyContent(first.root(), CopyOptions.defaults()),
        root -> RuleChecks.sameEntries(digest, Digest.of(root).entries()));
  }

  @Rule(value = "4.6", needs = REFERENCES, edits = false)
  void objectReferenceFollowsItsTarget() {
    Location file =
        fileWith(
            root -> {
              Reference[] references = {
                root.createDataset("g/d", new int[] {1}).reference(), null, root.reference()
              };
              root.createDataset("refs", DatasetSpec.of(ReferenceType.OBJECT, 3))
                  .write(Memory.of(references));
              root.attributes().put("ref", root.group("g").reference());
            });
    change(
        file,
        root -> root.move("g", "moved"),
        root -> {
          assertEquals(
              Arrays.asList(root.get("moved/d").reference(), null, root.reference()),
              root.dataset("refs").read(Reference.class));
          assertEquals(
              "/moved", root.get(root.attributes().get("ref").readOne(Reference.class)).path());
        });
  }

  @Rule(value = "4.7", needs = REFERENCES, edits = false)
  void regionReferenceKeepsItsElements() {
    List<Selection> regions =
        List.of(
            Selection.slice("1:4, ::2"),
            Selection.points(new long[] {3, 1}, new long[] {0, 2}),
            Selection.slice("0").union(Selection.slice("2:4, 1:3")),
            Selection.all());
    roundTrip(
        root -> {
          Dataset data = root.createDataset("d", Memory.of(RuleChecks.ramp(0, 30)).shaped(5, 6));
          root.createDataset("refs", DatasetSpec.of(ReferenceType.REGION, regions.size()))
              .write(regions.stream().map(data::reference).toList());
        },
        root -> {
          Dataset data = root.dataset("d");
          List<Reference> references = root.dataset("refs").read(Reference.class);
          for (int i = 0; i < regions.size(); i++) {
            Reference reference = references.get(i);
            assertEquals(data.token(), reference.target());
            assertArrayEquals(
                data.readInts(regions.get(i)),
                data.readInts(Objects.requireNonNull(reference.region(), "the region")),
                regions.get(i).toString());
          }
        });
  }

  @Rule(value = "4.8", needs = REFERENCES, edits = false)
  void revisedReferenceKeepsItsAttributeAndFile() {
    Function<Group, List<Reference>> references =
        root ->
            List.of(
                root.get("d").reference(),
                root.dataset("d").reference(Selection.points(new long[] {1})),
                new Reference(root.get("d").token(), null, Name.of("units"), null),
                new Reference(root.token(), null, null, Name.of("other.h5")));
    roundTrip(
        root -> {
          root.createDataset("d", new int[] {1, 2}).attributes().put("units", 1);
          root.createDataset("refs", DatasetSpec.of(ReferenceType.REVISED, 4))
              .write(references.apply(root));
        },
        root -> assertEquals(references.apply(root), root.dataset("refs").read(Reference.class)));
  }
}
