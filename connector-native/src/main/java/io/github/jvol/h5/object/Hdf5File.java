package io.github.jvol.h5.object;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.DraftSpace;
import io.github.jvol.h5.format.Sizes;
import io.github.jvol.h5.format.Superblock;
import io.github.jvol.h5.header.ObjectHeader;
import io.github.jvol.h5.journal.Image;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.message.MessageType;
import io.github.jvol.h5.message.SharedMessage;
import io.github.jvol.h5.sharedmessage.SharedMessageTable;
import io.github.jvol.spi.Filters;
import org.jspecify.annotations.Nullable;

/**
 * What all objects of a file share: its bytes, and what its superblock and the superblock's
 * extension (specification II.C) say. It is thread-safe.
 */
public final class Hdf5File {
  private static final int MAX_SHARING_DEPTH = 8;

  private final AddressSpace space;
  private final @Nullable ObjectHeader extension;

  private Hdf5File(AddressSpace space, @Nullable ObjectHeader extension) {
    this.space = space;
    this.extension = extension;
  }

  /**
   * Opens a committed image, so that what is read can be kept.
   *
   * @throws CorruptException if it is not HDF5, or is shorter than its superblock says
   */
  public static Hdf5File open(Image image, Filters filters) {
    Superblock superblock = Superblock.read(image);
    AddressSpace space = AddressSpace.cached(image, superblock, filters);
    refuseDriver(space, superblock.driverInfo());
    if (image.size() < superblock.end() && !superblock.isLive()) {
      throw new CorruptException(
          "the file is cut short: it has "
              + image.size()
              + " bytes, and its superblock says "
              + superblock.end());
    }
    if (superblock.extension() == Sizes.UNDEFINED) {
      return new Hdf5File(space, null);
    }
    ObjectHeader extension = ObjectHeader.read(space, superblock.extension());
    HeaderMessage driver = extension.find(MessageType.DRIVER_INFO);
    if (driver != null) {
      refuseDriver(driver.body().skip(1));
    }
    HeaderMessage cache = extension.find(MessageType.CACHE_IMAGE);
    if (cache != null) {
      space = AddressSpace.cached(CacheImage.over(image, space, cache.body()), superblock, filters);
    }
    return new Hdf5File(space, extension);
  }

  private static void refuseDriver(AddressSpace space, long block) {
    if (block != Sizes.UNDEFINED && block <= space.limit() - 16) {
      refuseDriver(space.read("driver information block", block, 16).skip(8));
    }
  }

  /** Two drivers spread the addresses over several files (specification II.B). */
  private static void refuseDriver(Cursor name) {
    if (name.accept("NCSAfami")) {
      throw oneOfSeveral("family", "%d in place of the member's number");
    }
    if (name.accept("NCSAmult")) {
      throw oneOfSeveral("multi", "its ending, such as -m.h5, left out");
    }
  }

  private static UnsupportedException oneOfSeveral(String driver, String naming) {
    return new UnsupportedException(
        "the file is one of several written by HDF5's %s driver; 'h5repack NAME NEW' joins them, given its name with %s"
            .formatted(driver, naming));
  }

  /** Returns the same file as a transaction has it. Nothing that is read is kept. */
  public Hdf5File over(DraftSpace draft) {
    return new Hdf5File(draft, extension);
  }

  /** Returns a cursor at the name of the file driver that left information here, or null. */
  public @Nullable Cursor driverName() {
    long block = space.superblock().driverInfo();
    if (block != Sizes.UNDEFINED) {
      return space.read("driver information block", block, 16).skip(8);
    }
    HeaderMessage message = inExtension(MessageType.DRIVER_INFO);
    return message == null ? null : message.body().skip(1);
  }

  /** Returns the file's bytes. */
  public AddressSpace space() {
    return space;
  }

  /** Returns the superblock extension, or null. */
  public @Nullable ObjectHeader extension() {
    return extension;
  }

  /** Returns half the children of a version 1 B-tree node of a chunk index. */
  public int chunkK() {
    return btreeK(0, space.superblock().chunkK());
  }

  /** Returns half the children of a version 1 B-tree node of a group. */
  public int groupInternalK() {
    return btreeK(1, space.superblock().groupInternalK());
  }

  /** Returns half the entries of a symbol table node. */
  public int groupLeafK() {
    return btreeK(2, space.superblock().groupLeafK());
  }

  private int btreeK(int field, int otherwise) {
    HeaderMessage values = inExtension(MessageType.BTREE_K);
    return values == null ? otherwise : values.body().skip(1 + 2L * field).u16();
  }

  /** Reads an object header. */
  public ObjectHeader header(long address) {
    return ObjectHeader.read(space, address);
  }

  /** Returns a message's data, from wherever it is shared. */
  public Cursor body(HeaderMessage message) {
    HeaderMessage found = message;
    for (int depth = 0; found.isShared(); depth++) {
      if (depth == MAX_SHARING_DEPTH) {
        throw message.body().corrupt("is shared in a circle");
      }
      SharedMessage place = SharedMessage.read(found.body());
      if (place instanceof SharedMessage.InHeap inHeap) {
        return sharedMessages().message(message.type(), inHeap.id());
      }
      found = header(((SharedMessage.InHeader) place).address()).require(message.type());
    }
    return found.body();
  }

  /** Reads the shared message table, which is empty in most files. */
  public SharedMessageTable sharedMessages() {
    return new SharedMessageTable(space, inExtension(MessageType.SHARED_MESSAGE_TABLE));
  }

  private @Nullable HeaderMessage inExtension(int type) {
    return extension == null ? null : extension.find(type);
  }
}
