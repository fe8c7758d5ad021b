package io.github.jvol.convert;

import io.github.jvol.type.Endian;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** The bytes of a number as one unsigned integer, whatever their order. */
final class NumberBits {
  private NumberBits() {}

  /** Reads at most 8 bytes from a little-endian buffer. */
  static long get(ByteBuffer bytes, int at, int size, boolean bigEndian) {
    long word =
        switch (size) {
          case 1 -> bytes.get(at) & 0xFFL;
          case 2 -> bytes.getShort(at) & 0xFFFFL;
          case 4 -> bytes.getInt(at) & 0xFFFFFFFFL;
          case 8 -> bytes.getLong(at);
          default -> getOdd(bytes, at, size);
        };
    return bigEndian ? Long.reverseBytes(word) >>> (64 - 8 * size) : word;
  }

  private static long getOdd(ByteBuffer bytes, int at, int size) {
    long word = 0;
    for (int i = 0; i < size; i++) {
      word |= (bytes.get(at + i) & 0xFFL) << (8 * i);
    }
    return word;
  }

  /** Writes at most 8 bytes to a little-endian buffer. */
  static void put(ByteBuffer bytes, int at, int size, boolean bigEndian, long value) {
    long word = bigEndian ? Long.reverseBytes(value) >>> (64 - 8 * size) : value;
    switch (size) {
      case 2 -> bytes.putShort(at, (short) word);
      case 4 -> bytes.putInt(at, (int) word);
      case 8 -> bytes.putLong(at, word);
      default -> {
        for (int i = 0; i < size; i++) {
          bytes.put(at + i, (byte) (word >>> (8 * i)));
        }
      }
    }
  }

  static BigInteger getBig(ByteBuffer bytes, int at, int size, Endian order) {
    byte[] magnitude = new byte[size];
    for (int i = 0; i < size; i++) {
      magnitude[size - 1 - i] = bytes.get(at + position(i, size, order));
    }
    return new BigInteger(1, magnitude);
  }

  static void putBig(ByteBuffer bytes, int at, int size, Endian order, BigInteger value) {
    byte[] magnitude = value.toByteArray();
    for (int i = 0; i < size; i++) {
      bytes.put(
          at + position(i, size, order),
          i < magnitude.length ? magnitude[magnitude.length - 1 - i] : 0);
    }
  }

  /** Returns where the byte with so many less significant ones is stored. */
  private static int position(int significance, int size, Endian order) {
    return switch (order) {
      case LITTLE -> significance;
      case BIG -> size - 1 - significance;
      case VAX -> Math.min(size - 1, (size - 1 - significance) ^ 1);
    };
  }

  static BigInteger field(BigInteger word, int at, int bits) {
    return word.shiftRight(at).and(BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE));
  }
}
