package io.github.jvol.tools.concat;

import io.github.jvol.error.InvalidException;

/** Where each input's rows lie among all the rows that a run adds to a table. */
final class Offsets {
  /** The row after each file's last; empty if no file has any. */
  private final long[] ends;

  /** Takes over the number of rows in each file. */
  Offsets(long[] counts) {
    ends = counts;
    for (int file = 1; file < ends.length; file++) {
      if (ends[file] > Long.MAX_VALUE - ends[file - 1]) {
        throw new InvalidException("the inputs have 2^63 rows or more in one group");
      }
      ends[file] += ends[file - 1];
    }
  }

  long total() {
    return ends.length == 0 ? 0 : ends[ends.length - 1];
  }

  Rows of(int file) {
    if (ends.length == 0) {
      return new Rows(0, 0);
    }
    long first = file == 0 ? 0 : ends[file - 1];
    return new Rows(first, ends[file] - first);
  }

  /** Returns the file that has a row. */
  int fileOf(long row) {
    int low = 0;
    int high = ends.length - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (ends[middle] > row) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
