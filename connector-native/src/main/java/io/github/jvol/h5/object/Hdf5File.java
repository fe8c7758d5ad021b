package io.github.jvol.h5.object;

import io.github.jvol.error.CorruptException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.h5.format.AddressSpace;
import io.github.jvol.h5.format.Cursor;
import io.github.jvol.h5.format.DraftSpace;
import io.github.jvol.h5.format.Image;
import io.github.jvol.h5.message.HeaderMessage;
import io.github.jvol.h5.message.MessageType;
import io.github.jvol.h5.message.SharedMessage;
import io.github.jvol.h5.message.StoredType;
import io.github.jvol.h5.objectheader.ObjectHeader;
import io.github.jvol.h5.sharedmessage.SharedMessageTable;
import io.github.jvol.h5.superblock.CacheImage;
import io.github.jvol.h5.superblock.Superblock;
import io.github.jvol.h5.superblock.SuperblockExtension;
import io.github.jvol.spi.Filters;
import org.jspecify.annotations.Nullable;

/**
 * What all objects of a file share: its bytes, and what its superblock and the superblock's
 * extension (specification II.C) say. It is thread-safe.
 */
public final class Hdf5File {
  private static final int MAX_SHARING_DEPTH = 8;

  private final AddressSpace space;
  private final Superblock superblock;
  private final SuperblockExtension extension;
  private final KnownTypes types;

  private Hdf5File(
      AddressSpace space, Superblock superblock, SuperblockExtension extension, KnownTypes types) {
    this.types = types;
    this.space = space;
    this.superblock = superblock;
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
    refuseDriver(SuperblockExtension.driverBlock(space, superblock));
    if (image.size() < superblock.end() && !superblock.isLive()) {
      throw new CorruptException(
          "the file is cut short: it has "
              + image.size()
              + " bytes, and its superblock says "
              + superblock.end());
    }
    SuperblockExtension extension = new SuperblockExtension(space, superblock);
    refuseDriver(extension.driverMessage());
    HeaderMessage cache = extension.find(MessageType.CACHE_IMAGE);
    if (cache != null) {
      Image restored = CacheImage.over(image, superblock.position(), space, cache.body());
      space = AddressSpace.cached(restored, superblock, filters);
    }
    return new Hdf5File(space, superblock, extension, new KnownTypes());
  }

  /** Two drivers spread the addresses over several files (specification II.B). */
  private static void refuseDriver(SuperblockExtension.@Nullable Driver driver) {
    String name = driver == null ? "" : driver.name();
    if (name.equals("NCSAfami")) {
      throw oneOfSeveral("family", "%d in place of the member's number");
    }
    if (name.equals("NCSAmult")) {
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
    return new Hdf5File(draft, superblock, extension, types);
  }

  /** Returns the file's bytes. */
  public AddressSpace space() {
    return space;
  }

  /** Returns the superblock. */
  public Superblock superblock() {
    return superblock;
  }

  /** Returns the superblock extension, which may be empty. */
  public SuperblockExtension extension() {
    return extension;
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

  /** Reads a datatype message, from wherever it is shared. */
  public StoredType type(HeaderMessage message) {
    return types.read(body(message));
  }

  /** Reads the shared message table, which is empty in most files. */
  public SharedMessageTable sharedMessages() {
    return new SharedMessageTable(space, extension.find(MessageType.SHARED_MESSAGE_TABLE));
  }
}
