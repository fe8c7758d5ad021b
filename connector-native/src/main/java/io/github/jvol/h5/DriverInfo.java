package io.github.jvol.h5;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.Checksum;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.format.Superblock;
import io.github.jvol.h5.header.ObjectHeader;
import io.github.jvol.h5.journal.Image;
import io.github.jvol.h5.journal.Journal;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.message.MessageType;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.write.EmptyFile;
import io.github.jvol.spi.Filters;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/**
 * What a file driver records with the superblock (specification II.B and IV.A.2.u), and the other
 * looks at the superblock that storage of another kind needs.
 *
 * @param name eight ASCII characters
 */
public record DriverInfo(String name, ByteBuffer content) {
  /** Reads the information, if the file has any. */
  public static Optional<DriverInfo> read(Storage storage) {
    try {
      return parse(imageOf(storage));
    } catch (CorruptException e) {
      checkWhole(storage); // It waits out a writer, and knows better what is wrong.
      return parse(imageOf(storage));
    }
  }

  private static Optional<DriverInfo> parse(Image image) {
    Superblock superblock = Superblock.read(image);
    AddressSpace space = AddressSpace.direct(image, superblock, Filters.of(List::of));
    if (superblock.driverInfo() != Sizes.UNDEFINED) {
      String what = "driver information block";
      Cursor in = space.read(what, superblock.driverInfo(), 16).skip(4);
      long size = in.u32();
      return Optional.of(of(in.bytes(8), space.read(what, superblock.driverInfo() + 16, size)));
    }
    if (superblock.extension() == Sizes.UNDEFINED) {
      return Optional.empty();
    }
    return Optional.ofNullable(
            ObjectHeader.read(space, superblock.extension()).find(MessageType.DRIVER_INFO))
        .map(message -> message.body().skip(1))
        .map(in -> of(in.bytes(8), in.slice(in.u16())));
  }

  private static DriverInfo of(byte[] name, Cursor content) {
    return new DriverInfo(
        new String(name, StandardCharsets.US_ASCII), content.buffer(content.size()));
  }

  /** Fails unless the storage holds an HDF5 file up to its end-of-file address. */
  public static void checkWhole(Storage storage) {
    Journal.check(storage);
  }

  /** Tells whether the storage has a superblock, but not all the bytes that it speaks of. */
  public static boolean isStart(Storage storage) {
    try {
      // In this order, since a writer makes a file longer before its superblock says so.
      return Superblock.read(imageOf(storage)).end() > storage.stamp().size();
    } catch (CorruptException | UnsupportedException e) {
      return false;
    }
  }

  private static Image imageOf(Storage storage) {
    long size = storage.stamp().size();
    return new Image() {
      @Override
      public long size() {
        return size;
      }

      @Override
      public void read(long position, ByteBuffer into) {
        storage.read(position, into);
        if (into.hasRemaining()) {
          throw new CorruptException("the file is truncated at " + position);
        }
      }
    };
  }

  /** Returns an empty file with this information in a superblock extension. */
  byte[] emptyFile() {
    byte[] plain = EmptyFile.bytes();
    int message = 11 + content.remaining();
    ByteBuffer out =
        ByteBuffer.allocate(plain.length + 16 + message).order(ByteOrder.LITTLE_ENDIAN).put(plain);
    out.put("OHDR".getBytes(StandardCharsets.US_ASCII)).put((byte) 2);
    out.put((byte) 1).putShort((short) (4 + message)); // The flags give the size two bytes.
    out.put((byte) MessageType.DRIVER_INFO)
        .putShort((short) message)
        .put((byte) HeaderMessage.NEVER_SHARE);
    out.put((byte) 0).put(name.getBytes(StandardCharsets.US_ASCII));
    out.putShort((short) content.remaining()).put(content.duplicate());
    out.putInt(Checksum.of(out.array(), plain.length, out.position() - plain.length));
    // These are the extension's address, the end of the file and the checksum of superblock 2.
    out.putLong(20, plain.length).putLong(28, out.capacity());
    return out.putInt(44, Checksum.of(out.array(), 0, 44)).array();
  }
}
