package io.github.jvol.space;

/** The part of a region that falls into one chunk. It is never empty, and it is immutable. */
public interface Piece {
  /** Returns the chunk's position in the grid of chunks: its first element over the chunk shape. */
  long[] chunk();

  /** Returns the number of selected elements in the chunk. */
  long count();

  /** Tells whether every element of the chunk that lies inside the extent is selected. */
  boolean isWhole();

  /**
   * Tells whether every element of a chunk of that many is selected, so that none lies beyond the
   * extent. The count does not show that, since a point may be listed twice.
   */
  default boolean fills(long chunkElements) {
    return count() >= chunkElements && isWhole();
  }

  /**
   * Visits the runs in the selection's order. Their indexes count within the whole region, and
   * their offsets within a chunk of full size.
   */
  void forEachRun(RunVisitor visitor);
}
