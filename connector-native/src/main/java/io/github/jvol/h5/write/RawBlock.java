package io.github.jvol.h5.write;

import io.github.jvol.connectors.chunk.ByteRange;
import io.github.jvol.h5.format.DraftSpace;
import io.github.jvol.model.Elements;
import java.nio.ByteBuffer;

/** Raw bytes at an address: a contiguous dataset, or a chunk without filters. */
record RawBlock(DraftSpace space, long address) implements ByteRange {
  private static final int ALWAYS_PATCHED = 4096;

  /**
   * Tells whether so many bytes of patches cost more than a copy of the block. A patched byte is
   * written three times: as it was, as it will be, and in its place.
   */
  static boolean isWorthMoving(long patchedBytes, long size) {
    return patchedBytes > ALWAYS_PATCHED && patchedBytes > size / 3;
  }

  /** Tells whether a fill value is all zero bytes. */
  static boolean isZero(Elements fill) {
    return fill.bytes().equals(ByteBuffer.allocate(fill.type().size()));
  }

  @Override
  public void read(long position, ByteBuffer into) {
    space.readRaw(address + position, into);
  }

  @Override
  public void write(long position, ByteBuffer from) {
    space.write(address + position, from);
  }

  @Override
  public int writeGap() {
    return space.isFresh(address) ? 4096 : 256;
  }
}
