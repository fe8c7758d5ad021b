package io.github.jvol.bench;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Memory;
import io.github.jvol.space.Selection;
import io.github.jvol.type.Datatypes;
import java.nio.file.Path;
import java.util.stream.IntStream;

/**
 * Reads 16 compressed datasets of one open file, two rows at a time. A read touches one chunk, so
 * jvol keeps it on the caller's thread, and any gain comes from the application's own threads.
 */
final class ReadThreads {
  private static final int DATASETS = 16;
  private static final int ROWS = 4096;
  private static final int WIDTH = 512;

  private ReadThreads() {}

  static Task<Double> read(Path unused, boolean parallel) {
    Path path = unused.resolveSibling("threads.h5");
    float[] values = FieldData.first(ROWS * WIDTH);
    DatasetSpec spec =
        DatasetSpec.of(Datatypes.FLOAT32, ROWS, WIDTH).chunks(32, WIDTH).shuffle().deflate(4);
    Jvol.replace(
            path,
            root -> {
              for (int i = 0; i < DATASETS; i++) {
                root.createDataset("d" + i, spec).write(values);
              }
            })
        .close();
    // The values are multiples of 1/64, so their sum is exact in any order.
    double expected = IntStream.range(0, ROWS / 2).mapToDouble(i -> values[2 * i * WIDTH]).sum();
    return new Task<>(
        () -> {
          try (JvolFile file = Jvol.open(path)) {
            IntStream datasets = IntStream.range(0, DATASETS);
            return (parallel ? datasets.parallel() : datasets)
                .mapToDouble(i -> sumOfFirsts(file.root().dataset("d" + i)))
                .sum();
          }
        },
        sum -> FieldData.require(sum == DATASETS * expected, "the rows"));
  }

  private static double sumOfFirsts(Dataset dataset) {
    float[] rows = new float[2 * WIDTH];
    double sum = 0;
    for (int row = 0; row < ROWS; row += 2) {
      dataset.read(Selection.rows(row, row + 2L), Memory.of(rows));
      sum += rows[0];
    }
    return sum;
  }
}
