package io.github.jvol.convert;

import io.github.jvol.convert.Carrier.Mover;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.Endian;
import io.github.jvol.type.IntegerType;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/** Reads ordinary numbers into a wider signed type. No value can fail, so one loop does it. */
final class WideningReader {
  private WideningReader() {}

  /** Returns null unless the memory holds every value of the type. */
  static @Nullable Mover reader(Datatype leaf, Buffer numbers) {
    if (numbers instanceof DoubleBuffer memory && leaf.equals(Datatypes.FLOAT32)) {
      return (elements, first, step, at, pitch, count) -> {
        ByteBuffer bytes = elements.bytes();
        for (int i = 0; i < count; i++) {
          memory.put(at + i * pitch, bytes.getFloat((first + i * step) * 4));
        }
      };
    }
    int size = leaf.size();
    if (!(leaf instanceof IntegerType type)
        || (size != 1 && size != 2 && size != 4)
        || !type.withOrder(Endian.LITTLE).equals(IntegerType.of(size, type.signed()))) {
      return null;
    }
    boolean big = type.order() == Endian.BIG;
    long mask = type.signed() ? -1 : (1L << (8 * size)) - 1;
    if (numbers instanceof DoubleBuffer memory) {
      return (elements, first, step, at, pitch, count) -> {
        ByteBuffer bytes = NumberCopies.bytesOf(elements, big);
        for (int i = 0; i < count; i++) {
          memory.put(at + i * pitch, (double) (load(bytes, first + i * step, size) & mask));
        }
      };
    }
    if (numbers instanceof LongBuffer memory) {
      return (elements, first, step, at, pitch, count) -> {
        ByteBuffer bytes = NumberCopies.bytesOf(elements, big);
        for (int i = 0; i < count; i++) {
          memory.put(at + i * pitch, load(bytes, first + i * step, size) & mask);
        }
      };
    }
    if (numbers instanceof FloatBuffer memory && size < 4) {
      return (elements, first, step, at, pitch, count) -> {
        ByteBuffer bytes = NumberCopies.bytesOf(elements, big);
        for (int i = 0; i < count; i++) {
          memory.put(at + i * pitch, (float) (load(bytes, first + i * step, size) & (int) mask));
        }
      };
    }
    if (numbers instanceof IntBuffer memory && size < 4) {
      return (elements, first, step, at, pitch, count) -> {
        ByteBuffer bytes = NumberCopies.bytesOf(elements, big);
        for (int i = 0; i < count; i++) {
          memory.put(at + i * pitch, load(bytes, first + i * step, size) & (int) mask);
        }
      };
    }
    return null;
  }

  private static int load(ByteBuffer bytes, int index, int size) {
    return size == 2
        ? bytes.getShort(2 * index)
        : size == 1 ? bytes.get(index) : bytes.getInt(4 * index);
  }
}
