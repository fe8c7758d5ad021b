package io.github.jvol.h5.journal;

import io.github.jvol.error.CorruptException;
import io.github.jvol.h5.storage.Storage;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A pointer to bytes of the journal. It holds their checksum, so it cannot find stale ones. */
record BlockPointer(long position, int length, int crc) {
  static final int BYTES = 16;
  static final BlockPointer NONE = new BlockPointer(0, 0, 0);

  static BlockPointer decode(ByteBuffer from) {
    return new BlockPointer(from.getLong(), from.getInt(), from.getInt());
  }

  void encode(ByteBuffer to) {
    to.putLong(position).putInt(length).putInt(crc);
  }

  boolean isNone() {
    return length == 0;
  }

  /**
   * Reads the bytes, which lie before the anchor unless that is of epoch 0.
   *
   * @throws CorruptException if they are damaged, or their space has been reused
   */
  ByteBuffer read(Storage storage, Anchor anchor) {
    Buffers.checkRange(position, length, anchor.epoch() == 0 ? anchor.end() : anchor.position());
    ByteBuffer bytes = Buffers.read(storage, position, length);
    if (bytes.limit() < length || Buffers.crc(bytes) != crc) {
      throw new CorruptException("the journal's block at " + position + " fails its checksum");
    }
    return bytes;
  }

  // Spelled out since the generated ones cost tens of milliseconds on their first call.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BlockPointer that
        && position == that.position
        && length == that.length
        && crc == that.crc;
  }

  @Override
  public int hashCode() {
    return crc;
  }
}
