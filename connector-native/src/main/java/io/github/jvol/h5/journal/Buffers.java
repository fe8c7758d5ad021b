package io.github.jvol.h5.journal;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.h5.storage.Storage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/** Little-endian buffers, as all of the journal's structures use. */
final class Buffers {
  private static final byte[] ZEROS = new byte[4096];

  private Buffers() {}

  static ByteBuffer allocate(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Returns the buffer, or a larger copy, with room for more bytes after its position. */
  static ByteBuffer withRoom(ByteBuffer buffer, int more) {
    return buffer.remaining() >= more
        ? buffer
        : allocate(Math.max(2 * buffer.capacity(), Math.addExact(buffer.position(), more + 256)))
            .put(buffer.flip());
  }

  /** Returns as many of the bytes as the storage has. */
  static ByteBuffer read(Storage storage, long position, int bytes) {
    ByteBuffer buffer = allocate(bytes);
    storage.read(position, buffer);
    return buffer.flip();
  }

  static int crc(ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes.duplicate());
    return (int) crc.getValue();
  }

  static void fillWithZeros(ByteBuffer buffer) {
    while (buffer.hasRemaining()) {
      buffer.put(ZEROS, 0, Math.min(ZEROS.length, buffer.remaining()));
    }
  }

  static boolean isZero(ByteBuffer bytes) {
    for (int at = bytes.position(); at < bytes.limit(); at += ZEROS.length) {
      int count = Math.min(ZEROS.length, bytes.limit() - at);
      if (bytes.slice(at, count).mismatch(ByteBuffer.wrap(ZEROS, 0, count)) >= 0) {
        return false;
      }
    }
    return true;
  }

  /** Reads the length of a list, which must fit in what remains. */
  static int count(ByteBuffer from, int bytesEach) {
    int count = from.remaining() < 4 ? -1 : from.getInt();
    if (count < 0 || count > from.remaining() / bytesEach) {
      throw new CorruptException("a list in the journal is longer than its block");
    }
    return count;
  }

  /** Adds a number as a {@code ByteWriter} would, but without its buffers and locks. */
  static ByteBuffer putNumber(ByteBuffer buffer, long value) {
    ByteBuffer to = withRoom(buffer, (70 - Long.numberOfLeadingZeros(value | 1)) / 7);
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      to.put((byte) (rest | 0x80));
    }
    return to.put((byte) rest);
  }

  /** Moves the sign to the lowest bit, so that a number near zero is short as a varint. */
  static long unsigned(long value) {
    return (value << 1) ^ (value >> 63);
  }

  static long signed(long value) {
    return (value >>> 1) ^ -(value & 1);
  }

  static CorruptException malformed(InvalidException cause) {
    return new CorruptException("a block of the journal is malformed: " + cause.reason(), cause);
  }

  static void checkRange(long position, long bytes, long size) {
    if (position < 0 || bytes < 0 || position > size - bytes) {
      throw new CorruptException(
          bytes + " bytes at " + position + " reach past the end of the file, at " + size);
    }
  }
}
