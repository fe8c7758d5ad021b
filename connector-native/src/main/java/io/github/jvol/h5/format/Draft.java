package io.github.jvol.h5.format;

import java.nio.ByteBuffer;

/**
 * The bytes of the next epoch, while a transaction makes them. It reads its own writes. Threads may
 * allocate and free at once, and read and write different bytes at once.
 */
public interface Draft extends Image {
  /** Returns the position of space that no kept epoch uses. Its content is undefined. */
  long allocate(long bytes);

  /** Does the same for a block that is about to be written whole. */
  default long allocateToFill(long bytes) {
    return allocate(bytes);
  }

  /**
   * Allocates space for a structure that later commits will patch. If it fits in a page of the
   * storage it lies in one, so that a kill cannot leave half a patch for other libraries to find.
   */
  long allocatePatchable(long bytes);

  /** Tells whether a kill cannot tear a patch to some bytes. */
  boolean isInOnePage(long position, long bytes);

  /** Allocates space that reads as zeros. Where the file grows, that costs no write. */
  long allocateZeroed(long bytes);

  /**
   * Gives up space that the next epoch does not use, whoever allocated it. Space from an earlier
   * epoch stays as it is until that epoch is pruned.
   */
  void free(long position, long bytes);

  /**
   * Gives up space that this draft allocated, and that a patch points to until a later one takes
   * that back. It keeps its content until the epoch before this one is pruned.
   */
  void retire(long position, long bytes);

  /** Hears that a new object's header starts at a position, so that a restore can end it. */
  void noteObject(long position);

  /**
   * Gives up space that this draft allocated, and that only its own patches point to, until a later
   * one takes that back. It keeps its content until they have been applied, and is then free.
   */
  void freeAfterPatches(long position, long bytes);

  /**
   * Returns what the commit of the epoch before gave to {@link #leaveHint}, or 0. It may be lost.
   */
  long hint();

  /** Leaves a number for the next draft, whichever handle begins it. It is no part of the epoch. */
  void leaveHint(long value);

  /**
   * Returns the size between two limits to {@link #allocate}, for a structure that can take any of
   * them: that of a free range, if there is one, and otherwise the larger limit.
   */
  long fit(long least, long most);

  /**
   * Writes the buffer's remaining bytes, which the caller may then reuse. Space that this draft
   * allocated is written directly. A write to any other space is held back as a <em>patch</em> and
   * applied after the commit point, in the order of the calls: each must leave valid HDF5 behind.
   */
  void write(long position, ByteBuffer from);

  /**
   * Lets other handles and processes write straight to fresh space from now on, and read what this
   * draft has written there so far. Call it again to show them later writes. They must be done, and
   * have synced if they run on another machine, before the commit.
   */
  void share();

  /** Tells whether this draft allocated the byte, so that writing it needs no patch. */
  boolean isFresh(long position);

  /** Tells whether a patch is held back for any of these bytes, so that storage lacks it. */
  boolean isPatched(long position, long bytes);
}
