package io.github.jvol.codecs;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;

/**
 * Integers of varying length: first a key of two bits for each, then all their bits, lowest first.
 */
enum StreamVByte {
  BYTES(8, 16, 24, 32),
  HALF_BYTES(0, 4, 8, 16);

  /** The bits for each key, in a byte each. */
  private final int lengths;

  StreamVByte(int first, int second, int third, int fourth) {
    lengths = first | second << 8 | third << 16 | fourth << 24;
  }

  /** Returns the most bytes that so many integers take. */
  static long bound(int count) {
    return keyBytes(count) + 4L * count;
  }

  private static int keyBytes(int count) {
    return (int) ((count + 3L) / 4);
  }

  /**
   * Fills the output with integers of a size.
   *
   * @param differences whether each is coded as its step from the one before, with the sign last
   */
  void decode(ByteBuffer input, int size, boolean differences, ByteBuffer output)
      throws DataFormatException {
    int count = output.remaining() / size;
    int keys = input.position();
    if (keyBytes(count) > input.remaining()) {
      throw new BufferUnderflowException();
    }
    LowBitsFirst data = new LowBitsFirst(input.position(keys + keyBytes(count)));
    int value = 0;
    for (int i = 0; i < count; i++) {
      int key = input.get(keys + (i >> 2)) >> (2 * (i & 3)) & 3;
      int coded = (int) data.read(lengths >> (8 * key) & 0xFF);
      value = differences ? value + ((coded >>> 1) ^ -(coded & 1)) : coded;
      switch (size) {
        case 1 -> output.put((byte) value);
        case 2 -> output.putShort((short) value);
        default -> output.putInt(value);
      }
    }
    if (data.remaining() < 0 || data.remaining() >= Byte.SIZE) {
      throw new DataFormatException("its integers do not end where it does");
    }
  }
}
