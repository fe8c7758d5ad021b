package io.github.jvol.connectors.chunk;

import io.github.jvol.model.EncodedChunk;
import java.util.List;

/**
 * A {@link ChunkStore}'s way to keep a small change to a stored chunk for less than a copy of it.
 * It may change a lightly filtered form in place, or keep edits beside the chunk. The engine uses
 * it only where every filter is {@linkplain io.github.jvol.model.FilterSpec#isLossless lossless}.
 */
public interface Amendments {
  /** A change to at most a quarter of a chunk's elements. It is valid during the call. */
  interface Change {
    /** Returns the size of the elements that were written, without the values of their slots. */
    long bytes();

    /** Tells whether the chunk has become full, and so is unlikely to change again. */
    boolean completes();

    /** Returns the whole changed chunk, without the filters whose bits are set. */
    EncodedChunk encode(int skippedFilters);

    /** Returns only what was written, as an entry for {@link Amendments#edits}. */
    byte[] edit();
  }

  /**
   * Tells whether so many edits should be kept beside a chunk. They stay under a quarter of its
   * size, and merging them costs each at most 256 bytes or four times its own.
   */
  static boolean hasRoom(long storedBytes, long edits, long editBytes) {
    return Math.max(256 * edits, 4 * editBytes) <= storedBytes;
  }

  /** Keeps a change, or returns false to get the whole chunk by {@link ChunkStore#write}. */
  boolean amend(long[] chunk, Change change);

  /** Tells whether a chunk should be written whole when its dataset grows past it. */
  boolean isAmended(long[] chunk);

  /**
   * Returns the edits to lay over what {@link ChunkStore#read} gives, the oldest first. Writing or
   * removing a chunk drops them.
   */
  default List<byte[]> edits(long[] chunk) {
    return List.of();
  }
}
