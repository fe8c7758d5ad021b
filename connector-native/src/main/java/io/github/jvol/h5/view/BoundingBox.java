package io.github.jvol.h5.view;

import io.github.jvol.space.Hyperslab;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;

/** A box around some elements of a shape, which tells cheaply that two sets of them do not meet. */
final class BoundingBox {
  private final long[] dims;
  private final long[] low;
  private final long[] high;

  BoundingBox(Shape shape) {
    dims = shape.dims();
    low = shape.dims();
    high = new long[dims.length];
  }

  /** Returns a box around a region that is not a list of points. */
  static BoundingBox around(Region region) {
    BoundingBox box = new BoundingBox(region.shape());
    box.add(region.toSelection());
    return box;
  }

  private void add(Selection selection) {
    if (selection instanceof Selection.Union union) {
      union.parts().forEach(this::add);
    } else if (selection instanceof Hyperslab slab) {
      for (int d = 0; d < dims.length; d++) {
        long end = slab.start(d) + (slab.count(d) - 1) * slab.stride(d) + slab.block(d);
        widen(d, slab.start(d), end - 1);
      }
    } else {
      for (int d = 0; d < dims.length; d++) {
        widen(d, 0, dims[d] - 1);
      }
    }
  }

  /** Takes in the elements from one row-major offset to another, both included. */
  void add(long firstOffset, long lastOffset) {
    long first = firstOffset;
    long last = lastOffset;
    for (int d = dims.length - 1; d >= 0; d--) {
      boolean wraps = first / dims[d] != last / dims[d];
      widen(d, wraps ? 0 : first % dims[d], wraps ? dims[d] - 1 : last % dims[d]);
      first /= dims[d];
      last /= dims[d];
    }
  }

  private void widen(int axis, long first, long last) {
    low[axis] = Math.min(low[axis], first);
    high[axis] = Math.max(high[axis], last);
  }

  boolean meets(BoundingBox other) {
    for (int d = 0; d < dims.length; d++) {
      if (low[d] > other.high[d] || other.low[d] > high[d]) {
        return false;
      }
    }
    return true;
  }
}
