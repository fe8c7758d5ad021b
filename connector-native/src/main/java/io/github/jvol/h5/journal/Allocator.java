package io.github.jvol.h5.journal;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.superblock.Superblock;

/**
 * Hands out the space of one {@link JournalUpdate}: free ranges first, and otherwise what lies
 * after the anchor. It knows which bytes are fresh, that is, used by no kept epoch. It is
 * thread-safe.
 */
final class Allocator {
  private static final long MAX_SLACK = 1 << 20;
  private static final int MAX_SKIPPED_PAGES = 3;

  private final Storage storage;
  private final FreeSpace free;
  private final Superblock superblock;
  private final Anchor base;
  private long limit;

  /** What was taken from the free space. Everything after the anchor is fresh as well. */
  private final Extents reused = new Extents();

  private long frontier;

  Allocator(Storage storage, FreeSpace free, FileHead head) {
    this.storage = storage;
    this.free = free;
    this.superblock = head.superblock;
    this.base = head.anchor;
    this.limit = Math.min(superblock.maxEnd(), Anchor.MAX_POSITION);
    this.frontier = base.end();
  }

  /** Returns the position after all that has been handed out. */
  synchronized long frontier() {
    return frontier;
  }

  synchronized long allocate(long bytes) {
    long position = reuse(bytes);
    return position >= 0 ? position : grow(bytes);
  }

  /** Takes a free range, or returns -1. */
  synchronized long reuse(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("cannot allocate " + bytes + " bytes");
    }
    long position = bytes == 0 ? -1 : free.take(bytes);
    if (position >= 0) {
      reused.add(position, bytes);
    }
    return position;
  }

  /** Takes space that the file has never had. */
  synchronized long grow(long bytes) {
    if (bytes > limit - frontier) {
      throw tooLarge();
    }
    frontier += bytes;
    return frontier - bytes;
  }

  synchronized long allocateInPage(long bytes) {
    if (bytes <= 0 || bytes > Storage.PAGE) {
      return allocate(bytes);
    }
    long position = free.takeAligned(bytes, start -> inPage(start, bytes));
    if (position >= 0) {
      reused.add(position, bytes);
      return position;
    }
    long skipped = inPage(frontier, bytes) - frontier;
    position = grow(skipped + bytes);
    free.give(position, skipped);
    return position + skipped;
  }

  boolean isInOnePage(long position, long bytes) {
    return bytes <= storage.pageEnd(position) - position;
  }

  /**
   * Returns the first position from one on at which some bytes lie within one page. Stripes can
   * make every page too small, and then any position is as good.
   */
  private long inPage(long position, long bytes) {
    long at = position;
    for (int skipped = 0; skipped <= MAX_SKIPPED_PAGES; skipped++) {
      if (isInOnePage(at, bytes)) {
        return at;
      }
      at = storage.pageEnd(at);
    }
    return position;
  }

  synchronized long fit(long least, long most) {
    return Math.min(most, free.smallestOf(least));
  }

  /** Takes back fresh space, which can be used again at once. */
  synchronized void giveBack(long position, long bytes) {
    reused.remove(position, bytes);
    free.give(position, bytes);
  }

  /** Returns all the space that has been handed out, and not given back. */
  synchronized Extents taken() {
    Extents taken = new Extents();
    taken.addAll(reused);
    if (frontier > base.end()) {
      taken.add(base.end(), frontier - base.end());
      free.forEachFrom(base.end(), (start, length, source) -> taken.remove(start, length));
    }
    return taken;
  }

  /** Gives up all from a free range on, and lets the file end within that range. */
  synchronized void cutAt(long start, long length) {
    free.takeFrom(start);
    frontier = start;
    limit = start + length - Anchor.BYTES;
  }

  synchronized boolean isFresh(long position) {
    return position >= base.end() || reused.intersects(position, 1);
  }

  /** Returns where the run of fresh bytes, or of other ones, that holds a position ends. */
  synchronized long runEnd(long position) {
    return position >= base.end() ? Long.MAX_VALUE : Math.min(base.end(), reused.runEnd(position));
  }

  /** Refuses space that the format layer takes for its own while it is not. */
  synchronized void checkInUse(long position, long bytes) {
    if (position + bytes > base.position()
        || superblock.overlaps(position, bytes)
        || free.intersects(position, bytes)) {
      throw new CorruptException(
          "a structure claims the " + bytes + " bytes at " + position + ", which hold no object");
    }
  }

  /**
   * Returns a place within one sector for an anchor that must move. If the file grows in small
   * steps it leaves room before it, so that most of them need not move it again.
   */
  synchronized long nextAnchorPosition() {
    long slack = Math.min(MAX_SLACK, frontier / 32);
    long step = frontier - base.end();
    boolean smallStep = step >= 0 && step < frontier / 16 && frontier + 2 * slack < limit;
    long position = frontier + (smallStep ? slack : 0);
    for (int tries = 0; !Anchor.isAtomicAt(position, storage); tries++) {
      if (tries == Storage.SECTOR) {
        throw new UnsupportedException(
            "the storage cannot write " + Anchor.BYTES + " bytes in one piece, as a commit must");
      }
      position = storage.sectorEnd(position);
    }
    if (position > limit) {
      throw tooLarge();
    }
    return position;
  }

  private UnsupportedException tooLarge() {
    return new UnsupportedException(
        "the file has "
            + superblock.sizes().offsets()
            + "-byte addresses, and cannot grow past "
            + limit
            + " bytes");
  }
}
