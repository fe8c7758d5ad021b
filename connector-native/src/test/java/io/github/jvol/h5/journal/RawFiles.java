package io.github.jvol.h5.journal;

import static org.junit.jupiter.api.Assertions.assertFalse;

import io.github.jvol.h5.format.Checksum;
import io.github.jvol.h5.format.Image;
import io.github.jvol.model.Epoch;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Files with a true superblock and arbitrary content, which is all that the journal needs. */
final class RawFiles {
  private RawFiles() {}

  /** Returns a file whose content after the superblock is zeros. */
  static byte[] file(int version, int offsetSize, int userBlock, int size, int flags) {
    ByteBuffer out = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN).position(userBlock);
    out.put(new byte[] {(byte) 0x89, 'H', 'D', 'F', '\r', '\n', 0x1a, '\n', (byte) version});
    if (version < 2) {
      out.putInt(0).put((byte) offsetSize).put((byte) 8).put((byte) 0).putInt(0x100004);
      out.putInt(flags).position(out.position() + 4 * version);
    } else {
      out.put((byte) offsetSize).put((byte) 8).put((byte) flags);
    }
    for (long address : new long[] {userBlock, -1, size, -1}) {
      for (int i = 0; i < offsetSize; i++) {
        out.put((byte) (address >> (8 * Math.min(i, 7)) >> (i > 7 ? 8 : 0)));
      }
    }
    if (version >= 2) {
      out.putInt(Checksum.of(out.array(), userBlock, out.position() - userBlock));
    }
    return out.array();
  }

  static byte[] file(int size) {
    return file(2, 8, 0, size, 0);
  }

  static byte[] read(Image image, long position, int length) {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    image.read(position, bytes);
    assertFalse(bytes.hasRemaining());
    return bytes.array();
  }

  static byte[] filled(int length, int value) {
    byte[] bytes = new byte[length];
    Arrays.fill(bytes, (byte) value);
    return bytes;
  }

  /** Commits one write. */
  static EpochImage overwrite(Journal journal, long position, byte[] bytes) {
    try (LockedDraft draft = journal.begin()) {
      draft.write(position, ByteBuffer.wrap(bytes));
      return draft.commit();
    }
  }

  static List<Long> numbers(Journal journal) {
    return journal.epochs().stream().map(Epoch::number).toList();
  }
}
