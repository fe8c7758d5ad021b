package io.github.jvol.h5.fractalheap;

import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Sizes;

/**
 * How a fractal heap's offsets divide into blocks: rows of equal width, whose blocks double in size
 * from the third row on. Those above a limit are indirect, and divide in the same way. Each number
 * here is a logarithm to base 2.
 */
record DoublingTable(int widthBits, int startBits, int directBits, int offsetBits) {
  /** Reads the table's part of the heap's header, up to the address of the root. */
  static DoublingTable read(Cursor in) {
    DoublingTable table =
        new DoublingTable(
            log2(in, in.u16()), log2(in, in.length()), log2(in, in.length()), in.u16());
    in.skip(2);
    return table;
  }

  private static int log2(Cursor in, long value) {
    if (Long.bitCount(value) != 1) {
      throw in.corrupt("has a size of " + value + " where a power of two belongs");
    }
    return Sizes.log2(value);
  }

  int offsetBytes() {
    return (offsetBits + 7) / 8;
  }

  int firstRowBits() {
    return widthBits + startBits;
  }

  int directRows() {
    return directBits - startBits + 2;
  }

  /** Returns the size of each block in a row. */
  long rowSize(int row) {
    return 1L << (startBits + Math.max(0, row - 1));
  }

  long rowOffset(int row) {
    return row == 0 ? 0 : rowSize(row) << widthBits;
  }

  /** Returns the row of an offset within an indirect block. */
  int rowOf(long offset) {
    return 64 - Long.numberOfLeadingZeros(offset >> firstRowBits());
  }

  /** Returns the rows of the blocks in a row: 0 for direct ones. */
  int rowsIn(int row) {
    return row < directRows() ? 0 : rowOf(rowSize(row));
  }

  /** Returns which of an indirect block's entries has an offset within that block. */
  int entryOf(long offset) {
    int row = rowOf(offset);
    return (row << widthBits) + (int) ((offset - rowOffset(row)) >> Sizes.log2(rowSize(row)));
  }

  /** Returns where an entry's block starts within its parent. */
  long offsetOf(int entry) {
    int row = entry >> widthBits;
    return rowOffset(row) + (entry - (row << widthBits)) * rowSize(row);
  }
}
