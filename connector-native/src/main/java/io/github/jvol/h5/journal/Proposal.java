package io.github.jvol.h5.journal;

import io.github.jvol.error.CorruptException;
import io.github.jvol.h5.storage.Storage;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A commit that syncs once: the next anchor, and a checksum of all that was written for it. The old
 * anchor points to it during that sync. A power loss may keep any part of those writes, so the
 * commit counts just if the checksum holds.
 */
record Proposal(Anchor next, Extents written, int checksum) {
  /** A larger commit syncs twice, which then costs less than the checksum and every check of it. */
  private static final int MAX_BYTES = 256 << 10;

  private static final int MAX_RANGES = 256;
  private static final int RANGE_BYTES = 12;

  /** Returns the size of the proposal for some writes, or 0 if they are too large for one. */
  static int bytesFor(int ranges, long bytes) {
    return ranges <= MAX_RANGES && bytes <= MAX_BYTES ? size(ranges) : 0;
  }

  private static int size(int ranges) {
    return 8 + Anchor.BYTES + ranges * RANGE_BYTES;
  }

  static Proposal of(Extents.Source file, Anchor next, Extents written) {
    CRC32C crc = new CRC32C();
    written.forEach(
        (start, length, source) -> {
          ByteBuffer bytes = Buffers.allocate((int) length);
          file.read(start, bytes);
          crc.update(bytes.clear());
        });
    return new Proposal(next, written, (int) crc.getValue());
  }

  /** Returns the proposal that starts at a block, or null unless all of its commit is there. */
  static @Nullable Proposal find(Storage storage, Anchor base, BlockPointer start) {
    try {
      Buffers.checkRange(start.position(), size(0), base.position());
      ByteBuffer count = Buffers.read(storage, start.position(), Integer.BYTES);
      int ranges = count.limit() < Integer.BYTES ? -1 : count.getInt();
      Buffers.checkRange(0, ranges, MAX_RANGES);
      ByteBuffer in =
          new BlockPointer(start.position(), size(ranges), start.crc()).read(storage, base);
      int checksum = in.getInt(4);
      Anchor next =
          Anchor.decode(
              Buffers.allocate(Anchor.BYTES).put(0, in, 8, Anchor.BYTES), base.position());
      Extents written = new Extents();
      long total = 0;
      for (in.position(size(0)); in.hasRemaining(); ) {
        long position = in.getLong();
        int length = in.getInt();
        Buffers.checkRange(position, length, base.position());
        written.add(position, length);
        total += length;
      }
      Proposal found = next == null || total > MAX_BYTES ? null : of(storage::read, next, written);
      return found != null && found.checksum == checksum ? found : null;
    } catch (CorruptException e) {
      return null;
    }
  }

  ByteBuffer encode() {
    ByteBuffer out = Buffers.allocate(size(written.count()));
    out.putInt(written.count()).putInt(checksum).put(next.encode());
    written.forEach((start, length, source) -> out.putLong(start).putInt((int) length));
    return out.flip();
  }

  /** Writes the commit again: after a failed sync the system may show what it will never store. */
  void rewrite(Storage storage, BlockPointer start) {
    written.forEach(
        (at, length, source) -> storage.write(at, Buffers.read(storage, at, (int) length)));
    storage.write(start.position(), encode());
  }
}
