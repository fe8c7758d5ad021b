package io.github.jvol.h5.journal;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.StaleException;
import io.github.jvol.h5.format.Retries;
import io.github.jvol.h5.storage.Distance;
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

  private static final long NO_GENERATION = -1;

  /** No patches are outstanding. Nobody changes it. */
  static final Extents APPLIED = new Extents();

  /** An anchor whose writer is in the one sync of a commit, or got no further. */
  record Unsettled(Anchor stored, BlockPointer start, @Nullable Proposal whole) {}

  final Superblock superblock;

  /** The stored anchor, or the one that a first change would store. */
  final Anchor anchor;

  /** The position after the last byte of the epochs. */
  final long size;

  /**
   * The stored anchor, if it points to a proposal; {@link #anchor} is that one's if it is whole.
   */
  final @Nullable Unsettled unsettled;

  private final ByteBuffer anchorBytes;

  /** Set if no anchor is stored. Only the file system can then tell that something has written. */
  private final Storage.@Nullable Stamp stamp;

  /** The {@link Distance#generation} in which this was read. Until the next, it needs no look. */
  private volatile long generation = NO_GENERATION;

  /** The version in a place that this was read from, if it was. */
  private volatile Storage.@Nullable Stamp version;

  /** The newest commit's patches that are not applied, or null if nobody has looked yet. */
  volatile @Nullable Extents unapplied;

  FileHead(Superblock superblock, Anchor anchor, ByteBuffer anchorBytes) {
    this(superblock, anchor, anchorBytes, null);
  }

  private FileHead(
      Superblock superblock, Anchor anchor, ByteBuffer anchorBytes, @Nullable Unsettled unsettled) {
    this.superblock = superblock;
    this.unsettled = unsettled;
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
    this.unsettled = null;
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
    Distance distance = storage.distance();
    while (true) {
      long generation = distance == null ? NO_GENERATION : distance.generation();
      FileHead head = find(storage);
      head.version = distance == null ? null : storage.stamp();
      if (distance == null || distance.generation() == generation) {
        head.generation = generation;
        return head;
      }
    }
  }

  private static FileHead find(Storage storage) {
    for (int waits = 0; ; ) {
      Superblock superblock = readSuperblock(storage);
      boolean whole = superblock.hasValidChecksum();
      long end = whole ? superblock.end() : 0;
      if (whole && superblock.isLive()) {
        return foreign(superblock, storage.stamp());
      }
      if (whole && !expect(storage, superblock)) {
        continue;
      }
      ByteBuffer bytes = Buffers.read(storage, end, whole ? Anchor.BYTES : 0);
      Anchor anchor = Anchor.decode(bytes, end);
      if (anchor != null && (superblock.flags() == 0 || superblock.flags() == anchor.flags())) {
        FileHead head = stored(storage, superblock, anchor, bytes);
        // A proposal also looks broken once its writer has gone on.
        if (head.unsettled == null || head.unsettled.whole != null || head.isCurrent(storage)) {
          return head;
        }
        continue;
      }
      Storage.Stamp stamp = storage.stamp();
      boolean damaged = !Anchor.isWhole(bytes) && Anchor.resembles(bytes);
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
          Journal.warnOfDamage(storage, "the journal's anchor is damaged, so the history is lost");
        }
        return foreign(superblock, stamp);
      }
    }
  }

  /** Tells the storage of its end, and returns false if a writer has just shortened the file. */
  private static boolean expect(Storage storage, Superblock superblock) {
    try {
      storage.expect(superblock.end());
      return true;
    } catch (CorruptException e) {
      if (holds(storage, superblock)) {
        throw e;
      }
      return false;
    }
  }

  private static FileHead stored(
      Storage storage, Superblock superblock, Anchor anchor, ByteBuffer bytes) {
    BlockPointer start = anchor.proposalIn(bytes);
    if (start.isNone()) {
      return new FileHead(superblock, anchor, bytes);
    }
    Proposal whole = Proposal.find(storage, anchor, start);
    return new FileHead(
        superblock,
        whole == null ? anchor : whole.next(),
        bytes,
        new Unsettled(anchor, start, whole));
  }

  /** Returns the stored anchor, if this head's own is only proposed. */
  @Nullable Anchor superseded() {
    return unsettled == null || unsettled.whole == null ? null : unsettled.stored;
  }

  static FileHead foreign(Superblock superblock, Storage.Stamp stamp) {
    if (stamp.size() < superblock.end() && !superblock.isMarkedOpen()) {
      throw new CorruptException(
          "the file is truncated: it has "
              + stamp.size()
              + " of "
              + superblock.end()
              + " bytes"
              + (stamp.size() == superblock.bytes().remaining()
                  ? "; if it is the stub of a set of subfiles, open it in their local folder"
                  : ""));
    }
    return new FileHead(superblock, stamp);
  }

  /** Returns this head, or the one that has followed it. */
  FileHead refresh(Storage storage) {
    if (isCurrent(storage)) {
      return this;
    }
    FileHead next = isLive() ? readWhileClosing(storage) : read(storage);
    if (isRewrittenAs(next)) {
      throw new StaleException(
          "the file has been replaced, by another program or by a commit that is not done");
    }
    // The file system notes the time of a first anchor's write before the anchor shows.
    for (int waits = 0;
        stamp != null
            && generation == NO_GENERATION
            && !next.isStored()
            && !next.isLive()
            && waits < 4;
        waits++) {
      pause(waits);
      next = read(storage);
    }
    return next;
  }

  /**
   * Tells whether a place has another version under the same anchor. Nothing then says which bytes
   * differ, unless a writer has only been applying this head's patches.
   */
  private boolean isRewrittenAs(FileHead next) {
    Storage.Stamp before = version;
    Storage.Stamp now = next.version;
    Extents patches = unapplied;
    return before != null
        && now != null
        && !before.equals(now)
        && isStored()
        && anchorBytes.equals(next.anchorBytes)
        && (patches == null || patches.isEmpty());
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
    Distance distance = generation == NO_GENERATION ? null : storage.distance();
    if (distance != null) {
      return distance.generation() == generation;
    }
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
