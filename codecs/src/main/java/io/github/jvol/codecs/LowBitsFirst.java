package io.github.jvol.codecs;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Reads a buffer as bits, the least significant of each byte first. Zeros follow its end, so that a
 * caller may check {@link #remaining} once for many reads.
 */
final class LowBitsFirst {
  /** The bits that one load is sure to give, wherever in a byte it starts. */
  static final int WINDOW = 56;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] array;
  private final int end;

  /** In bits from the start of the array. */
  private long position;

  @SuppressWarnings("ByteBufferBackingArray") // The offset is respected.
  LowBitsFirst(ByteBuffer input) {
    array = input.array();
    end = input.arrayOffset() + input.limit();
    position = 8L * (input.arrayOffset() + input.position());
  }

  /** Returns the bits that are left; a negative number once too many were read. */
  long remaining() {
    return 8L * end - position;
  }

  long position() {
    return position;
  }

  void skip(long bits) {
    position += bits;
  }

  boolean bit() {
    return read(1) != 0;
  }

  /** Reads an unsigned number of up to {@link #WINDOW} bits. */
  long read(int bits) {
    long value = peek() & ((1L << bits) - 1);
    position += bits;
    return value;
  }

  /** Returns the next {@link #WINDOW} bits or more, and stays before them. */
  long peek() {
    long at = position >>> 3;
    return (at <= end - Long.BYTES ? (long) WORDS.get(array, (int) at) : tail(at))
        >>> (position & 7);
  }

  private long tail(long from) {
    long word = 0;
    for (long at = from; at < end; at++) {
      word |= (array[(int) at] & 0xFFL) << (8 * (at - from));
    }
    return word;
  }
}
