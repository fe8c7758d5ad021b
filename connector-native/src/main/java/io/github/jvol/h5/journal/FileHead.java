package io.github.jvol.h5.journal;

import io.github.jvol.error.CorruptException;
import io.github.jvol.h5.format.Retries;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.superblock.Superblock;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.SplittableRandom;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A file's state at one moment: its superblock and its anchor. Whoever changes bytes in use changes
 * one of the two first, so bytes that were read while a head {@linkplain #isCurrent is current}
 * belong to it. A jvol commit changes the anchor or the end-of-file address. The serial HDF5
 * library sets the status flags when it opens a file to write, and cuts the anchor off before it
 * clears them.
 */
final class FileHead {
  /** Writes are not atomic against reads, so a bad checksum must persist for about 0.1 s. */
  private static final int PATIENCE = 7;

  /** No patches are outstanding. Nobody changes it. */
  static final Extents APPLIED = new Extents();

  final Superblock superblock;

  /** The stored anchor, or the one that a first change would store. */
  final Anchor anchor;

  /** The position after the last byte of the epochs. */
  final long size;

  private final ByteBuffer anchorBytes;

  /** Set if no anchor is stored. Only the file system can then tell that something has written. */
  private final Storage.@Nullable Stamp stamp;

  /** The newest commit's patches that are not applied, or null if nobody has looked yet. */
  volatile @Nullable Extents unapplied;

  FileHead(Superblock superblock, Anchor anchor, ByteBuffer anchorBytes) {
    this.superblock = superblock;
    this.anchor = anchor;
    this.anchorBytes = anchorBytes;
    this.size = anchor.position();
    this.stamp = null;
  }

  /** Makes the head of a file as another library left it. All processes derive the same id. */
  private FileHead(Superblock superblock, Storage.Stamp stamp) {
    Instant time = stamp.modified();
    long place = mix(mix(mix(stamp.identity()) + stamp.size()) + Buffers.crc(superblock.bytes()));
    long moment = mix(mix(place + time.getEpochSecond()) + time.getNano());
    this.superblock = superblock;
    this.anchor = Anchor.first(superblock, new UUID(moment, place), time);
    this.anchorBytes = Buffers.allocate(0);
    this.stamp = stamp;
    // A live single-writer file runs ahead of its superblock.
    this.size = superblock.isMarkedOpen() ? stamp.size() : superblock.end();
    this.unapplied = APPLIED;
  }

  private static long mix(long value) {
    return new SplittableRandom(value).nextLong();
  }

  static Superblock readSuperblock(Storage storage) {
    return Superblock.readUnverified((position, count) -> Buffers.read(storage, position, count));
  }

  private static boolean holds(Storage storage, Superblock superblock) {
    return superblock
        .bytes()
        .equals(Buffers.read(storage, superblock.position(), superblock.patchedBytes()));
  }

  /** Reads the present head. */
  static FileHead read(Storage storage) {
    for (int waits = 0; ; ) {
      Superblock superblock = readSuperblock(storage);
      boolean whole = superblock.hasValidChecksum();
      long end = whole ? superblock.end() : 0;
      if (whole && superblock.isLive()) {
        return foreign(superblock, storage.stamp());
      }
      if (whole) {
        storage.expect(end);
      }
      ByteBuffer bytes = Buffers.read(storage, end, whole ? Anchor.BYTES : 0);
      Anchor anchor = Anchor.decode(bytes);
      if (anchor != null
          && anchor.position() == end
          && (superblock.flags() == 0 || superblock.flags() == anchor.flags())) {
        return new FileHead(superblock, anchor, bytes);
      }
      Storage.Stamp stamp = storage.stamp();
      boolean damaged = anchor == null && Anchor.resembles(bytes);
      if ((!whole || damaged) && waits < PATIENCE) {
        pause(waits++);
      } else if (!whole) {
        throw new CorruptException("the superblock fails its checksum");
      } else if (holds(storage, superblock)
          && bytes.equals(Buffers.read(storage, end, Anchor.BYTES))) {
        if (damaged && Anchor.isAtomicAt(end, storage)) {
          storage.expect(
              end + Anchor.BYTES); // It was written whole, so a subfile may have been cut.
        }
        if (damaged) {
          Journal.warn(storage, "the journal's anchor is damaged, so the history is lost");
        }
        return foreign(superblock, stamp);
      }
    }
  }

  static FileHead foreign(Superblock superblock, Storage.Stamp stamp) {
    if (stamp.size() < superblock.end() && !superblock.isMarkedOpen()) {
      throw new CorruptException(
          "the file is truncated: it has " + stamp.size() + " of " + superblock.end() + " bytes");
    }
    return new FileHead(superblock, stamp);
  }

  /** Returns this head, or the one that has followed it. */
  FileHead refresh(Storage storage) {
    if (isCurrent(storage)) {
      return this;
    }
    FileHead next = isLive() ? readWhileClosing(storage) : read(storage);
    // The file system notes the time of a first anchor's write before the anchor shows.
    for (int waits = 0; stamp != null && !next.isStored() && !next.isLive() && waits < 4; waits++) {
      pause(waits);
      next = read(storage);
    }
    return next;
  }

  /** The HDF5 library clears its flags before it gives the file its last length. */
  private static FileHead readWhileClosing(Storage storage) {
    try {
      return read(storage);
    } catch (CorruptException e) {
      pause(PATIENCE);
      return read(storage);
    }
  }

  private static void pause(int waits) {
    Retries.pause(1_000_000L << waits);
  }

  boolean isStored() {
    return stamp == null;
  }

  boolean isLive() {
    return superblock.isLive();
  }

  boolean isCurrent(Storage storage) {
    if (stamp == null) {
      return anchorBytes.equals(Buffers.read(storage, anchor.position(), Anchor.BYTES))
          && holds(storage, superblock);
    }
    Storage.Stamp now = storage.stamp();
    return now.size() == stamp.size()
        && (!now.named() || now.modified().equals(stamp.modified()))
        && holds(storage, superblock);
  }
}
