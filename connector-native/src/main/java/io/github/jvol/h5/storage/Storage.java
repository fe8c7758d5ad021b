package io.github.jvol.h5.storage;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Bytes at addresses: one file, or several that act as one. It is thread-safe, an interrupt does
 * not disturb it, and an I/O failure is a {@link io.github.jvol.error.StorageException}.
 */
public interface Storage extends AutoCloseable {
  /** The unit that a disk writes whole or not at all. */
  int SECTOR = 512;

  /** The unit in which the system copies a write. A kill can end the write between two. */
  int PAGE = 4096;

  /**
   * What the file system says of the storage. Any write changes it.
   *
   * @param identity tells the files of one file system apart where it can, and is the same on every
   *     machine
   * @param size the position after the last byte written. Bytes before it that were never written
   *     read as zeros
   * @param named false once the file has been replaced or deleted; only the size is then valid
   */
  record Stamp(long identity, long size, Instant modified, boolean named) {}

  /** Returns the storage's present state. */
  Stamp stamp();

  /** Reads until the buffer is full or the storage ends, and advances the buffer by that much. */
  void read(long position, ByteBuffer into);

  /** Writes all the buffer's remaining bytes, growing if need be. Other processes see them. */
  void write(long position, ByteBuffer from);

  /**
   * Hears that all of a range is about to be written, and tells whether it may have grown into it.
   */
  default boolean willWrite(long position, long bytes) {
    return false;
  }

  /** Makes all earlier writes and the size survive a power loss, whichever process made them. */
  void sync();

  /**
   * Hears that a superblock puts the end of the file at a position.
   *
   * @throws io.github.jvol.error.CorruptException if one of several files lacks its share
   */
  default void expect(long end) {}

  /**
   * Gives each of several files its share of the bytes before a position, ahead of the superblock
   * that says so. Nobody writes meanwhile.
   */
  default void fillOut(long end) {}

  /** Drops the bytes from a position on. */
  void truncate(long size);

  /**
   * Returns where the sector that holds a position ends. Neither a kill nor a power loss tears a
   * write that stays within one.
   */
  default long sectorEnd(long position) {
    return (position | (SECTOR - 1)) + 1;
  }

  /** Returns where the page that holds a position ends. No kill tears a write within one. */
  default long pageEnd(long position) {
    return (position | (PAGE - 1)) + 1;
  }

  /**
   * Becomes the one writer among all threads and processes. Any thread may {@link #unlock}.
   *
   * @throws io.github.jvol.error.BusyException at once, if there is one
   */
  void lock();

  /**
   * Looks for a writer that the lock could not keep out. It costs nothing where there can be none.
   *
   * @throws io.github.jvol.error.BusyException if there is one, or the lock has been lost
   */
  default void checkLock() {}

  /** Ends {@link #lock}. */
  void unlock();

  /**
   * Gives newly created storage its name, as {@link io.github.jvol.spi.Store#publish} says. The
   * content has been synced already.
   *
   * @param durably whether the name must survive a power loss
   */
  void publish(boolean durably);

  /** Returns what lets another process open this storage now, also before it has its name. */
  default Optional<byte[]> handle() {
    return Optional.empty();
  }

  /** Returns its other side, if its bytes come in whole versions and not from a disk. */
  default @Nullable Distance distance() {
    return null;
  }

  /** Unlocks and releases the storage, and removes it if it was created and never published. */
  @Override
  void close();
}
