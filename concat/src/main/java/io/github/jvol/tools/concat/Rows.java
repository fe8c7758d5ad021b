package io.github.jvol.tools.concat;

import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import java.util.ArrayList;
import java.util.List;

/**
 * Consecutive rows: positions along a dataset's first dimension.
 *
 * @param first the first of them
 * @param count how many there are, perhaps none
 */
public record Rows(long first, long count) {
  /** Returns one of nearly equal consecutive shares of a total. The first ones are the larger. */
  static Rows share(long total, int index, int shares) {
    long each = total / shares;
    long spare = total % shares;
    return new Rows(index * each + Math.min(index, spare), each + (index < spare ? 1 : 0));
  }

  /** Returns all rows of a shape, in which a scalar is one row. */
  static Rows all(Shape shape) {
    return new Rows(0, shape.rank() == 0 ? shape.count() : shape.dim(0));
  }

  /** Returns how many elements a row of that shape has. */
  static long width(Shape shape) {
    return resized(shape, 1).count();
  }

  /** Returns a fixed shape with so many rows, each like those of another. */
  static Shape resized(Shape shape, long rows) {
    long[] dims = shape.rank() == 0 ? new long[1] : shape.dims();
    dims[0] = rows;
    return Shape.of(dims);
  }

  /** Returns the row after the last. */
  public long end() {
    return first + count;
  }

  /** Selects these rows, whole, in a dataset of that shape. */
  public Selection in(Shape shape) {
    if (count == 0) {
      return Selection.none();
    }
    if (equals(all(shape))) {
      return Selection.all();
    }
    long[] start = new long[Math.max(1, shape.rank())];
    start[0] = first;
    return Selection.box(start, resized(shape, count).dims());
  }

  /** Cuts these rows into parts of a size; the last may be shorter. */
  List<Rows> split(long size) {
    List<Rows> parts = new ArrayList<>();
    for (long at = first; at < end(); at += size) {
      parts.add(new Rows(at, Math.min(size, end() - at)));
    }
    return parts;
  }
}
