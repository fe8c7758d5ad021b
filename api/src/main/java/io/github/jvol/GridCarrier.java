package io.github.jvol;

import io.github.jvol.convert.Carrier;
import io.github.jvol.convert.NumberCarrier;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.space.Shape;
import io.github.jvol.type.ArrayType;
import io.github.jvol.type.Datatype;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Nested Java arrays whose outer levels are the dimensions of a grid. The levels below those belong
 * to the elements, as where each is an array or a sequence.
 */
final class GridCarrier implements Carrier {
  private final Object nested;
  private final boolean unsigned;
  private final Shape shape;

  /** The arrays of the last dimension, in row-major order. */
  private final List<Object> rows;

  /** A row without values, which tells what all of them can do. */
  private final Object emptyRow;

  private GridCarrier(Object nested, int rank, boolean unsigned) {
    this.nested = nested;
    this.unsigned = unsigned;
    long[] dims = new long[rank];
    List<Object> level = List.of(nested);
    for (int d = 0; d < rank; d++) {
      dims[d] = commonLength(level, d);
      level = d == rank - 1 ? level : children(level);
    }
    rows = level;
    shape = Shape.of(dims);
    if (shape.count() > Integer.MAX_VALUE) {
      throw new UnsupportedException(shape + " elements are too many for one read or write");
    }
    emptyRow = Array.newInstance(component(nested.getClass(), rank), 0);
    if (unsigned) {
      if (numbers(emptyRow) == null) {
        throw new InvalidException("only integers can be unsigned");
      }
      carrier(emptyRow);
    }
  }

  /** Takes every level of the arrays as a dimension. */
  static GridCarrier of(Object nested) {
    return new GridCarrier(nested, depth(nested.getClass()), false);
  }

  /** Makes nested arrays for the elements of a selection, less its first dimensions of length 1. */
  static GridCarrier allocate(Class<?> as, Datatype type, long[] selected) {
    int rank = rank(as, type);
    List<Long> dims = new ArrayList<>(Arrays.stream(selected).boxed().toList());
    while (dims.size() > rank && dims.contains(1L)) {
      dims.remove(Long.valueOf(1));
    }
    // An empty selection has no dimensions of its own.
    while (dims.size() < rank && dims.contains(0L)) {
      dims.add(0L);
    }
    if (rank < 1 || dims.size() != rank) {
      throw new InvalidException(
          Shape.of(selected) + " elements of " + type + " do not make a " + as.getTypeName());
    }
    if (dims.stream().anyMatch(length -> length > Integer.MAX_VALUE - 8)) {
      throw new UnsupportedException(Shape.of(selected) + " elements do not fit Java arrays");
    }
    int[] lengths = dims.stream().mapToInt(Long::intValue).toArray();
    return new GridCarrier(Array.newInstance(component(as, rank), lengths), rank, false);
  }

  /** Returns a grid if the arrays are nested deeper than a row of elements of that type is. */
  static Carrier fitted(Carrier carrier, Datatype type) {
    if (carrier instanceof GridCarrier grid) {
      int rank = Math.max(1, rank(grid.nested.getClass(), type));
      return rank == grid.shape.rank() ? grid : new GridCarrier(grid.nested, rank, grid.unsigned);
    }
    int rank = carrier instanceof ObjectCarrier row ? rank(row.array().getClass(), type) : 1;
    return rank > 1 ? new GridCarrier(((ObjectCarrier) carrier).array(), rank, false) : carrier;
  }

  /** Tells whether a row of sequences could as well have been meant as a grid. */
  static boolean looksLikeOne(Carrier carrier) {
    try {
      return carrier instanceof ObjectCarrier row
          && depth(row.array().getClass()) > 1
          && of(row.array()).length() > 0;
    } catch (InvalidException | UnsupportedException e) {
      return false;
    }
  }

  private static int rank(Class<?> arrays, Datatype type) {
    int depth = depth(arrays);
    return depth - levelsIn(type, component(arrays, depth) == byte.class);
  }

  /** Returns how many levels of arrays one element can take up. */
  private static int levelsIn(Datatype type, boolean bytes) {
    return switch (type.typeClass()) {
      case ARRAY -> ((ArrayType) type).dims().size() + levelsIn(type.parts().get(0), bytes);
      case VLEN, COMPLEX -> 1 + levelsIn(type.parts().get(0), bytes);
      case STRING, OPAQUE -> bytes ? 1 : 0;
      default -> 0;
    };
  }

  private static int depth(Class<?> type) {
    return type.isArray() ? 1 + depth(type.getComponentType()) : 0;
  }

  private static Class<?> component(Class<?> type, int levels) {
    return levels == 0 ? type : component(type.getComponentType(), levels - 1);
  }

  private static int commonLength(List<Object> arrays, int axis) {
    int length = arrays.isEmpty() ? 0 : Array.getLength(arrays.get(0));
    for (Object array : arrays) {
      if (Array.getLength(array) != length) {
        throw new InvalidException(
            "the arrays are no grid: dimension "
                + axis
                + " has the lengths "
                + length
                + " and "
                + Array.getLength(array));
      }
    }
    return length;
  }

  private static List<Object> children(List<Object> arrays) {
    List<Object> children = new ArrayList<>();
    arrays.forEach(array -> children.addAll(Arrays.asList((Object[]) array)));
    if (children.contains(null)) {
      throw new InvalidException("the arrays are no grid: one of them is null");
    }
    return children;
  }

  private static @Nullable Buffer numbers(Object row) {
    if (row instanceof float[] floats) {
      return FloatBuffer.wrap(floats);
    } else if (row instanceof double[] doubles) {
      return DoubleBuffer.wrap(doubles);
    } else if (row instanceof int[] ints) {
      return IntBuffer.wrap(ints);
    } else if (row instanceof long[] longs) {
      return LongBuffer.wrap(longs);
    } else if (row instanceof short[] shorts) {
      return ShortBuffer.wrap(shorts);
    }
    return row instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : null;
  }

  private Carrier carrier(Object row) {
    Buffer numbers = numbers(row);
    return numbers == null ? ObjectCarrier.ofArray(row) : new NumberCarrier(numbers, unsigned);
  }

  GridCarrier unsigned() {
    return new GridCarrier(nested, shape.rank(), true);
  }

  Object nested() {
    return nested;
  }

  Shape shape() {
    return shape;
  }

  /** Refuses other dimensions, which would silently shift values. Those of length 1 shift none. */
  void checkFits(long[] dims) {
    if (length() > 0 && !Arrays.equals(squeezed(shape.dims()), squeezed(dims))) {
      throw new InvalidException(
          "the file's selection has the shape " + Shape.of(dims) + ", but the arrays " + shape);
    }
  }

  private static long[] squeezed(long[] dims) {
    return Arrays.stream(dims).filter(length -> length != 1).toArray();
  }

  @Override
  public int length() {
    return (int) shape.count();
  }

  @Override
  public Datatype naturalType() {
    return carrier(rows.isEmpty() ? emptyRow : rows.get(0)).naturalType();
  }

  @Override
  public boolean alwaysFits(Datatype type) {
    return carrier(emptyRow).alwaysFits(type);
  }

  @Override
  public Mover reader(Datatype type) {
    return byRows(
        numbers(emptyRow) != null
            ? row -> carrier(row).reader(type)
            : ObjectCarrier.readers(type, emptyRow.getClass().getComponentType()));
  }

  @Override
  public Mover writer(Datatype type) {
    return byRows(
        numbers(emptyRow) != null ? row -> carrier(row).writer(type) : ObjectCarrier.writers(type));
  }

  /** Cuts each run at the ends of rows. */
  private Mover byRows(Function<Object, Mover> movers) {
    // Types that do not go together fail here, before anything is moved.
    var unused = movers.apply(emptyRow);
    int width = (int) shape.dim(shape.rank() - 1);
    return (elements, first, step, at, pitch, count) -> {
      for (int done = 0, length; done < count; done += length) {
        int position = at + done * pitch;
        int column = position % width;
        length = pitch < 1 ? 1 : Math.min(count - done, (width - 1 - column) / pitch + 1);
        movers
            .apply(rows.get(position / width))
            .move(elements, first + done * step, step, column, pitch, length);
      }
    };
  }
}
