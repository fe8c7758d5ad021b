package io.github.jvol.h5.journal;

import java.nio.ByteBuffer;

/**
 * What users have said of a history. An anchor of version 2 points to it.
 *
 * @param retention how many epochs to keep, or 0 for all
 * @param marks the block with the tags and the like
 * @param note the block with the newest epoch's note
 */
record Labels(long retention, BlockPointer marks, BlockPointer note) {
  static final int BYTES = 8 + 2 * BlockPointer.BYTES;
  static final Labels NONE = new Labels(0, BlockPointer.NONE, BlockPointer.NONE);

  static Labels decode(ByteBuffer in) {
    return new Labels(Math.max(0, in.getLong()), BlockPointer.decode(in), BlockPointer.decode(in));
  }

  ByteBuffer encode() {
    ByteBuffer out = Buffers.allocate(BYTES).putLong(retention);
    marks.encode(out);
    note.encode(out);
    return out.flip();
  }

  boolean fitsFirstVersion() {
    return marks.isNone() && note.isNone();
  }

  boolean isEmpty() {
    return retention == 0 && fitsFirstVersion();
  }
}
