package io.github.jvol.bench;

import static io.github.jvol.type.Datatypes.INT32;

import io.github.jvol.Attributes;
import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Snapshot;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Options;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Prints the time and the heap that a native file takes for N things, and for ten times as many.
 */
final class Growth {
  /** Writes a file of {@code n} things, and returns the sum of the numbers below n from it. */
  private interface Work {
    long run(Growth growth, int n);
  }

  private record Case(String name, int n, Work work) {}

  private static final List<Case> CASES =
      List.of(
          new Case("objects", 100_000, Growth::objects),
          new Case("links in one group", 100_000, Growth::links),
          new Case("chunks", 100_000, Growth::chunks),
          new Case("attributes of one object", 100_000, Growth::attributes),
          new Case("points in a selection", 100_000, Growth::points),
          new Case("epochs", 10_000, Growth::epochs));

  private final Location location;
  private final boolean weighs;
  private long heap;

  private Growth(Path file, boolean weighs) {
    this.location = Location.of(file).with(Options.SYNC, false);
    this.weighs = weighs;
  }

  public static void main(String[] args) throws IOException {
    Path folder = Files.createTempDirectory("jvol-growth-");
    Path file = folder.resolve("growth.h5");
    System.out.println("| N of | N | Seconds | at 10 N | Factor | Heap, MiB | at 10 N |");
    System.out.println("|---|---:|---:|---:|---:|---:|---:|");
    for (Case each : CASES) {
      if (args.length == 0 || Arrays.stream(args).anyMatch(each.name::startsWith)) {
        double large = seconds(each.work, file, 10 * each.n);
        double small = seconds(each.work, file, each.n);
        System.out.printf(
            Locale.ROOT,
            "| %s | %,d | %.2f | %.2f | %.1f | %.0f | %.0f |%n",
            each.name,
            each.n,
            small,
            large,
            large / small,
            mebibytes(each.work, file, each.n),
            mebibytes(each.work, file, 10 * each.n));
      }
    }
    Files.delete(folder);
  }

  private static double seconds(Work work, Path file, int n) {
    double best = Double.POSITIVE_INFINITY;
    for (int round = 0; round < 3; round++) {
      long start = System.nanoTime();
      new Growth(file, false).run(work, n);
      best = Math.min(best, (System.nanoTime() - start) / 1e9);
      Jvol.delete(file);
    }
    return best;
  }

  private static double mebibytes(Work work, Path file, int n) {
    Growth growth = new Growth(file, true);
    long before = liveHeap();
    growth.run(work, n);
    Jvol.delete(file);
    return Math.max(0, growth.heap - before) / (double) (1 << 20);
  }

  private static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private void run(Work work, int n) {
    FieldData.require(work.run(this, n) == (long) n * (n - 1) / 2, "the values");
  }

  private void weigh() {
    if (weighs) {
      heap = Math.max(heap, liveHeap());
    }
  }

  private void write(Consumer<Group> content) {
    Jvol.create(location, content.andThen(root -> weigh())).close();
  }

  private long read(ToLongFunction<Group> reader) {
    try (JvolFile file = Jvol.open(location)) {
      long sum = reader.applyAsLong(file.root());
      weigh();
      return sum;
    }
  }

  private long objects(int n) {
    write(
        root -> {
          for (int i = 0; i < n; i++) {
            root.createDataset("g" + i / 1000 + "/d" + i, new int[] {i});
          }
        });
    return read(
        root -> {
          long[] sum = {0};
          root.visit(entry -> sum[0] += entry.node() instanceof Dataset d ? d.readInts()[0] : 0);
          return sum[0];
        });
  }

  private long links(int n) {
    write(
        root -> {
          Group target = root.createGroup("0");
          for (int i = 1; i < n; i++) {
            root.createHardLink(Integer.toString(i), target);
          }
        });
    return read(
        root -> root.names().stream().filter(root::contains).mapToLong(Long::parseLong).sum());
  }

  private long chunks(int n) {
    int[] values = IntStream.range(0, n).toArray();
    write(root -> root.createDataset("d", DatasetSpec.of(INT32, n).chunks(1)).write(values));
    return read(root -> Arrays.stream(root.dataset("d").readLongs()).sum());
  }

  private long attributes(int n) {
    write(root -> IntStream.range(0, n).forEach(i -> root.attributes().put("a" + i, i)));
    return read(
        root -> {
          Attributes all = root.attributes();
          return all.names().stream().mapToLong(name -> all.get(name).readInt()).sum();
        });
  }

  /** The points are every tenth element of a compressed dataset, in random order. */
  private long points(int n) {
    List<long[]> points = new ArrayList<>();
    IntStream.range(0, n).forEach(i -> points.add(new long[] {i / 100, 10L * (i % 100)}));
    Collections.shuffle(points, new Random(1));
    Selection selection = Selection.points(points.toArray(long[][]::new));
    points.clear();
    DatasetSpec spec = DatasetSpec.of(INT32, n / 100, 1000).chunks(100, 100).deflate(1);
    write(root -> root.createDataset("d", spec).write(selection, IntStream.range(0, n).toArray()));
    try {
      return read(root -> Arrays.stream(root.dataset("d").readLongs(selection)).sum());
    } finally {
      Reference.reachabilityFence(selection);
    }
  }

  /** Commits the epochs, lists them, and reads the oldest, which lies under all later patches. */
  private long epochs(int n) {
    DatasetSpec spec = DatasetSpec.of(INT32, 0).unlimited(0).chunks(1024);
    try (JvolFile file = Jvol.create(location, root -> root.createDataset("d", spec))) {
      IntStream.range(0, n).forEach(i -> file.update(r -> r.dataset("d").append(new int[] {i})));
      weigh();
    }
    try (JvolFile file = Jvol.open(location);
        Snapshot oldest = file.at(2)) {
      FieldData.require(file.epochs().size() == n + 2, "the epochs");
      FieldData.require(oldest.root().dataset("d").readInts().length == 1, "the oldest values");
      weigh();
      return Arrays.stream(file.root().dataset("d").readLongs()).sum();
    }
  }
}
