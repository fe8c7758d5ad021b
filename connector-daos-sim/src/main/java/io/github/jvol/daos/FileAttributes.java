package io.github.jvol.daos;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import io.github.jvol.daos.store.Container;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.ByteReader;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Marks;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Function;

/** What a file keeps in its container's attributes, which have no versions. */
final class FileAttributes {
  /** The newest version of the layout. Version 2 adds notes and marks. */
  static final int FORMAT = 2;

  private static final String ORIGIN = "jvol.origin";
  private static final String RETAIN = "jvol.retain";
  private static final int ORIGIN_BYTES = 28;
  private static final int SHORT_RETAIN_BYTES = 8;

  /** The version of the layout, and epoch 0. */
  record Origin(int format, Epoch epoch) {
    static Origin read(Container container) {
      byte[] attribute = container.attribute(ORIGIN);
      ByteBuffer in = ByteBuffer.wrap(attribute == null ? new byte[0] : attribute);
      int format = in.remaining() < 4 ? 0 : in.getInt();
      if (format > FORMAT) {
        throw new UnsupportedException(
            "the file has version "
                + format
                + " of the daos-sim layout, and this release reads version "
                + FORMAT);
      } else if (in.capacity() != ORIGIN_BYTES) {
        throw new CorruptException("the container is not a jvol file");
      }
      return new Origin(
          format,
          new Epoch(new UUID(in.getLong(), in.getLong()), 0, Instant.ofEpochMilli(in.getLong())));
    }

    void write(Container writer) {
      writer.setAttribute(
          ORIGIN,
          ByteBuffer.allocate(ORIGIN_BYTES)
              .putInt(format)
              .putLong(epoch.history().getMostSignificantBits())
              .putLong(epoch.history().getLeastSignificantBits())
              .putLong(epoch.time().toEpochMilli())
              .array());
    }
  }

  /**
   * What decides which epochs are kept. It is one attribute, which a reader of version 1 looks at
   * before each step, unlike the version. Its longer form stops one that had the file open before
   * the upgrade, which would prune past tags and overlook the edits of chunks.
   *
   * @param marks without the standing properties, which are a record of each epoch
   */
  record Keeping(long epochs, Marks marks) {
    static Keeping read(Container container) {
      byte[] attribute = container.attribute(RETAIN);
      if (attribute == null) {
        return new Keeping(0, Marks.NONE);
      }
      ByteBuffer in = ByteBuffer.wrap(attribute).order(ByteOrder.LITTLE_ENDIAN);
      int end = attribute.length - 4;
      if (attribute.length == SHORT_RETAIN_BYTES) {
        return new Keeping(in.getLong(), Marks.NONE);
      } else if (end <= 8 || in.getInt(end) != checksum(attribute, end)) {
        throw new CorruptException("the container's " + RETAIN + " is malformed");
      }
      return new Keeping(in.getLong(), decode(in.limit(end), RETAIN, Marks::read));
    }

    void write(Container writer) {
      if (!marks.equals(Marks.NONE)) {
        upgrade(writer);
      }
      byte[] bytes = DaosFile.bytesOf(epochs);
      if (Origin.read(writer).format() >= 2) {
        bytes = Bytes.concat(bytes, marks.write(new ByteWriter()).toBytes(), new byte[4]);
        int end = bytes.length - 4;
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(end, checksum(bytes, end));
      }
      writer.setAttribute(RETAIN, bytes);
    }
  }

  private FileAttributes() {}

  private static int checksum(byte[] bytes, int length) {
    return Hashing.crc32c().hashBytes(bytes, 0, length).asInt();
  }

  /** Moves a file to the version that has notes and marks, in one step, before it gets any. */
  static void upgrade(Container writer) {
    Origin origin = Origin.read(writer);
    if (origin.format() < 2) {
      try {
        new Origin(2, origin.epoch()).write(writer);
      } catch (UnknownOutcomeException e) {
        throw new StorageException("cannot move to version 2 of the layout: " + e.reason(), e);
      }
    }
  }

  /** Stops the open handles of version 1, before a file of version 2 gets what they would miss. */
  static void stopOldHandles(Container writer) {
    byte[] attribute = writer.attribute(RETAIN);
    if (attribute == null || attribute.length == SHORT_RETAIN_BYTES) {
      try {
        Keeping.read(writer).write(writer);
      } catch (UnknownOutcomeException e) {
        throw new StorageException("cannot store " + RETAIN + ": " + e.reason(), e);
      }
    }
  }

  static <T> T decode(ByteBuffer bytes, String what, Function<ByteReader, T> reader) {
    try {
      return reader.apply(new ByteReader(bytes));
    } catch (InvalidException e) {
      throw new CorruptException("the container's " + what + " is malformed: " + e.reason(), e);
    }
  }
}
