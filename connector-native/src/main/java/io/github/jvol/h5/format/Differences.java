package io.github.jvol.h5.format;

import java.nio.ByteBuffer;

/** Finds where two versions of some bytes differ. */
public final class Differences {
  /** So many equal bytes cost more than a range of its own. */
  private static final int GAP = 24;

  /** Receives one run. */
  public interface Visitor {
    void run(int offset, int length);
  }

  private Differences() {}

  /** Returns the size of all the runs that {@link #forEach} visits. */
  public static int bytes(ByteBuffer before, ByteBuffer after) {
    int[] sum = {0};
    forEach(before, after, (offset, length) -> sum[0] += length);
    return sum[0];
  }

  /**
   * Visits runs, in order, that together hold every byte that differs. Each starts and ends with
   * one. The buffers have position 0 and the same limit.
   */
  public static void forEach(ByteBuffer before, ByteBuffer after, Visitor visitor) {
    int size = after.limit();
    for (int at = 0; at < size; ) {
      int equal = before.slice(at, size - at).mismatch(after.slice(at, size - at));
      if (equal < 0) {
        return;
      }
      int first = at + equal;
      int last = first;
      // Looking back from the far end of the gap skips through bytes that mostly differ.
      for (at = Math.min(size - 1, last + GAP); at > last; ) {
        if (before.get(at) == after.get(at)) {
          at--;
        } else {
          last = at;
          at = Math.min(size - 1, last + GAP);
        }
      }
      visitor.run(first, ++at - first);
    }
  }
}
