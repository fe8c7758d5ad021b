package io.github.jvol.bench;

import static io.github.jvol.type.Datatypes.INT64;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Snapshot;
import io.github.jvol.spi.Options;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The writer that {@code bench/kill-trials} kills. Given {@code FILE sync|nosync|check|rehearse},
 * it checks the file's oldest and newest epochs and prints the newest; then it commits for ever,
 * and prints each epoch once the commit has returned. A check commits nothing, and a rehearsal a
 * few times.
 */
final class KillTarget {
  private static final int WIDTH = 8;
  private static final int STATE = 700;
  private static final int KEPT_ITEMS = 20;

  private KillTarget() {}

  public static void main(String[] args) {
    Path path = Path.of(args[0]);
    Location location = Location.of(path).with(Options.SYNC, args[1].equals("sync"));
    if (!Files.exists(path)) {
      Jvol.create(location.with(Options.RETAIN, 4L), KillTarget::start).close();
    }
    try (JvolFile file = Jvol.open(location);
        Snapshot oldest = file.at(Math.max(1, file.epochs().get(0).number()))) {
      check(oldest.root(), oldest.epoch().number());
      check(file.root(), file.epoch().number());
      System.out.println(file.epoch().number());
    }
    try (JvolFile file = Jvol.edit(location)) {
      long commits =
          switch (args[1]) {
            case "check" -> 0;
            case "rehearse" -> 2 * KEPT_ITEMS;
            default -> Long.MAX_VALUE;
          };
      for (long done = 0; done < commits && !System.out.checkError(); done++) {
        long step = file.epoch().number() + 1;
        System.out.println(file.update(root -> step(root, step)));
      }
    }
  }

  private static void start(Group root) {
    DatasetSpec rows = DatasetSpec.of(INT64, 0, WIDTH).unlimited(0);
    root.createDataset("log", rows.chunks(2, WIDTH));
    root.createDataset("packed", rows.chunks(16, WIDTH).deflate(1));
    root.createDataset("notes", DatasetSpec.of(String.class, 0).unlimited(0).chunks(32));
    root.createDataset("state", DatasetSpec.of(INT64, STATE));
    step(root, 1);
  }

  private static void step(Group root, long step) {
    root.dataset("log").append(repeated(step, WIDTH));
    root.dataset("packed").append(repeated(step, WIDTH));
    root.dataset("notes").append(new String[] {"step " + step});
    root.dataset("state").write(repeated(step, STATE));
    root.attributes().put("step", step);
    root.createDataset("items/" + step, new long[] {step});
    if (step > KEPT_ITEMS) {
      root.delete("items/" + (step - KEPT_ITEMS));
    }
  }

  private static void check(Group root, long step) {
    long[] rows = new long[Math.toIntExact(step * WIDTH)];
    Arrays.setAll(rows, i -> i / WIDTH + 1);
    FieldData.require(Arrays.equals(rows, root.dataset("log").readLongs()), "the log");
    FieldData.require(Arrays.equals(rows, root.dataset("packed").readLongs()), "the packed log");
    String[] notes = new String[(int) step];
    Arrays.setAll(notes, i -> "step " + (i + 1));
    FieldData.require(Arrays.equals(notes, root.dataset("notes").readStrings()), "the notes");
    long[] state = root.dataset("state").readLongs();
    FieldData.require(Arrays.equals(repeated(step, STATE), state), "the state");
    FieldData.require(root.attributes().get("step").readLong() == step, "the step");
    Group items = root.group("items");
    FieldData.require(items.names().size() == Math.min(step, KEPT_ITEMS), "the number of items");
    for (long item = Math.max(1, step - KEPT_ITEMS + 1); item <= step; item++) {
      FieldData.require(items.dataset(Long.toString(item)).readLong() == item, "an item");
    }
  }

  private static long[] repeated(long value, int count) {
    long[] values = new long[count];
    Arrays.fill(values, value);
    return values;
  }
}
