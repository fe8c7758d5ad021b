package io.github.jvol.subfiling;

import io.github.jvol.error.CorruptException;
import io.github.jvol.h5.storage.Storage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Shows whether subfiles are from one moment, and in their places. Between transactions each ends
 * in a seal, past the end of the HDF5 file, where no reader looks. Every writer cuts that tail off
 * before it changes anything, so a missing seal proves nothing, and two that differ prove a mix.
 * docs/subfiling.md gives the bytes.
 */
record Seals(Striping striping, List<? extends Storage> subfiles) {
  static final int BYTES = 32;

  /** "\x89JVSEAL\n". */
  private static final long MAGIC = 0x0a4c414553564a89L;

  /**
   * One subfile's seal.
   *
   * @param end the length of the stream, without seals
   * @param state stands for the commit
   */
  private record Seal(int subfile, long end, long state) {
    ByteBuffer encode() {
      ByteBuffer out = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
      out.putLong(MAGIC).putLong(end).putLong(state).putInt(subfile);
      CRC32C crc = new CRC32C();
      crc.update(out.array(), 0, out.position());
      return out.putInt((int) crc.getValue()).flip();
    }
  }

  /** Seals a stream of just that length. Empty subfiles, and one that has it all, need none. */
  void write(long end, long state) {
    for (int i = 0; i < subfiles.size(); i++) {
      long share = striping.lengthOf(i, end);
      if (share > 0 && share < end) {
        subfiles.get(i).write(share, new Seal(i, end, state).encode());
      }
    }
  }

  private @Nullable Seal read(int subfile) {
    long at = subfiles.get(subfile).stamp().size() - BYTES;
    if (at < 0) {
      return null;
    }
    ByteBuffer in = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
    subfiles.get(subfile).read(at, in);
    Seal seal = new Seal(in.getInt(24), in.getLong(8), in.getLong(16));
    return seal.encode().equals(in.flip()) && striping.lengthOf(seal.subfile, seal.end) == at
        ? seal
        : null;
  }

  private List<@Nullable Seal> readAll() {
    List<@Nullable Seal> seals = new ArrayList<>();
    for (int i = 0; subfiles.size() > 1 && i < subfiles.size(); i++) {
      seals.add(read(i));
    }
    return seals;
  }

  /** Returns the stream's length without the seals, if it has any. */
  OptionalLong end() {
    for (Seal seal : readAll()) {
      if (seal != null) {
        return OptionalLong.of(seal.end);
      }
    }
    return OptionalLong.empty();
  }

  /** Fails if the seals contradict one another, and no writer is just replacing them. */
  void check() {
    List<@Nullable Seal> seals = readAll();
    String fault = faultIn(seals);
    if (fault != null && seals.equals(readAll())) {
      throw new CorruptException(fault);
    }
  }

  private @Nullable String faultIn(List<@Nullable Seal> seals) {
    Seal first = null;
    for (int i = 0; i < seals.size(); i++) {
      Seal seal = seals.get(i);
      if (seal == null) {
        continue;
      }
      if (seal.subfile != i) {
        return "the subfile %s was written as number %d of its set: subfiles have been swapped"
            .formatted(subfiles.get(i), seal.subfile + 1);
      } else if (first == null) {
        first = seal;
      } else if (seal.end != first.end || seal.state != first.state) {
        return "the subfiles %s and %s are from different times or sets; restore all of the set's files from one backup"
            .formatted(subfiles.get(first.subfile), subfiles.get(i));
      }
    }
    return first == null ? null : cutSeal(seals, first);
  }

  /** Finds a subfile that ends inside its seal. A crash leaves one so only at a sector's end. */
  private @Nullable String cutSeal(List<@Nullable Seal> seals, Seal other) {
    for (int i = 0; i < seals.size(); i++) {
      if (seals.get(i) == null) {
        long share = striping.lengthOf(i, other.end);
        ByteBuffer rest = ByteBuffer.allocate(BYTES);
        subfiles.get(i).read(share, rest);
        int found = rest.position();
        if (found > 0
            && found < BYTES
            && (share + found) % Storage.SECTOR != 0
            && rest.flip().equals(new Seal(i, other.end, other.state).encode().limit(found))) {
          return "the subfile %s is cut short: it has %d of %d bytes, as one of %s"
              .formatted(subfiles.get(i), share + found, share + BYTES, striping);
        }
      }
    }
    return null;
  }
}
