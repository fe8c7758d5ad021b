package io.github.jvol.h5.storage;

import io.github.jvol.error.BusyException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/**
 * What keeps other processes' writers out, jvol's and the HDF5 library's. docs/sharing.md says how.
 * Its calls never overlap.
 */
interface SystemLock extends Closeable {
  /** Windows enforces locks against readers, so the lock covers a byte that no file has. */
  long WRITER_BYTE = Long.MAX_VALUE - 1;

  /** A creator holds this one while its file has a hidden name. */
  long CREATOR_BYTE = WRITER_BYTE - 1;

  /** Nobody locks this one but with the whole file. */
  long UNUSED_BYTE = WRITER_BYTE - 2;

  /**
   * Takes the lock, or as much of it as the option {@code locking} settles for.
   *
   * @throws BusyException at once, if there is a writer
   */
  void acquire(Path path) throws IOException;

  /**
   * Looks for a writer that this kind of lock cannot keep out.
   *
   * @throws BusyException if there is one
   */
  default void check() throws IOException {}

  void release() throws IOException;

  @Override
  default void close() throws IOException {}

  static BusyException heldByJvol() {
    return new BusyException("the file is busy: another writer has a transaction open");
  }

  static BusyException heldByLibrary() {
    return new BusyException("the file is busy: another program has it open for writing");
  }

  static BusyException heldWhole() {
    return new BusyException(
        "the file is busy: another program has it open, and on this file system even the HDF5"
            + " library's readers keep a writer out");
  }
}
