package io.github.jvol.h5.element;

import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.LongMath;
import io.github.jvol.h5.format.Output;
import io.github.jvol.model.VirtualMapping;
import io.github.jvol.space.Hyperslab;
import io.github.jvol.space.Points;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A serialized selection, as region references and the mappings of virtual datasets hold it
 * (specification VIII). It comes without the shape that it was made for.
 */
public final class StoredSelection {
  static final long UNLIMITED = -1;
  private static final int REGULAR = 1;

  private final Cursor source;
  private final Selection selection;
  private final long[] bounds;

  /** For a hyperslab that has no end on one axis: that axis, else -1. */
  private final int unlimitedAxis;

  private final boolean unlimitedBlock;

  private StoredSelection(
      Cursor source,
      Selection selection,
      long[] bounds,
      int unlimitedAxis,
      boolean unlimitedBlock) {
    this.source = source;
    this.selection = selection;
    this.bounds = bounds;
    this.unlimitedAxis = unlimitedAxis;
    this.unlimitedBlock = unlimitedBlock;
  }

  /** Reads a selection, and leaves the cursor after it. */
  public static StoredSelection read(Cursor in) {
    long kind = in.u32();
    if (kind > 3) {
      throw in.corrupt("holds a selection of the unknown kind " + kind);
    }
    int version = in.checkVersion(in.u32(), 1, kind == 2 ? 3 : kind == 1 ? 2 : 1);
    if (kind == 0 || kind == 3) {
      Selection whole = kind == 0 ? Selection.none() : Selection.all();
      return new StoredSelection(in.skip(8), whole, new long[0], -1, false);
    }
    boolean regular = kind == 2 && version > 1 && (in.u8() & REGULAR) != 0;
    int width;
    if (version == 1 || (kind == 2 && version == 2)) {
      width = 4 * version;
      in.skip(version == 1 ? 8 : 4);
    } else {
      width = in.u8();
    }
    long rank = in.u32();
    if (rank < 1 || rank > Shape.MAX_RANK || (width != 2 && width != 4 && width != 8)) {
      throw in.corrupt("holds a selection of rank " + rank + " in numbers of " + width + " bytes");
    }
    int bytes = width;
    return in.valid(
        () -> regular ? regular(in, (int) rank, bytes) : listed(in, (int) rank, bytes, kind == 1));
  }

  private static StoredSelection regular(Cursor in, int rank, int width) {
    long[] start = new long[rank];
    long[] stride = new long[rank];
    long[] count = new long[rank];
    long[] block = new long[rank];
    long[] bounds = new long[rank];
    int unlimitedAxis = -1;
    boolean unlimitedBlock = false;
    for (int d = 0; d < rank; d++) {
      start[d] = in.unsigned(width);
      stride[d] = in.unsigned(width);
      count[d] = in.unsignedOrAllOnes(width);
      block[d] = in.unsignedOrAllOnes(width);
      if (count[d] == UNLIMITED || block[d] == UNLIMITED) {
        unlimitedBlock = block[d] == UNLIMITED;
        if (unlimitedAxis >= 0 || (!unlimitedBlock && (block[d] < 1 || block[d] > stride[d]))) {
          throw in.corrupt("holds an impossible unlimited selection");
        }
        unlimitedAxis = d;
        count[d] = 1;
        block[d] = Math.abs(block[d]);
        stride[d] = unlimitedBlock ? 1 : stride[d];
      } else if (count[d] > 0) {
        stride[d] = count[d] == 1 ? Math.max(1, stride[d]) : stride[d];
        long last = Math.addExact(start[d], Math.multiplyExact(count[d] - 1, stride[d]));
        bounds[d] = Math.addExact(last, block[d]);
      }
    }
    Selection slab = Selection.hyperslab(start, stride, count, block);
    return new StoredSelection(in, slab, bounds, unlimitedAxis, unlimitedBlock);
  }

  /** Reads points, or boxes by their first and last corners. */
  private static StoredSelection listed(Cursor in, int rank, int width, boolean points) {
    long count = in.unsigned(width);
    Cursor numbers = in.slice(LongMath.saturatedMultiply(count, (points ? 1L : 2L) * rank * width));
    long[] bounds = new long[rank];
    long[][] corners = new long[(int) count * (points ? 1 : 2)][rank];
    for (long[] corner : corners) {
      for (int d = 0; d < rank; d++) {
        corner[d] = numbers.unsigned(width);
        bounds[d] = Math.max(bounds[d], Math.addExact(corner[d], 1));
      }
    }
    List<Selection> boxes = new ArrayList<>();
    for (int i = 0; !points && i < corners.length; i += 2) {
      long[] size = corners[i + 1];
      for (int d = 0; d < rank; d++) {
        size[d] += 1 - corners[i][d];
      }
      boxes.add(Selection.box(corners[i], size));
    }
    Selection selection = points ? Selection.points(corners) : new Selection.Union(boxes);
    return new StoredSelection(in, selection, bounds, -1, false);
  }

  /** Adds one side of a mapping. */
  public static void encode(VirtualMapping.Side side, Output out) {
    if (side.selection() instanceof Hyperslab slab && slab.rank() > 0) {
      SelectionEncoder.addRegular(slab, side.unlimitedAxis(), side.singleBlock(), out);
    } else {
      SelectionEncoder.encode(side.selection(), out);
    }
  }

  /** Returns the selection as one side of a mapping. */
  public VirtualMapping.Side side() {
    return new VirtualMapping.Side(
        selection instanceof Selection.Union ? canonical(0) : selection,
        unlimitedAxis,
        unlimitedBlock);
  }

  /** Returns the selection; of an unlimited one, the first block. */
  public Selection selection() {
    return selection;
  }

  /**
   * Returns the smallest extent that holds the selection, with 0 on an unlimited axis. It is empty
   * for "all" and "none".
   */
  public long[] bounds() {
    return bounds.clone();
  }

  /** Returns the axis on which the selection has no end, or -1. */
  public int unlimitedAxis() {
    return unlimitedAxis;
  }

  /**
   * Returns the selection in the form that {@link Region#toSelection} gives.
   *
   * @param extent where an unlimited selection ends
   */
  Selection canonical(long extent) {
    if (bounds.length == 0 || selection instanceof Points) {
      return selection;
    }
    // A margin keeps a box at the origin from turning into "all".
    long[] room = new long[bounds.length];
    Arrays.setAll(room, d -> (d == unlimitedAxis ? extent : bounds[d]) + 1);
    Selection limited = unlimitedAxis < 0 ? selection : firstSlices(slicesBelow(extent));
    return source.valid(() -> limited.within(Shape.of(room)).toSelection());
  }

  /** Returns how many coordinates an unlimited selection has below an extent, on its axis. */
  public long slicesBelow(long extent) {
    Hyperslab slab = (Hyperslab) selection;
    long span = Math.max(0, extent - slab.start(unlimitedAxis));
    long stride = slab.stride(unlimitedAxis);
    long block = slab.block(unlimitedAxis);
    return span / stride * block + Math.min(block, span % stride);
  }

  /** Returns the smallest extent below which an unlimited selection has so many coordinates. */
  public long extentFor(long slices) {
    Hyperslab slab = (Hyperslab) selection;
    long block = slab.block(unlimitedAxis);
    long last = LongMath.saturatedMultiply((slices - 1) / block, slab.stride(unlimitedAxis));
    return slices == 0
        ? 0
        : LongMath.saturatedAdd(
            LongMath.saturatedAdd(slab.start(unlimitedAxis), last), (slices - 1) % block + 1);
  }

  /** Returns the coordinates in one block on the unlimited axis. */
  public long slicesPerBlock() {
    if (unlimitedBlock) {
      throw source.corrupt("numbers the blocks of a selection that has only one");
    }
    return ((Hyperslab) selection).block(unlimitedAxis);
  }

  /** Returns an unlimited selection's first coordinates on its axis. */
  public Selection firstSlices(long slices) {
    long block = ((Hyperslab) selection).block(unlimitedAxis);
    Selection whole = blocks(0, slices / block, block);
    return slices % block == 0 ? whole : whole.union(blocks(slices / block, 1, slices % block));
  }

  /** Returns some blocks of an unlimited selection, each cut to a size on its axis. */
  public Selection blocks(long first, long blocks, long size) {
    Hyperslab slab = (Hyperslab) selection;
    long[][] fields = new long[4][slab.rank()];
    Arrays.setAll(fields[0], slab::start);
    Arrays.setAll(fields[1], slab::stride);
    Arrays.setAll(fields[2], slab::count);
    Arrays.setAll(fields[3], slab::block);
    fields[0][unlimitedAxis] += first * slab.stride(unlimitedAxis);
    fields[2][unlimitedAxis] = blocks;
    fields[3][unlimitedAxis] = size;
    return source.valid(() -> Selection.hyperslab(fields[0], fields[1], fields[2], fields[3]));
  }
}
