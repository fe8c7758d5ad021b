package io.github.jvol.bench;

import static io.github.jvol.type.Datatypes.INT64;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Snapshot;
import io.github.jvol.model.CommitNote;
import io.github.jvol.spi.Options;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The writer that {@code bench/kill-trials} kills. Given {@code FILE
 * start|sync|nosync|check|rehearse plain|versions|exclusive}, it checks the file's oldest and
 * newest epochs and prints the newest step; then it takes steps for ever, and prints each once its
 * commit has returned. A start, which fills a new or empty file, and a check take none, and a
 * rehearsal a few. Unless it is plain, it takes detours between them.
 */
final class KillTarget {
  private static final int WIDTH = 8;
  private static final int STATE = 700;
  private static final int BULK = 5000;
  private static final int KEPT_ITEMS = 20;

  private KillTarget() {}

  public static void main(String[] args) {
    Path path = Path.of(args[0]);
    Location location = Location.of(path).with(Options.SYNC, args[1].equals("sync"));
    boolean exists = Files.exists(path);
    if (args[1].equals("rehearse") || args[1].equals("start")) {
      Location retaining = location.with(Options.RETAIN, 4L);
      try (JvolFile file = exists ? Jvol.edit(retaining) : Jvol.create(retaining)) {
        file.update(KillTarget::start);
      }
    }
    long step;
    try (JvolFile file = Jvol.open(location);
        Snapshot oldest = file.at(Math.max(1, file.epochs().get(0).number()))) {
      check(oldest.root());
      step = check(file.root());
    }
    try (JvolFile file = Jvol.edit(location.with(Options.EXCLUSIVE, args[2].equals("exclusive")))) {
      System.out.println(step); // Only now is a killed commit finished for h5py too.
      long last =
          switch (args[1]) {
            case "start", "check" -> step;
            case "rehearse" -> 2 * KEPT_ITEMS;
            default -> Long.MAX_VALUE;
          };
      while (step < last && !System.out.checkError()) {
        long next = ++step;
        file.update(root -> step(root, next));
        System.out.println(next);
        if (!args[2].equals("plain") && next % 2 == 0) {
          takeDetour(file, next);
        }
      }
    }
  }

  /** Tags, makes the file grow, restores, and prunes, which shortens the file again. */
  private static void takeDetour(JvolFile file, long step) {
    if (!file.tags().containsKey("good")) {
      file.tag("good");
    }
    long good = file.epoch().number();
    file.update(
        CommitNote.of("a detour").with("step", "" + step),
        root -> {
          if (root.contains("bulk")) {
            root.delete("bulk");
          }
          root.createDataset("bulk", repeated(BULK, BULK));
          root.dataset("spare").append(repeated(BULK, 3));
        });
    file.restore(good);
    file.untag("good");
    file.prune(1);
  }

  private static void start(Group root) {
    DatasetSpec rows = DatasetSpec.of(INT64, 0, WIDTH).unlimited(0);
    root.createDataset("log", rows.chunks(2, WIDTH));
    root.createDataset("packed", rows.chunks(16, WIDTH).deflate(1));
    root.createDataset("notes", DatasetSpec.of(String.class, 0).unlimited(0).chunks(32));
    root.createDataset("state", DatasetSpec.of(INT64, STATE));
    root.createDataset("spare", DatasetSpec.of(INT64, 0).unlimited(0).chunks(2));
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

  private static long check(Group root) {
    long step = root.attributes().get("step").readLong();
    long[] rows = new long[Math.toIntExact(step * WIDTH)];
    Arrays.setAll(rows, i -> i / WIDTH + 1);
    FieldData.require(Arrays.equals(rows, root.dataset("log").readLongs()), "the log");
    FieldData.require(Arrays.equals(rows, root.dataset("packed").readLongs()), "the packed log");
    String[] notes = new String[(int) step];
    Arrays.setAll(notes, i -> "step " + (i + 1));
    FieldData.require(Arrays.equals(notes, root.dataset("notes").readStrings()), "the notes");
    long[] state = root.dataset("state").readLongs();
    FieldData.require(Arrays.equals(repeated(step, STATE), state), "the state");
    long[] spare = root.dataset("spare").readLongs();
    FieldData.require(Arrays.equals(repeated(BULK, spare.length), spare), "the spare");
    FieldData.require(
        root.contains("bulk")
            ? Arrays.equals(repeated(BULK, BULK), root.dataset("bulk").readLongs())
            : spare.length == 0,
        "the bulk");
    Group items = root.group("items");
    FieldData.require(items.names().size() == Math.min(step, KEPT_ITEMS), "the number of items");
    for (long item = Math.max(1, step - KEPT_ITEMS + 1); item <= step; item++) {
      FieldData.require(items.dataset(Long.toString(item)).readLong() == item, "an item");
    }
    return step;
  }

  private static long[] repeated(long value, int count) {
    long[] values = new long[count];
    Arrays.fill(values, value);
    return values;
  }
}
