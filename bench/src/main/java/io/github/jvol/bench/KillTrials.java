package io.github.jvol.bench;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.model.Epoch;
import io.github.jvol.type.Datatypes;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** Kills a writer again and again, and checks each time that no acknowledged commit is lost. */
final class KillTrials {
  private static final int ELEMENTS = 1 << 16;
  private static final int KEPT = 4;
  private static final String WRITER = "--writer";

  private KillTrials() {}

  /** Takes {@code LOCATION TRIALS SEED}. The location must be free, and is freed again. */
  public static void main(String[] args) throws IOException, InterruptedException {
    if (args[0].equals(WRITER)) {
      writeForEver(Location.parse(args[1]));
      return;
    }
    Location location = Location.parse(args[0]);
    int trials = Integer.parseInt(args[1]);
    Random random = new Random(Long.parseLong(args[2]));
    Jvol.create(location, KillTrials::start).close();
    long epoch = 1;
    int unacknowledged = 0;
    for (int trial = 1; trial <= trials; trial++) {
      long acknowledged = Math.max(epoch, runAndKill(args[0], random));
      epoch = verify(location);
      FieldData.require(
          epoch == acknowledged || epoch == acknowledged + 1,
          "in trial "
              + trial
              + ", epoch "
              + epoch
              + " after the acknowledged "
              + acknowledged
              + ": the epochs");
      unacknowledged += epoch > acknowledged ? 1 : 0;
    }
    Jvol.delete(location);
    System.out.printf(
        Locale.ROOT,
        "%d kills, %d commits, none lost; %d kills fell between a commit and its acknowledgement%n",
        trials,
        epoch - 1,
        unacknowledged);
  }

  /** Returns the last epoch that the writer acknowledged, or 0. */
  private static long runAndKill(String location, Random random)
      throws IOException, InterruptedException {
    Process writer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                KillTrials.class.getName(),
                WRITER,
                location)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (BufferedReader lines = writer.inputReader(StandardCharsets.UTF_8)) {
      // One kill in four falls into the first transaction, which cleans up after the last kill.
      long last = 0;
      for (int awaited = random.nextInt(4) == 0 ? 1 : 2; awaited > 0; awaited--) {
        last = Long.parseLong(Objects.requireNonNull(lines.readLine(), "the writer failed"));
      }
      TimeUnit.MICROSECONDS.sleep(random.nextInt(120_000));
      FieldData.require(writer.isAlive(), "the writer's changes");
      // Unlike the process's own method, this leaves its output to be read.
      writer.toHandle().destroyForcibly();
      writer.waitFor();
      return lines.lines().mapToLong(Long::parseLong).max().orElse(last);
    } finally {
      writer.destroyForcibly();
    }
  }

  private static long[] valuesOf(long epoch) {
    return LongStream.range(0, ELEMENTS).map(i -> epoch * ELEMENTS + i).toArray();
  }

  private static void start(Group root) {
    DatasetSpec field = DatasetSpec.of(Datatypes.INT64, ELEMENTS).chunks(ELEMENTS / 16);
    root.createDataset("plain", field);
    root.createDataset("packed", field.shuffle().deflate(1));
    root.createDataset("log", DatasetSpec.of(Datatypes.INT64, 0).unlimited(0).chunks(64));
    root.createGroup("step0");
    change(root, 1);
  }

  private static void change(Group root, long epoch) {
    root.dataset("plain").write(valuesOf(epoch));
    root.dataset("packed").write(valuesOf(epoch));
    root.dataset("log").append(new long[] {epoch});
    root.delete("step" + (epoch - 1));
    root.createGroup("step" + epoch);
  }

  private static void writeForEver(Location location) {
    try (JvolFile file = Jvol.edit(location)) {
      for (long acknowledged = 0; !System.out.checkError(); ) {
        System.out.println(acknowledged);
        long next = file.epoch().number() + 1;
        if (next % 3 == 0) {
          file.prune(KEPT);
        }
        acknowledged = file.update(root -> change(root, next));
      }
    }
  }

  /** Checks all of every kept epoch, and returns the newest. */
  private static long verify(Location location) {
    try (JvolFile file = Jvol.open(location)) {
      for (Epoch kept : file.epochs()) {
        long epoch = kept.number();
        Group root = file.at(epoch).root();
        FieldData.require(
            epoch == 0
                || (Set.copyOf(root.names())
                        .equals(Set.of("plain", "packed", "log", "step" + epoch))
                    && Arrays.equals(valuesOf(epoch), root.dataset("plain").readLongs())
                    && Arrays.equals(valuesOf(epoch), root.dataset("packed").readLongs())
                    && Arrays.equals(
                        LongStream.rangeClosed(1, epoch).toArray(),
                        root.dataset("log").readLongs())),
            "the contents of epoch " + epoch);
      }
      return file.epoch().number();
    }
  }
}
