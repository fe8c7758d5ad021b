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
 * The journal's root, which sits at the superblock's end-of-file address. docs/journal.md gives its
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
    Terms terms,
    BlockPointer undo,
    BlockPointer redo,
    BlockPointer freeLog,
    int freeLogCapacity) {
  static final int BYTES = 128;
  static final int VERSION = 2;

  /** The position that no anchor of version 2 can pass. */
  static final long MAX_POSITION = (1L << 56) - 1;

  /** "\x89JVOL\r\n\x1a". */
  private static final long MAGIC = 0x1a0a0d4c4f564a89L;

  private static final int PROPOSAL_AT = 113;

  /** What differs between the versions: the first has the retention, and the second labels. */
  record Terms(int version, long retention, BlockPointer labels) {
    static Terms first(long retention) {
      return new Terms(1, retention, BlockPointer.NONE);
    }

    static Terms current(BlockPointer labels) {
      return new Terms(VERSION, 0, labels);
    }
  }

  /** Returns the anchor of a history that has only epoch 0, in the first version. */
  static Anchor first(Superblock superblock, UUID history, Instant time) {
    BlockPointer none = BlockPointer.NONE;
    return new Anchor(
        superblock.end(),
        superblock.flags(),
        history,
        0,
        micros(time),
        0,
        Terms.first(0),
        none,
        none,
        none,
        0);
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

  /** Returns the anchor, or null if the bytes are not a whole one for that position. */
  static @Nullable Anchor decode(ByteBuffer bytes, long position) {
    if (!isWhole(bytes)) {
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
    Anchor anchor = version == VERSION ? decodeSecond(in, position) : decodeFirst(in);
    return anchor.position == position
            && anchor.oldest >= 0
            && anchor.oldest <= anchor.epoch
            && anchor.terms.retention >= 0
        ? anchor
        : null;
  }

  private static Anchor decodeFirst(ByteBuffer in) {
    int flags = in.getInt();
    return new Anchor(
        in.getLong(),
        flags,
        new UUID(in.getLong(), in.getLong()),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        Terms.first(in.getLong()),
        BlockPointer.decode(in),
        BlockPointer.decode(in),
        BlockPointer.decode(in),
        in.getInt());
  }

  private static Anchor decodeSecond(ByteBuffer in, long near) {
    return new Anchor(
        near >>> 40 << 40 | get(in, 5),
        0,
        new UUID(in.getLong(), in.getLong()),
        get(in, 6),
        in.getLong(),
        get(in, 6),
        Terms.current(getSized(in, Labels.BYTES)),
        getBlock(in),
        getBlock(in),
        getBlock(in),
        in.getInt());
  }

  /** Tells whether the bytes are an anchor, if perhaps for another position. */
  static boolean isWhole(ByteBuffer bytes) {
    return bytes.limit() >= BYTES
        && bytes.getLong(0) == MAGIC
        && bytes.getInt(BYTES - 4) == Buffers.crc(bytes.slice(0, BYTES - 4));
  }

  /** Returns the start of the {@link Proposal} that this anchor's bytes name, or none. */
  BlockPointer proposalIn(ByteBuffer bytes) {
    return isCurrentVersion()
        ? getSized(bytes.slice(PROPOSAL_AT, 11).order(ByteOrder.LITTLE_ENDIAN), Integer.BYTES)
        : BlockPointer.NONE;
  }

  ByteBuffer encode() {
    return encode(BlockPointer.NONE);
  }

  ByteBuffer encode(BlockPointer proposal) {
    ByteBuffer out = Buffers.allocate(BYTES).putLong(MAGIC).putInt(terms.version);
    if (isCurrentVersion()) {
      put(out, position, 5);
      out.putLong(history.getMostSignificantBits()).putLong(history.getLeastSignificantBits());
      put(out, epoch, 6).putLong(time);
      put(out, oldest, 6);
      put(out, terms.labels.position(), 7).putInt(terms.labels.crc());
      putBlock(out, undo);
      putBlock(out, redo);
      putBlock(out, freeLog);
      out.putInt(freeLogCapacity);
      put(out, proposal.position(), 7).putInt(proposal.crc());
    } else {
      out.putInt(flags).putLong(position);
      out.putLong(history.getMostSignificantBits()).putLong(history.getLeastSignificantBits());
      out.putLong(epoch).putLong(time).putLong(oldest).putLong(terms.retention);
      undo.encode(out);
      redo.encode(out);
      freeLog.encode(out);
      out.putInt(freeLogCapacity);
    }
    return out.putInt(Buffers.crc(out.slice(0, BYTES - 4))).flip();
  }

  /** Reads a number of under 8 bytes, which 4 more bytes follow. */
  private static long get(ByteBuffer in, int bytes) {
    long value = in.getLong(in.position()) & (-1L >>> (64 - 8 * bytes));
    in.position(in.position() + bytes);
    return value;
  }

  /** Writes a number of under 8 bytes, and spoils the next few. */
  private static ByteBuffer put(ByteBuffer out, long value, int bytes) {
    return out.putLong(out.position(), value).position(out.position() + bytes);
  }

  private static BlockPointer getBlock(ByteBuffer in) {
    return new BlockPointer(get(in, 7), in.getInt(), in.getInt());
  }

  private static void putBlock(ByteBuffer out, BlockPointer block) {
    put(out, block.position(), 7).putInt(block.length()).putInt(block.crc());
  }

  private static BlockPointer getSized(ByteBuffer in, int length) {
    BlockPointer block = new BlockPointer(get(in, 7), length, in.getInt());
    return block.position() == 0 ? BlockPointer.NONE : block;
  }

  boolean isCurrentVersion() {
    return terms.version == VERSION;
  }

  /** Tells whether a write of an anchor at a position cannot be torn. */
  static boolean isAtomicAt(long position, Storage storage) {
    return storage.sectorEnd(position) - position >= BYTES;
  }

  /** Returns the file's length. At epoch 0 the labels lie after the anchor, and end the file. */
  long end() {
    return Math.max(position + BYTES, terms.labels.position() + terms.labels.length());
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
        terms,
        newUndo,
        redo,
        freeLog,
        freeLogCapacity);
  }

  /** Returns this anchor with another oldest epoch. */
  Anchor keeping(long newOldest) {
    return new Anchor(
        position,
        flags,
        history,
        epoch,
        time,
        newOldest,
        terms,
        undo,
        redo,
        freeLog,
        freeLogCapacity);
  }

  Anchor with(int newFlags, Terms newTerms) {
    return new Anchor(
        position,
        newFlags,
        history,
        epoch,
        time,
        oldest,
        newTerms,
        undo,
        redo,
        freeLog,
        freeLogCapacity);
  }

  /** Returns this anchor as a commit stores it. */
  Anchor placed(
      long newPosition, Terms newTerms, BlockPointer newRedo, BlockPointer log, int logCapacity) {
    return new Anchor(
        newPosition, 0, history, epoch, time, oldest, newTerms, undo, newRedo, log, logCapacity);
  }
}
