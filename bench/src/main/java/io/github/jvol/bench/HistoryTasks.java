package io.github.jvol.bench;

import static io.github.jvol.type.Datatypes.FLOAT32;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Options;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * What size and history cost, measured against jvol itself. The tasks that prepare a file keep it
 * beside the workload's own, which is deleted before each round.
 */
final class HistoryTasks {
  static final DatasetSpec ROWS =
      DatasetSpec.of(FLOAT32, 0, FieldData.ROW).unlimited(0).chunks(64, FieldData.ROW);
  private static final float[] ROW = FieldData.first(FieldData.ROW);
  private static final int ROWS_IN_MIB = (1 << 20) / (4 * FieldData.ROW);
  private static final int APPENDS = 1000;
  private static final int OPENS = 5000;
  private static final int OVERWRITES = 10_000;

  private HistoryTasks() {}

  private static Location unsynced(Path file) {
    return Location.of(file).with(Options.SYNC, false);
  }

  static void commitRows(JvolFile file, int rows) {
    for (int i = 0; i < rows; i++) {
      file.update(root -> root.dataset("rows").append(ROW));
    }
  }

  /** Makes a file whose newest epoch has a number. */
  private static Path withEpochs(Path path, int epochs) {
    try (JvolFile file = Jvol.replace(unsynced(path), root -> root.createDataset("rows", ROWS))) {
      commitRows(file, epochs - 1);
    }
    return path;
  }

  /** Opens a file of some size, and commits 1,000 rows to its one dataset, one at a time. */
  static Task<Long> appendTo(Path file, int mebibytes) {
    Path path = withEpochs(file.resolveSibling("appended.h5"), 100_000); // Warms up both alike.
    float[] block = FieldData.first(ROWS_IN_MIB * FieldData.ROW);
    // It is synced, so that the system is not still writing it out while the rounds run.
    Jvol.replace(
            path,
            root -> {
              Dataset rows = root.createDataset("rows", ROWS);
              for (int i = 0; i < mebibytes; i++) {
                rows.append(block);
              }
            })
        .close();
    return new Task<>(
        () -> {
          try (JvolFile log = Jvol.edit(unsynced(path))) {
            commitRows(log, APPENDS);
            return log.epoch().number();
          }
        },
        epoch -> {
          try (JvolFile log = Jvol.open(path)) {
            long first = (long) mebibytes * ROWS_IN_MIB;
            float[] added = log.root().dataset("rows").readFloats(Selection.slice(first + ":"));
            FieldData.require(added.length == (epoch - 1) * FieldData.ROW, "the number of rows");
            FieldData.require(
                IntStream.range(0, added.length).allMatch(i -> added[i] == ROW[i % FieldData.ROW]),
                "the rows");
          }
          Jvol.delete(path);
        });
  }

  /** Opens a file with a history of some length and finds its dataset's shape, 5,000 times. */
  static Task<Long> open(Path file, int epochs) {
    Path path = withEpochs(file.resolveSibling("epochs.h5"), epochs);
    return new Task<>(
        () -> {
          long rows = 0;
          for (int i = 0; i < OPENS; i++) {
            try (JvolFile log = Jvol.open(path)) {
              rows += log.root().dataset("rows").shape().dim(0);
            }
          }
          return rows;
        },
        rows -> {
          FieldData.require(rows == (epochs - 1L) * OPENS, "the number of rows");
          try (JvolFile log = Jvol.open(path)) {
            FieldData.require(log.epochs().size() == epochs + 1, "the history");
          }
          Jvol.delete(path);
        });
  }

  /**
   * Overwrites three datasets of 256 KiB in turn with {@code retain=1}: a contiguous one whole, and
   * random rows of a chunked and of a compressed one.
   */
  static Task<float[][]> overwrite(Path path) {
    List<String> names = List.of("contiguous", "chunked", "compressed");
    int height = ROWS_IN_MIB / 4;
    float[] field = FieldData.first(2 * height * FieldData.ROW);
    DatasetSpec plain = DatasetSpec.of(FLOAT32, height, FieldData.ROW);
    DatasetSpec chunked = plain.chunks(16, FieldData.ROW);
    List<DatasetSpec> specs = List.of(plain, chunked, chunked.shuffle().deflate(1));
    return new Task<>(
        () -> {
          Random random = new Random(1);
          float[][] model = new float[names.size()][height * FieldData.ROW];
          try (JvolFile file = Jvol.create(unsynced(path).with(Options.RETAIN, 1L))) {
            for (int i = 0; i < names.size(); i++) {
              int which = i;
              file.update(root -> root.createDataset(names.get(which), specs.get(which)));
            }
            for (int i = 0; i < OVERWRITES; i++) {
              int which = i % names.size();
              int rows = which == 0 ? height : 1 + random.nextInt(32);
              int first = random.nextInt(height - rows + 1);
              int from = random.nextInt(field.length / 2);
              float[] values = Arrays.copyOfRange(field, from, from + rows * FieldData.ROW);
              Selection where = Selection.slice(first + ":" + (first + rows));
              file.update(root -> root.dataset(names.get(which)).write(where, values));
              System.arraycopy(values, 0, model[which], first * FieldData.ROW, values.length);
            }
          }
          return model;
        },
        model -> {
          long live = 0;
          try (JvolFile file = Jvol.open(path)) {
            for (int i = 0; i < names.size(); i++) {
              Dataset dataset = file.root().dataset(names.get(i));
              FieldData.require(Arrays.equals(model[i], dataset.readFloats()), "the values");
              live += dataset.storedBytes().orElseThrow();
            }
          }
          double ratio = (double) path.toFile().length() / live;
          System.err.printf(
              Locale.ROOT,
              "# retain-size: the file is %.2f times its %d bytes of live data (target below 3)%n",
              ratio,
              live);
          FieldData.require(ratio < 3, "the file's size");
        });
  }
}
