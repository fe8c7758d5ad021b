package io.github.jvol.tck.rules;

import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.Location;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.tck.model.Pick;
import io.github.jvol.tck.model.SelectionTrial;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Section 8: selections, each kind on every rank and layout against a naive array. */
public abstract class SelectionRules extends Topic {
  @Rule(value = "8.1", edits = false)
  void allAndNone() {
    SelectionTrial.run(this, false, Pick.Kind.ALL_OR_NONE);
  }

  @Rule(value = "8.2", edits = false)
  void boxesAndSlices() {
    SelectionTrial.run(this, false, Pick.Kind.BOX, Pick.Kind.SLICE);
  }

  @Rule(value = "8.3", edits = false)
  void hyperslabs() {
    SelectionTrial.run(this, false, Pick.Kind.HYPERSLAB);
  }

  @Rule(value = "8.4", edits = false)
  void unionsIntersectionsAndDifferences() {
    SelectionTrial.run(this, false, Pick.Kind.COMBINATION);
  }

  @Rule(value = "8.5", edits = false)
  void pointsKeepTheirOrder() {
    SelectionTrial.run(this, false, Pick.Kind.POINTS);
  }

  @Rule(value = "8.6", edits = false)
  void repeatedPointKeepsTheLaterValue() {
    SelectionTrial.run(this, false, Pick.Kind.REPEATED_POINTS);
  }

  @Rule(value = "8.7", edits = false)
  void fileAndMemorySelectionsPairOff() {
    SelectionTrial.run(this, true, Pick.Kind.values());
  }

  @Rule(value = "8.8", edits = false)
  void largeSelectionsAreNoDifferent() {
    long[] dims = {701, 997};
    Pick written =
        Pick.hyperslab(
            dims, new long[] {1, 2}, new long[] {3, 7}, new long[] {233, 142}, new long[] {2, 5});
    Pick read =
        Pick.hyperslab(
            dims, new long[] {0, 500}, new long[] {1, 2}, new long[] {701, 200}, new long[] {1, 1});
    int[] naive = RuleChecks.ramp(0, Pick.count(dims));
    int[] values = RuleChecks.ramp(-1_000_000, written.offsets().length);
    Location file = freshUnsynced();
    Jvol.create(
            file,
            root -> {
              root.createDataset("contiguous", DatasetSpec.of(INT32, dims)).write(naive);
              root.createDataset("chunked", DatasetSpec.of(INT32, dims).chunks(300, 400))
                  .write(naive);
            })
        .close();
    IntStream.range(0, values.length).forEach(i -> naive[written.offsets()[i]] = values[i]);
    int[] picked = Arrays.stream(read.offsets()).map(offset -> naive[offset]).toArray();
    change(
        file,
        root -> root.names().forEach(name -> root.dataset(name).write(written.selection(), values)),
        root -> {
          for (String name : List.of("contiguous", "chunked")) {
            assertArrayEquals(picked, root.dataset(name).readInts(read.selection()), name);
            RuleChecks.holds(root, name, naive);
          }
        });
  }
}
