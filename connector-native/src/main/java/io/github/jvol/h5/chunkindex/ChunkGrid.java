package io.github.jvol.h5.chunkindex;

import io.github.jvol.h5.format.LongMath;
import io.github.jvol.h5.message.LayoutMessage;
import io.github.jvol.space.Shape;
import java.util.Arrays;

/**
 * The chunks of a dataset at its maximum extent, numbered as the indexes without keys do it: in
 * row-major order, with an unlimited dimension moved to the front.
 */
final class ChunkGrid {
  private final LayoutMessage.Chunked layout;
  private final Shape shape;
  private final int[] axes;
  private final long[] counts;

  ChunkGrid(LayoutMessage.Chunked layout, Shape shape) {
    this.layout = layout;
    this.shape = shape;
    axes = new int[shape.rank()];
    counts = new long[shape.rank()];
    for (int d = 0; d < axes.length; d++) {
      long max = shape.maxDim(d);
      axes[d] = d;
      counts[d] = max <= 0 ? 1 : (max - 1) / layout.chunk().dim(d) + 1;
      if (max == Shape.UNLIMITED) {
        System.arraycopy(axes, 0, axes, 1, d);
        axes[0] = d;
      }
    }
  }

  int rank() {
    return axes.length;
  }

  /** Returns the size of a chunk without filters. */
  long chunkBytes() {
    return LongMath.saturatedMultiply(layout.chunk().count(), layout.elementSize());
  }

  /** Returns the number of chunks, which an index needs to match unless it can grow. */
  long count() {
    long count = 1;
    for (int d = 0; d < counts.length; d++) {
      count = LongMath.saturatedMultiply(count, shape.maxDim(d) == 0 ? 0 : counts[d]);
    }
    return count;
  }

  /** Returns the number of unlimited dimensions. */
  long unlimited() {
    return Arrays.stream(shape.maxDims()).filter(max -> max == Shape.UNLIMITED).count();
  }

  /** Returns a chunk's number, or the largest long if it has none. */
  long numberOf(long[] chunk) {
    long number = 0;
    for (int axis : axes) {
      number = LongMath.saturatedAdd(LongMath.saturatedMultiply(number, counts[axis]), chunk[axis]);
    }
    return number;
  }

  long[] chunkAt(long number) {
    long[] chunk = new long[axes.length];
    long rest = number;
    for (int i = axes.length - 1; i >= 0; i--) {
      chunk[axes[i]] = i == 0 ? rest : rest % counts[axes[i]];
      rest /= counts[axes[i]];
    }
    return chunk;
  }

  /** Tells whether a chunk reaches past the current extent. */
  boolean isPartial(long[] chunk) {
    for (int d = 0; d < chunk.length; d++) {
      if (chunk[d] >= shape.dim(d) / layout.chunk().dim(d)) {
        return true;
      }
    }
    return false;
  }
}
