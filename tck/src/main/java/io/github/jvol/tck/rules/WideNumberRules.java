package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.ENCODED_CHUNKS;
import static io.github.jvol.spi.Capability.FILTERS;
import static io.github.jvol.spi.Capability.PERSISTENCE;
import static io.github.jvol.spi.Capability.REFERENCES;
import static io.github.jvol.spi.Capability.RESIZE;
import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Location;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Store;
import io.github.jvol.tck.harness.Direct;
import io.github.jvol.tck.harness.Generations;
import io.github.jvol.tck.harness.Peer;
import io.github.jvol.tck.harness.PeerMain;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.tck.model.Exhibit;
import io.github.jvol.tck.model.Ladder;
import io.github.jvol.tck.model.Pipelines;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Section 19: numbers that need all their bits. */
public abstract class WideNumberRules extends Topic {
  @Rule(value = "19.1", edits = false)
  void coordinatesAreKept() {
    Exhibit.COORDINATES.isKept(this);
  }

  @Rule(value = "19.2", edits = false)
  void shapesAreKept() {
    Exhibit.SHAPES.isKept(this);
  }

  @Rule(value = "19.3", edits = false)
  void everyFieldOfATypeIsKept() {
    Exhibit.TYPE_FIELDS.isKept(this);
  }

  @Rule(value = "19.4", needs = FILTERS, edits = false)
  void filterFlagsAreKept() {
    Pipelines.assume(this);
    Exhibit.FILTER_FLAGS.isKept(this);
  }

  @Rule(
      value = "19.5",
      needs = {ENCODED_CHUNKS, FILTERS},
      edits = false)
  void foreignFiltersAndMasksAreKept() {
    Exhibit.FOREIGN_FILTERS.isKept(this);
  }

  @Rule(value = "19.6", needs = REFERENCES, edits = false)
  void referencesKeepWideRegionsAndLongNames() {
    Exhibit.REFERENCE_FIELDS.isKept(this);
  }

  @Rule(value = "19.7", needs = RESIZE, edits = false)
  void datasetGrowsAndShrinksPastEveryWidth() {
    long[] far = Ladder.wide(54);
    long kept = (1L << 32) + 1;
    long[] max = {Shape.UNLIMITED, (1L << 53) + 1};
    long[][] points = LongStream.of(far).mapToObj(x -> new long[] {x, 0}).toArray(long[][]::new);
    int[] expected = IntStream.range(0, far.length).map(i -> far[i] < kept ? i + 1 : 0).toArray();
    assumeTrue(
        storable().shape(Shape.of(new long[] {(1L << 54) + 3, 1}, max)),
        "the connector's limits leave out such a shape");
    roundTrip(
        root -> {
          Dataset dataset =
              root.createDataset("d", DatasetSpec.of(INT32, 0, 1).maxDims(max).chunks(2, 1));
          for (int i = 0; i < far.length; i++) {
            dataset.resize(far[i] + 1, 1);
            dataset.write(Selection.points(points[i]), new int[] {i + 1});
          }
          dataset.resize(kept, 1);
          dataset.resize((1L << 54) + 3, 1);
        },
        root -> {
          assertEquals(Shape.of(new long[] {(1L << 54) + 3, 1}, max), root.dataset("d").shape());
          assertArrayEquals(expected, root.dataset("d").readInts(Selection.points(points)));
        });
  }

  @Rule("19.8")
  void epochNumbersAndRetentionHaveSixtyFourBits() {
    Location file = generations(3);
    for (long number : Ladder.wide(62)) {
      try (Store store = Direct.open(file, true)) {
        store.retain(number);
        assertEquals(number, store.retention(), "the retention");
      }
      try (Store store = Direct.open(file, false)) {
        assertEquals(3, store.latest().epoch().number(), "the newest epoch");
        assertEquals(number, store.retention(), "the retention after reopening");
        if (number > 3) {
          assertThrows(NotFoundException.class, () -> store.view(number), "epoch " + number);
        }
      }
    }
    if (can(PERSISTENCE)) {
      Peer peer = peer();
      assertEquals(PeerMain.describe(file), peer.tell(Peer.Command.DESCRIBE, file));
      peer.tell(Peer.Command.RELEASE, file);
    }
    try (Store store = Direct.open(file, true)) {
      store.prune((1L << 32) + 1);
    }
    Generations.checkHistory(file, 3, 3);
  }
}
