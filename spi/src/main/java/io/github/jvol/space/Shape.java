package io.github.jvol.space;

import io.github.jvol.error.InvalidException;
import io.github.jvol.error.UnsupportedException;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The extent of a dataset or attribute, and how far it may grow: HDF5's dataspace. A scalar has no
 * dimensions and one element; the null shape has neither.
 */
public final class Shape {
  /** The maximum of a dimension that may grow without bound. */
  public static final long UNLIMITED = -1;

  /** The most dimensions that a shape can have, as in HDF5. */
  public static final int MAX_RANK = 32;

  public static final Shape SCALAR = new Shape(new long[0], new long[0], 1);
  public static final Shape NULL = new Shape(new long[0], new long[0], 0);

  private static final long UNCOUNTABLE = -1;

  private final long[] dims;
  private final long[] maxDims;
  private final long count;

  private Shape(long[] dims, long[] maxDims, long count) {
    this.dims = dims;
    this.maxDims = maxDims;
    this.count = count;
  }

  /** Returns a shape that cannot grow beyond these dimensions. */
  public static Shape of(long... dims) {
    return of(dims, dims);
  }

  /** Returns a shape that can grow to {@code maxDims}, each a size or {@link #UNLIMITED}. */
  public static Shape of(long[] dims, long[] maxDims) {
    if (dims.length > MAX_RANK) {
      throw new InvalidException("a shape has at most 32 dimensions, not " + dims.length);
    }
    long[] own = copy(dims);
    long[] max = Arrays.equals(own, maxDims) ? own : copy(maxDims);
    if (max.length != own.length) {
      throw new InvalidException(
          "dimensions " + text(own) + " and maximum " + text(max) + " differ in rank");
    }
    long count = 1;
    for (int d = 0; d < own.length; d++) {
      if (own[d] < 0) {
        throw new InvalidException("dimensions cannot be negative: " + Arrays.toString(own));
      }
      if (max[d] != UNLIMITED && max[d] < own[d]) {
        throw new InvalidException("dimensions " + text(own) + " exceed the maximum " + text(max));
      }
      boolean fits = count >= 0 && Math.multiplyHigh(count, own[d]) == 0 && count * own[d] >= 0;
      count = own[d] == 0 ? 0 : fits ? count * own[d] : UNCOUNTABLE;
    }
    return own.length == 0 ? SCALAR : new Shape(own, max, count);
  }

  /** Returns the number of dimensions. */
  public int rank() {
    return dims.length;
  }

  /** Returns the size of one dimension. */
  public long dim(int axis) {
    return dims[axis];
  }

  /** Returns a copy of the dimensions. */
  public long[] dims() {
    return copy(dims);
  }

  /** Returns the maximum of one dimension, or {@link #UNLIMITED}. */
  public long maxDim(int axis) {
    return maxDims[axis];
  }

  /** Returns a copy of the maximum dimensions. */
  public long[] maxDims() {
    return copy(maxDims);
  }

  /** Tells whether this is {@link #NULL}. */
  public boolean isNull() {
    return dims.length == 0 && count == 0;
  }

  /** Tells whether some dimension is below its maximum. */
  public boolean canGrow() {
    return !Arrays.equals(dims, maxDims);
  }

  /** Tells whether there are fewer than 2<sup>63</sup> elements, so that they can be selected. */
  public boolean isCountable() {
    return count != UNCOUNTABLE;
  }

  /**
   * Returns the number of elements.
   *
   * @throws UnsupportedException unless {@link #isCountable}
   */
  public long count() {
    if (count == UNCOUNTABLE) {
      throw new UnsupportedException("shape " + this + " has 2^63 elements or more");
    }
    return count;
  }

  /** Returns this shape with other dimensions and the same maximum. */
  public Shape resized(long... dims) {
    return isNull() && dims.length == 0 ? this : of(dims, maxDims);
  }

  /** Returns the coordinates of the element at a row-major offset. */
  public long[] coordinatesOf(long offset) {
    long[] coordinates = new long[dims.length];
    long rest = offset;
    for (int d = dims.length - 1; d >= 0; d--) {
      coordinates[d] = rest % dims[d];
      rest /= dims[d];
    }
    return coordinates;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shape shape
        && count == shape.count
        && Arrays.equals(dims, shape.dims)
        && Arrays.equals(maxDims, shape.maxDims);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(dims) + Arrays.hashCode(maxDims);
  }

  @Override
  public String toString() {
    if (dims.length == 0) {
      return isNull() ? "null" : "scalar";
    }
    return canGrow() ? text(dims) + " of at most " + text(maxDims) : text(dims);
  }

  /** Until the JIT compiler has finished, clone is a call into the JVM, and far slower. */
  private static long[] copy(long[] dims) {
    return Arrays.copyOf(dims, dims.length);
  }

  private static String text(long[] dims) {
    return Arrays.stream(dims)
        .mapToObj(dim -> dim == UNLIMITED ? "unlimited" : Long.toString(dim))
        .collect(Collectors.joining(", ", "[", "]"));
  }
}
