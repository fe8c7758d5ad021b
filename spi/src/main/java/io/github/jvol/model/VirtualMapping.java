package io.github.jvol.model;

import io.github.jvol.error.InvalidException;
import io.github.jvol.space.Hyperslab;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Elements of a source, and where they appear in a virtual dataset. The two pair off in row-major
 * order. Both sides have an end; or neither has, and the dataset grows with its source; or the
 * target has none, and each of its blocks has a numbered source.
 *
 * @param file the source's file, relative to the virtual dataset's folder, or {@link #SAME_FILE}
 * @param dataset its path there. In both names {@code %b} stands for the number of a block, from 0,
 *     and {@code %%} for a percent sign
 */
public record VirtualMapping(Name file, Name dataset, Side source, Side target) {
  /** The name of the virtual dataset's own file. */
  public static final String SAME_FILE = ".";

  /**
   * A selection that may have no end along one dimension.
   *
   * @param selection if it is unlimited, a hyperslab with a count of 1 on that axis, whose block
   *     repeats at its stride
   * @param unlimitedAxis that dimension, or -1
   * @param singleBlock whether HDF5 is to see one block without end, where the stride and the block
   *     are 1. That selects the same elements
   */
  public record Side(Selection selection, int unlimitedAxis, boolean singleBlock) {
    /** Checks that the parts fit together. */
    public Side {
      boolean valid =
          unlimitedAxis < 0
              ? unlimitedAxis == -1 && !singleBlock
              : selection instanceof Hyperslab slab && repeats(slab, unlimitedAxis, singleBlock);
      if (!valid) {
        throw new InvalidException(
            "%s cannot go on along axis %d: that takes a count of 1 and a block of 1 up to the stride"
                .formatted(selection, unlimitedAxis));
      }
    }

    private static boolean repeats(Hyperslab slab, int axis, boolean singleBlock) {
      return axis < slab.rank()
          && slab.count(axis) == 1
          && slab.block(axis) >= 1
          && slab.block(axis) <= slab.stride(axis)
          && (!singleBlock || slab.stride(axis) == 1);
    }

    /** Returns a selection that has an end. */
    public static Side of(Selection selection) {
      return new Side(selection, -1, false);
    }

    /** Returns a hyperslab whose one block on an axis repeats for ever, at its stride. */
    public static Side repeating(Hyperslab first, int axis) {
      return new Side(first, axis, false);
    }

    /** Tells whether the selection has no end. */
    public boolean isUnlimited() {
      return unlimitedAxis >= 0;
    }

    /** Returns a range for each dimension, as in {@code [0: (100 every 200), 0:512]}. */
    @Override
    public String toString() {
      return spell(selection);
    }

    private String spell(Selection part) {
      if (part instanceof Selection.Union union && !union.parts().isEmpty()) {
        return union.parts().stream().map(this::spell).collect(Collectors.joining(" + "));
      }
      return part instanceof Hyperslab slab
          ? IntStream.range(0, slab.rank())
              .mapToObj(axis -> range(slab, axis))
              .collect(Collectors.joining(", ", "[", "]"))
          : "[" + part + "]";
    }

    private String range(Hyperslab slab, int axis) {
      long start = slab.start(axis);
      long stride = slab.stride(axis);
      long count = slab.count(axis);
      long block = slab.block(axis);
      String pattern = " (" + block + " every " + stride + ")";
      if (axis == unlimitedAxis) {
        return start + ":" + (stride == 1 ? "" : pattern);
      }
      long end = count == 0 ? start : start + (count - 1) * stride + block;
      return start + ":" + end + (count > 1 && stride != block ? pattern : "");
    }
  }

  /** Maps selected elements of one source. A percent sign in these names is just that. */
  public static VirtualMapping of(String file, String dataset, Selection source, Selection target) {
    return new VirtualMapping(literal(file), literal(dataset), Side.of(source), Side.of(target));
  }

  /**
   * Maps a source that grows along its first dimension, and has rows of those dimensions. A percent
   * sign in these names is just that.
   */
  public static VirtualMapping growing(String file, String dataset, long... rowDims) {
    long[] dims = new long[rowDims.length + 1];
    dims[0] = 1;
    System.arraycopy(rowDims, 0, dims, 1, rowDims.length);
    return new VirtualMapping(literal(file), literal(dataset), stacked(dims), stacked(dims));
  }

  /**
   * Stacks whole sources of those dimensions along the first, as many as there are. Their names
   * have {@code %b} in place of 0, 1, 2 and so on.
   */
  public static VirtualMapping numbered(String file, String dataset, long... sourceDims) {
    return new VirtualMapping(
        Name.of(file), Name.of(dataset), Side.of(Selection.all()), stacked(sourceDims));
  }

  private static Side stacked(long[] dims) {
    if (dims.length == 0 || Shape.of(dims).count() == 0) {
      throw new InvalidException("what is stacked has positive dimensions, not " + Shape.of(dims));
    }
    long[] ones = new long[dims.length];
    Arrays.fill(ones, 1);
    long[] stride = ones.clone();
    stride[0] = dims[0];
    return Side.repeating(Selection.hyperslab(new long[dims.length], stride, ones, dims), 0);
  }

  private static Name literal(String name) {
    return Name.of(name.replace("%", "%%"));
  }

  /** Tells whether each block of the target has a source of its own. */
  public boolean isNumbered() {
    return target.isUnlimited() && !source.isUnlimited();
  }

  @Override
  public String toString() {
    return target + " from " + file + ":" + dataset + " " + source;
  }
}
