package io.github.jvol.codecs;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Reads a buffer as bits, the least significant of each byte first. Zeros follow its end, so that a
 * caller may check {@link #remaining} once for many reads.
 */
final class LowBitsFirst {
  /** The bits that one load is sure to give, wherever in a byte it starts. */
  static final int WINDOW = 56;

  private final ByteBuffer input;
  private long position;

  LowBitsFirst(ByteBuffer input) {
    this.input = input.slice().order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Returns the bits that are left; a negative number once too many were read. */
  long remaining() {
    return 8L * input.limit() - position;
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
    return (at <= input.limit() - Long.BYTES ? input.getLong((int) at) : tail(at))
        >>> (position & 7);
  }

  private long tail(long from) {
    long word = 0;
    for (long at = from; at < input.limit(); at++) {
      word |= (input.get((int) at) & 0xFFL) << (8 * (at - from));
    }
    return word;
  }
}
