package io.github.jvol.convert;

import io.github.jvol.error.InvalidException;
import io.github.jvol.model.Elements;
import io.github.jvol.type.ArrayType;
import io.github.jvol.type.ComplexType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.Endian;
import io.github.jvol.type.FloatType;
import io.github.jvol.type.IntegerType;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * Primitive numbers. They are copied if the file has their very type, and else converted one by
 * one.
 */
public final class NumberCarrier implements Carrier {
  private final Buffer numbers;
  private final Datatype own;

  /** Uses a whole buffer of bytes, shorts, ints, longs, floats or doubles. */
  public NumberCarrier(Buffer numbers, boolean unsigned) {
    this.numbers = numbers;
    int size =
        numbers instanceof ByteBuffer
            ? 1
            : numbers instanceof ShortBuffer
                ? 2
                : numbers instanceof IntBuffer ? 4 : numbers instanceof LongBuffer ? 8 : 0;
    if (size > 0) {
      own = IntegerType.of(size, !unsigned);
    } else if (!unsigned && (numbers instanceof FloatBuffer || numbers instanceof DoubleBuffer)) {
      own = numbers instanceof FloatBuffer ? Datatypes.FLOAT32 : Datatypes.FLOAT64;
    } else {
      throw new InvalidException(
          unsigned ? "only integers can be unsigned" : "a buffer of characters holds no numbers");
    }
  }

  /** Returns the same integers, taken as unsigned. */
  public NumberCarrier unsigned() {
    return new NumberCarrier(numbers, true);
  }

  /** Returns how many numbers one element of a type holds: several for an array or complex type. */
  public static int numbersIn(Datatype type) {
    return type.size() / leafOf(type).size();
  }

  private static Datatype leafOf(Datatype type) {
    return type instanceof ArrayType || type instanceof ComplexType
        ? leafOf(type.parts().get(0))
        : type;
  }

  @Override
  public int length() {
    return numbers.capacity();
  }

  @Override
  public Datatype naturalType() {
    return own;
  }

  @Override
  public int valuesIn(Datatype type) {
    return numbersIn(type);
  }

  @Override
  public boolean alwaysFits(Datatype type) {
    Datatype leaf = NumberCodec.numericForm(leafOf(type));
    if (own instanceof IntegerType mine) {
      return leaf instanceof IntegerType theirs
          && (theirs.signed() == mine.signed()
              ? theirs.precision() >= mine.precision()
              : theirs.signed() && theirs.precision() > mine.precision());
    }
    return leaf instanceof FloatType theirs && theirs.isIeee() && theirs.size() >= own.size();
  }

  @Override
  public Mover reader(Datatype type) {
    if (numbers.isReadOnly()) {
      throw new InvalidException("the buffer to read into is read-only");
    }
    Datatype leaf = NumberCodec.numericForm(leafOf(type));
    if (isOwnInEitherOrder(leaf)) {
      return flattened(type, NumberCopies.reader(numbers, !leaf.equals(own)));
    }
    boolean unsigned = own instanceof IntegerType integer && !integer.signed();
    Mover widening = unsigned ? null : WideningReader.reader(leaf, numbers);
    return flattened(type, widening != null ? widening : converter(leaf, true));
  }

  @Override
  public Mover writer(Datatype type) {
    Datatype leaf = NumberCodec.numericForm(leafOf(type));
    return flattened(
        type,
        isOwnInEitherOrder(leaf)
            ? NumberCopies.writer(numbers, !leaf.equals(own))
            : converter(leaf, false));
  }

  private boolean isOwnInEitherOrder(Datatype leaf) {
    return leaf.equals(own)
        || leaf.equals(
            own instanceof IntegerType integer
                ? integer.withOrder(Endian.BIG)
                : ((FloatType) own).withOrder(Endian.BIG));
  }

  /** Lets a mover of single numbers serve elements that hold several. */
  private static Mover flattened(Datatype type, Mover single) {
    int each = numbersIn(type);
    if (each == 1) {
      return single;
    }
    return (elements, first, step, at, pitch, count) -> {
      if (step == 1 && pitch == 1) {
        single.move(elements, first * each, 1, at * each, 1, count * each);
      } else {
        for (int i = 0; i < count; i++) {
          single.move(elements, (first + i * step) * each, 1, (at + i * pitch) * each, 1, each);
        }
      }
    };
  }

  /** Converts by way of a small buffer in the memory's own type, which is then copied. */
  private Mover converter(Datatype leaf, boolean reading) {
    NumberCodec file = NumberCodec.of(leaf);
    NumberCodec memory = NumberCodec.of(own);
    Mover copier =
        reading ? NumberCopies.reader(numbers, false) : NumberCopies.writer(numbers, false);
    int fileSize = leaf.size();
    int ownSize = own.size();
    return (elements, first, step, at, pitch, count) -> {
      Elements batch = Elements.allocate(own, Math.min(count, 2048));
      for (int done = 0; done < count; done += batch.count()) {
        int length = Math.min(batch.count(), count - done);
        int position = (first + done * step) * fileSize;
        if (reading) {
          file.convert(
              elements.bytes(),
              position,
              step * fileSize,
              memory,
              batch.bytes(),
              0,
              ownSize,
              length);
          copier.move(batch, 0, 1, at + done * pitch, pitch, length);
        } else {
          copier.move(batch, 0, 1, at + done * pitch, pitch, length);
          memory.convert(
              batch.bytes(), 0, ownSize, file, elements.bytes(), position, step * fileSize, length);
        }
      }
    };
  }
}
