package io.github.jvol.bench;

import static io.github.jvol.type.Datatypes.FLOAT64;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.model.Tracking;
import io.github.jvol.space.Selection;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A program that makes one small change in each commit.
 *
 * @param bytes the data that a commit writes
 * @param limit how much more than that a commit may take on average
 * @param start gives the first commit, for a number of later ones
 * @param step makes the change with a number
 */
record Logger(
    String name,
    int bytes,
    int limit,
    IntFunction<Consumer<Group>> start,
    ObjIntConsumer<Group> step) {
  private static final int ROW = 64;
  private static final int FOR_ROWS = 1024;
  private static final int FOR_OBJECTS = 3072;
  private static final DatasetSpec ROWS = DatasetSpec.of(FLOAT64, 0, 8).unlimited(0);
  private static final Tracking ORDERED = new Tracking(true, true);

  /** A row with a string. */
  public record Event(long time, double value, String text) {}

  /** A compound row of 64 bytes. */
  public record Sample(
      long time, double a, double b, double c, double d, double e, double f, double g) {}

  static final List<Logger> ALL =
      Stream.of(
              List.of(
                  rows("rows", ROWS),
                  rows("rows-deflate", ROWS.deflate(4)),
                  rows("rows-shuffle", ROWS.shuffle()),
                  rows("rows-fletcher32", ROWS.fletcher32()),
                  rows("rows-shuffle-deflate-fletcher32", ROWS.shuffle().deflate(4).fletcher32()),
                  rows("rows-shuffle-lzf", ROWS.shuffle().filter("lzf"))),
              Stream.of("zstd", "lz4", "lzf", "bitshuffle", "szip", "blosc2")
                  .map(filter -> rows("rows-" + filter, ROWS.filter(filter)))
                  .toList(),
              List.of(
                  rows("rows-chunks-of-1", ROWS.chunks(1, 8).deflate(4)),
                  rows("rows-chunks-of-16", ROWS.chunks(16, 8).deflate(4)),
                  rows("rows-chunks-of-40", ROWS.chunks(40, 8).deflate(4)),
                  appending(
                      "scalars",
                      8,
                      DatasetSpec.of(FLOAT64, 0).unlimited(0).deflate(4),
                      (root, i) -> root.dataset("d").append(values(i, 1))),
                  appending(
                      "compounds",
                      ROW,
                      DatasetSpec.of(Sample.class, 0).unlimited(0).shuffle().deflate(4),
                      (root, i) -> root.dataset("d").append(List.of(sample(i)))),
                  events("strings-shuffle", DatasetSpec.of(Event.class, 0).unlimited(0).shuffle()),
                  events("strings", DatasetSpec.of(Event.class, 0).unlimited(0)),
                  events("strings-deflate", DatasetSpec.of(Event.class, 0).unlimited(0).deflate(4)),
                  new Logger(
                      "rows-in-place",
                      ROW,
                      FOR_ROWS,
                      commits ->
                          root ->
                              root.createDataset(
                                  "d",
                                  DatasetSpec.of(FLOAT64, commits, 8).chunks(1000, 8).deflate(4)),
                      (root, i) -> root.dataset("d").write(Selection.index(i), values(i, 8))),
                  new Logger(
                      "overwrite-element",
                      8,
                      FOR_ROWS,
                      commits ->
                          root ->
                              root.createDataset("d", DatasetSpec.of(FLOAT64, 8192).deflate(4))
                                  .write(values(-1, 8192)),
                      (root, i) ->
                          root.dataset("d").write(Selection.index(i * 77L % 8192), values(i, 1))),
                  new Logger(
                      "overwrite-string",
                      48,
                      FOR_ROWS,
                      commits ->
                          root ->
                              root.createDataset(
                                  "d", IntStream.range(-500, 0).mapToObj(Logger::text).toList()),
                      (root, i) ->
                          root.dataset("d")
                              .write(Selection.index(i * 77L % 500), List.of(text(i)))),
                  objects("groups", ROW, Tracking.NONE, Logger::addGroup),
                  objects("groups-ordered", ROW, ORDERED, Logger::addGroup),
                  objects("attributes", 8, Tracking.NONE, Logger::addAttribute),
                  objects("attributes-ordered", 8, ORDERED, Logger::addAttribute),
                  objects(
                      "attributes-strings",
                      48,
                      Tracking.NONE,
                      (root, i) -> root.attributes().put("note " + i, text(i))),
                  objects(
                      "overwrite-attribute",
                      48,
                      Tracking.NONE,
                      (root, i) -> root.attributes().put("note " + i % 100, text(i)))))
          .flatMap(List::stream)
          .toList();

  private static double[] values(int step, int count) {
    return new Random(step * 0x9E3779B97F4A7C15L).doubles(count).toArray();
  }

  private static String text(int step) {
    return "%-48s".formatted(values(step, 1)[0]);
  }

  private static Sample sample(int step) {
    double[] v = values(step, 7);
    return new Sample(step, v[0], v[1], v[2], v[3], v[4], v[5], v[6]);
  }

  private static Logger appending(
      String name, int bytes, DatasetSpec spec, ObjIntConsumer<Group> step) {
    return new Logger(
        name, bytes, FOR_ROWS, commits -> root -> root.createDataset("d", spec), step);
  }

  private static Logger rows(String name, DatasetSpec spec) {
    return appending(name, ROW, spec, (root, i) -> root.dataset("d").append(values(i, 8)));
  }

  private static Logger events(String name, DatasetSpec spec) {
    return appending(
        name,
        ROW,
        spec,
        (root, i) -> root.dataset("d").append(List.of(new Event(i, values(i, 1)[0], text(i)))));
  }

  private static Logger objects(
      String name, int bytes, Tracking tracking, ObjIntConsumer<Group> step) {
    return new Logger(name, bytes, FOR_OBJECTS, commits -> root -> root.track(tracking), step);
  }

  private static void addGroup(Group root, int step) {
    root.createGroup("step " + step).createDataset("d", values(step, 8));
  }

  /** HDF5 tracks the order of at most 65,535 attributes, so later ones go to other objects. */
  private static void addAttribute(Group root, int step) {
    boolean full = step >= 65_000 && root.tracking().attributes();
    Group owner = full ? root.requireGroup("more " + step / 65_000) : root;
    if (full && step % 65_000 == 0) {
      owner.track(ORDERED);
    }
    owner.attributes().put("step " + step, values(step, 1)[0]);
  }
}
