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

  /** Short loops over so many integers are faster than one that does everything. */
  private static final int BATCH = 1024;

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
   * Fills the output, from its position 0, with integers of a size.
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
    int[] batch = new int[BATCH];
    int last = 0;
    for (int first = 0; first < count; first += BATCH) {
      int n = Math.min(BATCH, count - first);
      unpack(input.slice(keys + first / 4, keyBytes(n)), data, batch, n);
      for (int i = 0; differences && i < n; i++) {
        last += (batch[i] >>> 1) ^ -(batch[i] & 1);
        batch[i] = last;
      }
      narrow(batch, n, size, output.slice(first * size, n * size).order(output.order()));
    }
    if (data.remaining() < 0 || data.remaining() >= Byte.SIZE) {
      throw new DataFormatException("its integers do not end where it does");
    }
  }

  private void unpack(ByteBuffer keys, LowBitsFirst data, int[] values, int count) {
    int four = 0;
    for (int i = 0; i < count; i++, four >>= 2) {
      if (i % 4 == 0) {
        four = keys.get(i / 4);
      }
      values[i] = (int) data.read(lengths >> (8 * (four & 3)) & 0xFF);
    }
  }

  private static void narrow(int[] values, int count, int size, ByteBuffer output) {
    for (int i = 0; i < count; i++) {
      switch (size) {
        case 1 -> output.put(i, (byte) values[i]);
        case 2 -> output.putShort(2 * i, (short) values[i]);
        default -> output.putInt(4 * i, values[i]);
      }
    }
  }
}
