package io.github.jvol;

import io.github.jvol.model.DatasetInfo;
import io.github.jvol.space.Shape;

/** Counts the bytes of a piece of work for a {@link Progress}, dataset by dataset. */
final class ProgressMeter {
  private final Progress progress;
  private long total;
  private long finished;
  private long partial;

  ProgressMeter(Progress progress) {
    this.progress = progress;
  }

  private static long bytesOf(Dataset dataset) {
    DatasetInfo info = dataset.info();
    Shape shape = info.shape();
    return shape.isCountable()
        ? (long) Math.min(0x1p50, (double) shape.count() * info.type().size())
        : 0;
  }

  void expect(Dataset dataset) {
    total += bytesOf(dataset);
  }

  void advance(long bytes) {
    partial += bytes;
    progress.report(Math.min(total, finished + partial), total);
  }

  /** Counts a dataset as done, however much of it could be passed over. */
  void finish(Dataset dataset) {
    finished += bytesOf(dataset);
    partial = 0;
    advance(0);
  }
}
