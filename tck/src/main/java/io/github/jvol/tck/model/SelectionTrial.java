package io.github.jvol.tck.model;

import static io.github.jvol.type.Datatypes.FLOAT64;
import static io.github.jvol.type.Datatypes.INT16;
import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.space.Selection;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Endian;
import io.github.jvol.type.IntegerType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Random reads and writes on every rank from 0 to 6 and every layout, against a naive array. */
public final class SelectionTrial {
  private static final int FILL = -7;
  private static final int PHASES = 3;
  private static final int[] LONGEST_SIDE = {0, 90, 20, 9, 6, 4, 4};
  private static final List<Datatype> TYPES =
      List.of(INT32, INT16.withOrder(Endian.BIG), FLOAT64, IntegerType.of(3, true));

  /** A transfer in the first or second transaction (phases 0 and 1), or in the last epoch. */
  private record Step(int phase, TrialTransfer transfer) {}

  private record Case(DatasetSpec spec, String text, int count, List<Step> steps) {
    Case with(List<Step> other) {
      return new Case(spec, text, count, other);
    }
  }

  private final Topic topic;
  private final Random random;
  private final List<Pick.Kind> kinds;
  private final boolean scattered;
  private @Nullable Case current;

  private SelectionTrial(Topic topic, List<Pick.Kind> kinds, boolean scattered) {
    this.topic = topic;
    this.kinds = kinds;
    this.scattered = scattered;
    random = topic.random();
  }

  /** Tries file selections of those kinds; if {@code scattered}, with selections in memory too. */
  public static void run(Topic topic, boolean scattered, Pick.Kind... kinds) {
    for (int round = 0; round < topic.plan().effort(); round++) {
      new SelectionTrial(topic, List.of(kinds), scattered).run();
    }
  }

  private void run() {
    List<Case> cases = new ArrayList<>();
    for (int rank = 0; rank <= 6; rank++) {
      for (int layout = 0; layout < (rank == 0 ? 2 : 4); layout++) {
        cases.add(draw(rank, layout));
      }
    }
    try {
      play(cases);
    } catch (AssertionError | RuntimeException e) {
      Case failed = current;
      if (failed == null) {
        throw e;
      }
      throw Shrinker.report(
          topic.plan(),
          failed.steps(),
          e,
          steps -> play(List.of(failed.with(steps))),
          steps -> print(failed.with(steps)));
    }
  }

  private Case draw(int rank, int layout) {
    long[] dims =
        LongStream.generate(
                () ->
                    1
                        + Math.max(
                            random.nextInt(LONGEST_SIDE[rank]), random.nextInt(LONGEST_SIDE[rank])))
            .limit(rank)
            .toArray();
    // At most three chunks a side, or two at high ranks, so that there are not thousands.
    long[] chunk =
        Arrays.stream(dims)
            .map(dim -> random.nextLong((dim + 1) / (rank > 3 ? 2 : 3) + 1, dim + 2))
            .map(side -> Math.max(1, side - 1))
            .toArray();
    List<Datatype> types = TYPES.stream().filter(topic.storable()::dataset).toList();
    Datatype type = types.get(random.nextInt(types.size()));
    DatasetSpec spec = DatasetSpec.of(type, dims).fill(FILL);
    String text = "create " + type + Arrays.toString(dims) + ", fill " + FILL + ", ";
    if (layout < 2) {
      spec = layout == 0 ? spec.compact() : spec.contiguous();
      text += layout == 0 ? "compact" : "contiguous";
    } else {
      boolean filtered = layout == 3 && Pipelines.available(topic).contains("deflate");
      spec = filtered ? spec.chunks(chunk).deflate(1) : spec.chunks(chunk);
      text += "chunks " + Arrays.toString(chunk) + (filtered ? ", deflate" : "");
    }
    List<Step> steps = new ArrayList<>();
    if (random.nextBoolean()) {
      steps.add(
          new Step(
              0,
              TrialTransfer.random(
                  random, true, Pick.matching(Selection.all(), dims, at -> true), false)));
    }
    for (int phase = 0; phase < PHASES; phase++) {
      for (int i = 0; i < 3; i++) {
        Pick file = Pick.random(random, kinds.get(random.nextInt(kinds.size())), dims);
        steps.add(
            new Step(
                phase, TrialTransfer.random(random, phase < PHASES - 1 && i < 2, file, scattered)));
      }
    }
    return new Case(spec, text, Pick.count(dims), steps);
  }

  /** Plays all cases side by side in one file, which is reopened for each phase. */
  private void play(List<Case> cases) {
    Location location = topic.freshUnsynced();
    List<int[]> arrays =
        cases.stream()
            .map(one -> IntStream.generate(() -> FILL).limit(one.count()).toArray())
            .toList();
    try (JvolFile file = Jvol.create(location)) {
      file.update(
          root -> {
            play(root, 0, cases, arrays);
            if (topic.isCreateOnly()) {
              play(root, 1, cases, arrays);
            }
          });
    }
    if (!topic.isCreateOnly()) {
      try (JvolFile file = Jvol.edit(location)) {
        file.update(root -> play(root, 1, cases, arrays));
      }
    }
    try (JvolFile file = Jvol.open(location)) {
      play(file.root(), 2, cases, arrays);
    }
  }

  private void play(Group root, int phase, List<Case> cases, List<int[]> arrays) {
    for (int i = 0; i < cases.size(); i++) {
      Case one = cases.get(i);
      current = one;
      Dataset dataset =
          phase == 0 ? root.createDataset("d" + i, one.spec()) : root.dataset("d" + i);
      for (Step step : one.steps()) {
        if (step.phase() == phase) {
          step.transfer().apply(dataset, arrays.get(i));
        }
      }
      assertArrayEquals(arrays.get(i), dataset.readInts(), "the whole dataset");
    }
    current = null;
  }

  private static Stream<String> print(Case one) {
    Stream.Builder<String> lines = Stream.<String>builder().add(one.text());
    for (int phase = 0; phase < PHASES; phase++) {
      for (Step step : one.steps()) {
        if (step.phase() == phase) {
          lines.add(step.transfer().toString());
        }
      }
      lines.add(phase < PHASES - 1 ? "read all, commit, reopen" : "read all");
    }
    return lines.build();
  }
}
