package io.github.jvol.h5.journal;

import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.superblock.Superblock;
import io.github.jvol.model.Epoch;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The journal's root, which sits at the superblock's end-of-file address. docs/native.md gives its
 * bytes.
 *
 * @param flags the superblock's status flags when this was written; any others but none mean
 *     another writer
 * @param time of the newest epoch, in microseconds since 1970
 * @param undo the record that leads back from the newest epoch, unless that is also the oldest
 * @param redo the patches of the newest commit, if they may not have reached the disk
 */
record Anchor(
    long position,
    int flags,
    UUID history,
    long epoch,
    long time,
    long oldest,
    long retention,
    BlockPointer undo,
    BlockPointer redo,
    BlockPointer freeLog,
    int freeLogCapacity) {
  static final int BYTES = 128;
  static final int VERSION = 1;

  /** "\x89JVOL\r\n\x1a". */
  private static final long MAGIC = 0x1a0a0d4c4f564a89L;

  /** Returns the anchor of a history that has only epoch 0. */
  static Anchor first(Superblock superblock, UUID history, Instant time) {
    BlockPointer none = BlockPointer.NONE;
    return new Anchor(
        superblock.end(), superblock.flags(), history, 0, micros(time), 0, 0, none, none, none, 0);
  }

  private static long micros(Instant time) {
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
  }

  static Instant instant(long micros) {
    return Instant.ofEpochSecond(micros / 1_000_000, micros % 1_000_000 * 1000);
  }

  /** Tells whether the bytes were meant as an anchor: either end of the magic number is there. */
  static boolean resembles(ByteBuffer bytes) {
    return bytes.limit() >= 8
        && (bytes.getInt(0) == (int) MAGIC || bytes.getInt(4) == (int) (MAGIC >>> 32));
  }

  /** Returns the anchor, or null if the bytes are not a whole one. */
  static @Nullable Anchor decode(ByteBuffer bytes) {
    if (bytes.limit() < BYTES
        || bytes.getLong(0) != MAGIC
        || bytes.getInt(BYTES - 4) != Buffers.crc(bytes.slice(0, BYTES - 4))) {
      return null;
    }
    ByteBuffer in = bytes.duplicate().order(ByteOrder.LITTLE_ENDIAN).position(8);
    int version = in.getInt();
    if (Integer.compareUnsigned(version, VERSION) > 0) {
      throw new UnsupportedException(
          "journal format version "
              + Integer.toUnsignedString(version)
              + " is newer than this release reads ("
              + VERSION
              + ")");
    }
    int flags = in.getInt();
    Anchor anchor =
        new Anchor(
            in.getLong(),
            flags,
            new UUID(in.getLong(), in.getLong()),
            in.getLong(),
            in.getLong(),
            in.getLong(),
            in.getLong(),
            BlockPointer.decode(in),
            BlockPointer.decode(in),
            BlockPointer.decode(in),
            in.getInt());
    return anchor.oldest >= 0 && anchor.oldest <= anchor.epoch && anchor.retention >= 0
        ? anchor
        : null;
  }

  ByteBuffer encode() {
    ByteBuffer out = Buffers.allocate(BYTES).putLong(MAGIC).putInt(VERSION).putInt(flags);
    out.putLong(position);
    out.putLong(history.getMostSignificantBits()).putLong(history.getLeastSignificantBits());
    out.putLong(epoch).putLong(time).putLong(oldest).putLong(retention);
    undo.encode(out);
    redo.encode(out);
    freeLog.encode(out);
    out.putInt(freeLogCapacity);
    return out.putInt(Buffers.crc(out.slice(0, BYTES - 4))).flip();
  }

  /** Tells whether a write of an anchor at a position cannot be torn. */
  static boolean isAtomicAt(long position, Storage storage) {
    return storage.sectorEnd(position) - position >= BYTES;
  }

  long end() {
    return position + BYTES;
  }

  Epoch newest() {
    return new Epoch(history, epoch, instant(time));
  }

  /** Tells whether the redo list has space of its own, and is not inside the free log. */
  boolean hasSeparateRedo() {
    long offset = redo.position() - freeLog.position();
    return !redo.isNone() && (offset < 0 || offset >= freeLogCapacity);
  }

  /** Returns this anchor one epoch on. Times rise even if the clock is set back. */
  Anchor nextEpoch(BlockPointer newUndo) {
    long now = Math.max(time + 1, micros(Instant.now()));
    return new Anchor(
        position,
        flags,
        history,
        epoch + 1,
        now,
        oldest,
        retention,
        newUndo,
        redo,
        freeLog,
        freeLogCapacity);
  }

  /** Returns this anchor with other limits on its history. */
  Anchor keeping(long newOldest, long newRetention) {
    return new Anchor(
        position,
        flags,
        history,
        epoch,
        time,
        newOldest,
        newRetention,
        undo,
        redo,
        freeLog,
        freeLogCapacity);
  }

  Anchor withFlags(int newFlags) {
    return new Anchor(
        position,
        newFlags,
        history,
        epoch,
        time,
        oldest,
        retention,
        undo,
        redo,
        freeLog,
        freeLogCapacity);
  }

  /** Returns this anchor as a commit stores it. */
  Anchor placed(long newPosition, BlockPointer newRedo, BlockPointer log, int logCapacity) {
    return new Anchor(
        newPosition, 0, history, epoch, time, oldest, retention, undo, newRedo, log, logCapacity);
  }
}
