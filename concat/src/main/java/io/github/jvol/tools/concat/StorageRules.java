package io.github.jvol.tools.concat;

import io.github.jvol.Dataset;
import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Values;
import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.FilterSpec;
import io.github.jvol.model.Layout;
import io.github.jvol.space.Shape;
import io.github.jvol.type.Datatype;
import java.util.List;

/**
 * The rules by which a joined dataset is stored.
 *
 * @param level deflate's level, or 0 for no filter
 * @param contiguousBelow the size in bytes below which a dataset is contiguous
 */
record StorageRules(int level, long contiguousBelow) {
  static final int CHUNK_ROWS = 262_144;

  /** A reader needs a few times a chunk's size, so this one suits a heap of 512 MiB. */
  static final long MAX_CHUNK_BYTES = 64 << 20;

  private static final int WIDE = 1024;
  private static final int WIDE_CHUNK_ROWS = 128;

  /** Returns the rules for keys, to which only "all contiguous" applies. */
  StorageRules forKeys() {
    return contiguousBelow == Long.MAX_VALUE ? this : new StorageRules(level, 0);
  }

  DatasetInfo of(Datatype type, Shape shape) {
    if (shape.isNull() || shape.count() == 0) {
      return new DatasetInfo(type, shape, Layout.COMPACT, null, List.of(), null, null);
    }
    if ((double) shape.count() * type.size() < contiguousBelow) {
      return DatasetInfo.contiguous(type, shape);
    }
    return chunked(
        type, shape, Rows.resized(shape, Rows.width(shape) > WIDE ? WIDE_CHUNK_ROWS : CHUNK_ROWS));
  }

  DatasetInfo chunked(Datatype type, Shape shape, Shape chunk) {
    long[] max = shape.dims();
    max[0] = Shape.UNLIMITED;
    List<FilterSpec> filters = level == 0 ? List.of() : List.of(FilterSpec.of(1, "deflate", level));
    return new DatasetInfo(
        type, Shape.of(shape.dims(), max), Layout.CHUNKED, cap(type, chunk), filters, null, null);
  }

  /** Halves a chunk's rows until it is small enough, and if one row is too much, what follows. */
  static Shape cap(Datatype type, Shape chunk) {
    long[] dims = chunk.dims();
    for (int d = 0; d < dims.length; d++) {
      while (dims[d] > 1 && Shape.of(dims).count() > MAX_CHUNK_BYTES / type.size()) {
        dims[d] -= dims[d] / 2;
      }
    }
    return Shape.of(dims);
  }

  static Dataset create(Group root, String path, DatasetInfo info) {
    DatasetSpec spec = DatasetSpec.of(info.type(), info.shape());
    Shape chunk = info.chunk();
    if (chunk != null) {
      spec = spec.chunks(chunk.dims());
    } else if (info.layout() == Layout.COMPACT) {
      spec = spec.compact();
    }
    for (FilterSpec step : info.filters()) {
      spec = spec.filter(step);
    }
    return root.createDataset(path, spec);
  }

  static DatasetInfo describe(Dataset dataset) {
    return new DatasetInfo(
        dataset.type(),
        dataset.shape(),
        dataset.layout(),
        dataset.chunk().orElse(null),
        dataset.filters(),
        dataset.fill().map(Values::readElements).orElse(null),
        null);
  }
}
