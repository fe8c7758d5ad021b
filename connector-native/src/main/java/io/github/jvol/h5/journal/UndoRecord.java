package io.github.jvol.h5.journal;

import io.github.jvol.error.CorruptException;
import io.github.jvol.h5.storage.Storage;
import java.nio.ByteBuffer;

/**
 * What leads back to an epoch from the one after it.
 *
 * @param previous the record of the epoch before
 * @param freed space that this epoch was the last to use
 * @param oldBytes what the next epoch's patches covered
 * @param trailer what an older release did not record
 */
record UndoRecord(
    long epoch,
    long time,
    BlockPointer previous,
    Extents freed,
    Patches oldBytes,
    Trailer trailer) {
  private static final int FIXED_BYTES = 16 + BlockPointer.BYTES;

  /**
   * Reads an epoch's record.
   *
   * @throws CorruptException if it is damaged, or has been pruned
   */
  static UndoRecord read(Storage storage, Anchor anchor, BlockPointer block, long epoch) {
    ByteBuffer in = block.read(storage, anchor);
    if (in.remaining() < FIXED_BYTES || in.getLong() != epoch) {
      throw new CorruptException(
          "the journal's block at " + block.position() + " is not the record of epoch " + epoch);
    }
    long time = in.getLong();
    BlockPointer previous = BlockPointer.decode(in);
    Extents freed = new Extents();
    for (int i = Buffers.count(in, 16); i > 0; i--) {
      long start = in.getLong();
      long length = in.getLong();
      Buffers.checkRange(start, length, anchor.position());
      freed.add(start, length);
    }
    Patches oldBytes = Patches.decode(storage, anchor, block, in);
    return new UndoRecord(epoch, time, previous, freed, oldBytes, new Trailer(oldBytes.rest()));
  }

  ByteBuffer encode(boolean packed) {
    ByteBuffer out =
        Buffers.allocate(
            FIXED_BYTES
                + 4
                + 16 * freed.count()
                + oldBytes.encodedBytes()
                + trailer.bytes().limit());
    previous.encode(out.putLong(epoch).putLong(time));
    out.putInt(freed.count());
    freed.forEach((start, length, source) -> out.putLong(start).putLong(length));
    return oldBytes.encode(out, packed).put(trailer.bytes().duplicate()).flip();
  }
}
