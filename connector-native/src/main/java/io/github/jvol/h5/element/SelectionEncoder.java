package io.github.jvol.h5.element;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.format.Output;
import io.github.jvol.space.Hyperslab;
import io.github.jvol.space.Points;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes the selection of a region reference or a mapping (specification, appendix D). It uses
 * version 1, which every library reads, unless a number needs more than 32 bits or a regular
 * pattern has many blocks.
 */
final class SelectionEncoder {
  private static final int NONE = 0;
  private static final int POINTS = 1;
  private static final int HYPERSLAB = 2;
  private static final int ALL = 3;
  private static final long MAX_U32 = 0xFFFFFFFFL;
  private static final long MANY_BLOCKS = 1 << 12;

  private SelectionEncoder() {}

  /** Returns the rank of a selection as a reference holds it, or -1 for all and for none. */
  static int rank(Selection selection) {
    if (selection instanceof Points points) {
      return points.rank();
    }
    List<Hyperslab> slabs = slabs(selection);
    return slabs.isEmpty() ? -1 : slabs.get(0).rank();
  }

  /** Adds a selection in the form that {@link Region#toSelection} gives. */
  static void encode(Selection selection, Output out) {
    List<Hyperslab> slabs = slabs(selection);
    if (selection instanceof Points points) {
      addPoints(points, out);
    } else if (slabs.isEmpty()) {
      out.i32(selection instanceof Selection.All ? ALL : NONE).i32(1).zeros(8);
    } else if (slabs.size() == 1 && (blocks(slabs.get(0)) > MANY_BLOCKS || isWide(slabs.get(0)))) {
      addRegular(slabs.get(0), -1, false, out);
    } else {
      addBlocks(slabs, out);
    }
  }

  private static List<Hyperslab> slabs(Selection selection) {
    if (selection instanceof Selection.Union union) {
      return union.parts().stream().flatMap(part -> slabs(part).stream()).toList();
    }
    return selection instanceof Hyperslab slab && blocks(slab) > 0 ? List.of(slab) : List.of();
  }

  private static void addPoints(Points points, Output out) {
    int rank = points.rank();
    long[] all =
        IntStream.range(0, points.count())
            .mapToObj(points::point)
            .flatMapToLong(Arrays::stream)
            .toArray();
    int width = Arrays.stream(all).anyMatch(value -> value > MAX_U32) ? 8 : 4;
    if (width == 4) {
      out.i32(POINTS).i32(1).i32(0).unsigned(8 + 4L * all.length, 4);
    } else {
      out.i32(POINTS).i32(2).u8(width);
    }
    out.i32(rank).unsigned(points.count(), width);
    Arrays.stream(all).forEach(value -> out.unsigned(value, width));
  }

  /** On the unlimited axis, if there is one, either the count or the one block has no end. */
  static void addRegular(Hyperslab slab, int unlimitedAxis, boolean singleBlock, Output out) {
    out.i32(HYPERSLAB).i32(2).u8(1).i32(4 + 32 * slab.rank()).i32(slab.rank());
    for (int d = 0; d < slab.rank(); d++) {
      out.unsigned(slab.start(d), 8).unsigned(slab.stride(d), 8);
      boolean endless = d == unlimitedAxis;
      out.unsigned(endless && !singleBlock ? StoredSelection.UNLIMITED : slab.count(d), 8);
      out.unsigned(endless && singleBlock ? StoredSelection.UNLIMITED : slab.block(d), 8);
    }
  }

  private static void addBlocks(List<Hyperslab> slabs, Output out) {
    int rank = slabs.get(0).rank();
    long count = slabs.stream().mapToLong(SelectionEncoder::blocks).sum();
    if (count > (1 << 26) / rank) {
      throw new UnsupportedException(
          "a reference cannot hold an irregular region of so many blocks");
    }
    int width = slabs.stream().anyMatch(SelectionEncoder::isWide) ? 8 : 4;
    if (width == 4) {
      out.i32(HYPERSLAB).i32(1).i32(0).unsigned(8 + 8 * count * rank, 4);
    } else {
      out.i32(HYPERSLAB).i32(3).u8(0).u8(width);
    }
    out.i32(rank).unsigned(count, width);
    for (Hyperslab slab : slabs) {
      long[] counts = new long[rank];
      Arrays.setAll(counts, d -> blocks(slab, d));
      Shape grid = Shape.of(counts);
      for (long i = 0; i < grid.count(); i++) {
        long[] at = grid.coordinatesOf(i);
        for (int d = 0; d < rank; d++) {
          out.unsigned(slab.start(d) + at[d] * slab.stride(d), width);
        }
        for (int d = 0; d < rank; d++) {
          out.unsigned(last(slab, d) - (counts[d] - 1 - at[d]) * slab.stride(d), width);
        }
      }
    }
  }

  /** Blocks that touch count as one. */
  private static long blocks(Hyperslab slab, int axis) {
    long count = slab.block(axis) == 0 ? 0 : slab.count(axis);
    return slab.stride(axis) == slab.block(axis) ? Math.min(1, count) : count;
  }

  private static long blocks(Hyperslab slab) {
    return IntStream.range(0, slab.rank())
        .mapToLong(d -> blocks(slab, d))
        .reduce(1, (a, b) -> Math.min(MAX_U32, a * Math.min(Integer.MAX_VALUE, b)));
  }

  private static long last(Hyperslab slab, int axis) {
    return slab.start(axis) + (slab.count(axis) - 1) * slab.stride(axis) + slab.block(axis) - 1;
  }

  private static boolean isWide(Hyperslab slab) {
    return IntStream.range(0, slab.rank()).anyMatch(d -> last(slab, d) > MAX_U32);
  }
}
