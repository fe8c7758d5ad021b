package io.github.jvol.h5;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.Image;
import io.github.jvol.h5.journal.Journal;
import io.github.jvol.h5.storage.Storage;
import io.github.jvol.h5.superblock.EmptyFile;
import io.github.jvol.h5.superblock.Superblock;
import io.github.jvol.h5.superblock.SuperblockExtension;
import io.github.jvol.spi.Filters;
import java.nio.ByteBuffer;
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
    SuperblockExtension.Driver driver = new SuperblockExtension(space, superblock).driver();
    if (driver == null) {
      return Optional.empty();
    }
    Cursor content = driver.content().get();
    return Optional.of(new DriverInfo(driver.name(), content.buffer(content.size())));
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
    byte[] bytes = new byte[content.remaining()];
    content.duplicate().get(bytes);
    return EmptyFile.withDriver(name, bytes);
  }
}
