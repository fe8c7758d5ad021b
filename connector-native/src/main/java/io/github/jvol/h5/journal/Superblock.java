package io.github.jvol.h5.journal;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.format.Checksum;
import io.github.jvol.h5.storage.Storage;
import java.nio.ByteBuffer;

/**
 * The part of an HDF5 superblock that the journal owns: the end-of-file address, the status flags
 * and, from version 2, the checksum (format specification, II.A). It is immutable.
 */
final class Superblock {
  private static final long SIGNATURE = 0x0a1a0a0d46444889L;
  private static final int MAX_BYTES = 12 + 4 * 32 + 4;

  /** Where the superblock starts, after any user block. */
  final long position;

  private final ByteBuffer bytes;
  private final int version;
  private final int offsetSize;

  private Superblock(long position, ByteBuffer bytes) {
    this.position = position;
    this.bytes = bytes;
    this.version = bytes.get(8) & 0xff;
    this.offsetSize = bytes.get(version < 2 ? 13 : 9) & 0xff;
  }

  /** Returns the superblock's position, or -1 if this is not HDF5. */
  static long locate(Storage storage) {
    for (long at = 0; at >= 0; at = Math.max(512, 2 * at)) {
      ByteBuffer signature = Buffers.read(storage, at, 8);
      if (signature.limit() < 8 || at >= 1L << 40) {
        break;
      }
      if (signature.getLong() == SIGNATURE) {
        return at;
      }
    }
    return -1;
  }

  /** Reads the superblock, without verifying its checksum. */
  static Superblock read(Storage storage) {
    long position = locate(storage);
    if (position < 0) {
      throw new CorruptException("not an HDF5 file: it has no superblock signature");
    }
    ByteBuffer bytes = Buffers.read(storage, position, MAX_BYTES);
    if (bytes.limit() >= 16) {
      Superblock superblock = new Superblock(position, bytes);
      if (superblock.version > 3) {
        throw new UnsupportedException(
            "superblock version " + superblock.version + " is newer than this release reads (3)");
      }
      int size = superblock.offsetSize;
      if (size < 2 || size > 32 || Integer.bitCount(size) != 1) {
        throw new CorruptException("the superblock gives addresses of " + size + " bytes");
      }
      if (bytes.limit() >= superblock.length()) {
        bytes.limit(superblock.length());
        return superblock;
      }
    }
    throw new CorruptException("the file is truncated inside its superblock");
  }

  int length() {
    return version < 2 ? baseField() + 3 * offsetSize : baseField() + 4 * offsetSize + 4;
  }

  private int baseField() {
    return version < 2 ? 24 + 4 * version : 12;
  }

  private long address(int field) {
    long value = 0;
    for (int i = Math.min(8, offsetSize) - 1; i >= 0; i--) {
      value = value << 8 | (bytes.get(field + i) & 0xff);
    }
    return value;
  }

  /** How far the content has moved since it was written, as when a user block is put before it. */
  private long shift() {
    return position - address(baseField());
  }

  /** Returns the position after the last byte that HDF5 readers may use. */
  long end() {
    return address(baseField() + 2 * offsetSize) + shift();
  }

  /** Returns the greatest {@link #end} that the superblock can express. */
  long maxEnd() {
    return offsetSize >= 8 ? 1L << 62 : (1L << (8 * offsetSize)) - 2 + Math.min(0, shift());
  }

  int offsetSize() {
    return offsetSize;
  }

  /** Returns the status flags, which the HDF5 library sets while it has the file open to write. */
  int flags() {
    return version < 2 ? bytes.getInt(20) : bytes.get(11) & 0xff;
  }

  /** Tells whether the flags forbid writing. Before version 3 they are often stale. */
  boolean isMarkedOpen() {
    return version >= 3 && (flags() & 5) != 0;
  }

  /** Tells whether a SWMR writer has the file open, or died with it open. */
  boolean isLive() {
    return version >= 3 && (flags() & 4) != 0;
  }

  boolean hasValidChecksum() {
    return version < 2 || bytes.getInt(length() - 4) == checksum(bytes);
  }

  private int checksum(ByteBuffer content) {
    return Checksum.of(content.array(), content.arrayOffset(), length() - 4);
  }

  /** Returns this superblock with another end, and with its flags cleared. */
  Superblock endingAt(long end) {
    ByteBuffer next = Buffers.allocate(length()).put(0, bytes, 0, length());
    long stored = end - shift();
    for (int i = 0; i < Math.min(8, offsetSize); i++) {
      next.put(baseField() + 2 * offsetSize + i, (byte) (stored >>> (8 * i)));
    }
    if (version < 2) {
      next.putInt(20, 0);
    } else {
      next.put(11, (byte) 0).putInt(length() - 4, checksum(next));
    }
    return new Superblock(position, next);
  }

  ByteBuffer bytes() {
    return bytes.duplicate();
  }

  /** Tells whether the storage still holds these bytes. */
  boolean isIn(Storage storage) {
    return bytes.equals(Buffers.read(storage, position, length()));
  }

  boolean overlaps(long start, long count) {
    return start < position + length() && position < start + count;
  }

  /** Lays these bytes over a buffer that holds the file's bytes from a position on. */
  void copyOver(long start, ByteBuffer window) {
    long from = Math.max(start, position);
    long to = Math.min(start + window.limit(), position + length());
    if (from < to) {
      window.put((int) (from - start), bytes, (int) (from - position), (int) (to - from));
    }
  }
}
