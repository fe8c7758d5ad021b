package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.CREATION_ORDER;
import static io.github.jvol.spi.Capability.ENCODED_CHUNKS;
import static io.github.jvol.spi.Capability.NAMED_TYPES;
import static io.github.jvol.spi.Capability.RESIZE;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.Location;
import io.github.jvol.Memory;
import io.github.jvol.NamedType;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.EncodedChunk;
import io.github.jvol.model.Marks;
import io.github.jvol.model.Tracking;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.Versions;
import io.github.jvol.tck.harness.Direct;
import io.github.jvol.tck.harness.Generations;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Section 26: calls that come many times, or twice with the same arguments. */
public abstract class RepetitionRules extends Topic {
  private static final int TIMES = 1100;

  @Rule(value = "26.1", edits = false)
  void viewAnswersManyReads() {
    Location file =
        fileWith(
            root ->
                root.createDataset("d", DatasetSpec.of(INT32, TIMES).chunks(TIMES / 2))
                    .write(RuleChecks.ramp(1, TIMES)));
    Dataset dataset = open(file).root().dataset("d");
    for (int i = 0; i < TIMES; i++) {
      assertArrayEquals(new int[] {i + 1}, dataset.readInts(Selection.index(i)), "read " + i);
      if (can(ENCODED_CHUNKS)) {
        assertEquals(2, dataset.storedChunks().size(), "the chunks in listing " + i);
      }
    }
  }

  @Rule(value = "26.2", needs = RESIZE, edits = false)
  void transactionTakesManyResizes() {
    roundTrip(
        root -> {
          fill(root);
          Dataset log = root.createDataset("d", DatasetSpec.of(INT32, 0).unlimited(0).chunks(512));
          for (int i = 1; i <= TIMES; i++) {
            log.append(new int[] {i});
          }
        },
        root -> RuleChecks.holds(root, "d", RuleChecks.ramp(1, TIMES)));
  }

  @Rule(value = "26.3", needs = CREATION_ORDER, edits = false)
  void transactionTracksManyObjects() {
    roundTrip(
        root -> {
          Group last = root;
          for (int i = 0; i < TIMES; i++) {
            last = root.createGroup("g" + i);
            last.track(new Tracking(true, true));
          }
          last.createGroup("b");
          last.createGroup("a");
        },
        root -> assertEquals(List.of("b", "a"), root.group("g" + (TIMES - 1)).names()));
  }

  @Rule("26.4")
  void handleTakesManyLimitsAndConnectorManyDeletions() {
    Location file = generations(2);
    try (Store store = Direct.open(file, true)) {
      for (int i = 1; i <= TIMES; i++) {
        store.retain(i < TIMES ? 0 : 5);
        store.prune(i < TIMES ? 0 : 2);
      }
    }
    try (Store store = Direct.open(file, false)) {
      assertEquals(List.of(2L), Direct.numbers(store), "the epochs");
      assertEquals(5, store.retention(), "the number of epochs to keep");
    }
    Jvol.delete(file);
    for (int i = 0; i < TIMES; i++) {
      assertThrows(NotFoundException.class, () -> Jvol.delete(file), "deleting it again");
    }
  }

  @Rule(value = "26.5", edits = false)
  void sameCreationMakesANewDataset() {
    DatasetSpec spec = DatasetSpec.of(INT32, 2);
    roundTrip(
        root -> {
          root.createDataset("d", spec).write(new int[] {1, 2});
          root.move("d", "first");
          root.createDataset("d", spec).write(new int[] {3, 4});
        },
        root -> {
          RuleChecks.holds(root, "first", 1, 2);
          RuleChecks.holds(root, "d", 3, 4);
        });
  }

  @Rule(value = "26.6", needs = NAMED_TYPES, edits = false)
  void sameCreationMakesANewNamedType() {
    roundTrip(
        root -> {
          fill(root);
          root.createNamedType("t", INT16);
          root.move("t", "first");
          NamedType second = root.createNamedType("t", INT16);
          second.attributes().put("second", 1);
          root.createDataset("d", DatasetSpec.of(second, 1));
          root.attributes().put("a", second, Shape.of(1), Memory.of(new short[] {1}));
        },
        root -> {
          assertNotEquals(root.namedType("first"), root.namedType("t"));
          assertEquals(INT16, root.namedType("t").type());
          assertEquals(Optional.of(root.namedType("t")), root.dataset("d").namedType());
          assertEquals(Optional.of(root.namedType("t")), root.attributes().get("a").namedType());
          assertEquals(List.of(), root.namedType("first").attributes().names());
          assertEquals(List.of("second"), root.namedType("t").attributes().names());
        });
  }

  @Rule(value = "26.7", needs = ENCODED_CHUNKS, edits = false)
  void chunkIsReadAnewAfterEachChange() {
    roundTrip(
        root -> {
          fill(root);
          Dataset dataset = root.createDataset("d", DatasetSpec.of(INT32, 4).chunks(2));
          dataset.write(new int[] {1, 2, 3, 4});
          EncodedChunk first = dataset.readChunk(0).orElseThrow();
          dataset.writeChunk(new long[] {1}, first);
          dataset.write(Selection.slice(":2"), new int[] {5, 6});
          assertNotEquals(first.bytes(), dataset.readChunk(0).orElseThrow().bytes());
        },
        root -> RuleChecks.holds(root, "d", 5, 6, 1, 2));
  }

  @Rule(value = "26.9", needs = RESIZE, edits = false)
  void repeatedPointsLeaveTheRestOfTheirChunk() {
    roundTrip(
        root -> {
          Dataset dataset =
              root.createDataset("d", DatasetSpec.of(INT32, 1).unlimited(0).chunks(3).fill(-7));
          dataset.write(Selection.points(new long[3][1]), new int[] {1, 2, 3});
          dataset.resize(3);
        },
        root -> RuleChecks.holds(root, "d", 3, -7, -7));
  }

  @Rule(value = "26.10", edits = false)
  void lastOfManyValuesForAPointStays() {
    long[][] points = new long[10_100][];
    int[] last = new int[101];
    for (int i = 0; i < points.length; i++) {
      int point = i * 37 % last.length;
      points[i] = new long[] {point};
      last[point] = i;
    }
    DatasetSpec spec = DatasetSpec.of(INT32, last.length);
    roundTrip(
        root -> {
          int[] values = RuleChecks.ramp(0, points.length);
          root.createDataset("contiguous", spec).write(Selection.points(points), values);
          root.createDataset("chunked", spec.chunks(60)).write(Selection.points(points), values);
        },
        root -> {
          RuleChecks.holds(root, "contiguous", last);
          RuleChecks.holds(root, "chunked", last);
        });
  }

  /** Makes so many objects that the next one's token is not among the first. */
  private static void fill(Group root) {
    for (int i = 0; i < 300; i++) {
      root.createGroup("filler" + i);
    }
  }

  @Rule("26.8")
  void fileTakesTheMostTags() {
    Location file = generations(0);
    Store store = store(file, true);
    Versions versions = VersionRules.facet(store);
    for (int epoch = 1; epoch <= 260; epoch++) {
      CommitNote note = CommitNote.of("epoch " + epoch);
      Direct.commit(store, draft -> draft.describe(note));
    }
    Generations.commit(edit(file), 1);
    Map<String, Long> tags = new HashMap<>();
    for (long i = 0; i < Marks.MAX_TAGS; i++) {
      tags.put("t" + i, i % 262);
      versions.tag("t" + i, i % 262);
    }
    assertThrows(InvalidException.class, () -> versions.tag("more", 1), "one tag too many");
    assertEquals(tags, open(file).tags(), "the tags");
    assertEquals("epoch 260", versions.note(260).message(), "a late note");
    assertEquals(261, versions.epochAt(Instant.MAX).orElseThrow().number(), "the newest epoch");
    Direct.read(versions.restore(261, CommitNote.NONE), root -> Generations.check(root, 1));
  }
}
