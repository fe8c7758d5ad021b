package io.github.jvol.h5.storage;

import io.github.jvol.connectors.disk.LocalFiles;
import io.github.jvol.error.BusyException;
import io.github.jvol.spi.Locking;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A shared {@code flock} against the HDF5 library's writers, and a lock on one byte against jvol's.
 * Both belong to a descriptor of this object's own, so no other {@code close} drops them.
 */
final class LinuxLock implements SystemLock {
  private final OpenFile file;
  private final boolean shared;
  private final Locking locking;
  private int descriptor = -1;

  /**
   * Whether {@code flock} is a lock of its own. On NFS and SMB it is an {@code fcntl} lock on the
   * whole file. The byte's lock then does its job, and holding it would weaken that lock, or even
   * forbid our writes.
   */
  private @Nullable Boolean flockIsSeparate;

  /**
   * Locks the byte where the descriptor cannot: the kernel has no locks of open file descriptions,
   * or the file has become read-only since it was opened.
   */
  private @Nullable JdkLock olderKind;

  LinuxLock(OpenFile file, boolean shared, Locking locking) {
    this.file = file;
    this.shared = shared;
    this.locking = locking;
  }

  @Override
  public void acquire(Path path) throws IOException {
    if (descriptor < 0) {
      int opened = Libc.open(path, !shared);
      boolean readOnly = opened == -Libc.EACCES;
      descriptor = checked(path, readOnly ? Libc.open(path, false) : opened);
      olderKind = readOnly ? new JdkLock(file, shared, locking, true) : null;
    }
    boolean acquired = false;
    try {
      if (!Boolean.FALSE.equals(flockIsSeparate)) {
        shareFile(path);
      }
      lockByte(path);
      acquired = true;
    } finally {
      if (!acquired) {
        Libc.shareFile(descriptor, false);
      }
    }
  }

  /** Returns the result of an {@code open} if that is a descriptor of this file. */
  private int checked(Path path, int opened) throws IOException {
    boolean ours = false;
    try {
      if (!file.isAt(path)) {
        throw FileStorage.replaced();
      }
      if (opened < 0) {
        throw new FileSystemException(path.toString(), null, Libc.strerror(-opened));
      }
      ours = true;
      return opened;
    } finally {
      if (!ours && opened >= 0) {
        Libc.close(opened);
      }
    }
  }

  private void shareFile(Path path) throws IOException {
    int result = Libc.shareFile(descriptor, true);
    if (result == -Libc.EAGAIN) {
      boolean byteAlone =
          Libc.isLocked(descriptor, WRITER_BYTE) && !Libc.isLocked(descriptor, UNUSED_BYTE);
      throw byteAlone ? SystemLock.heldByJvol() : SystemLock.heldByLibrary();
    } else if (result < 0) {
      LocalFiles.lockUnavailable(locking, path, Libc.strerror(-result));
    } else if (flockIsSeparate == null && !Libc.isLocked(descriptor, UNUSED_BYTE)) {
      flockIsSeparate = !showsAsByteLock(path);
      if (!flockIsSeparate) {
        Libc.shareFile(descriptor, false);
      }
    }
  }

  /** Tells whether our own {@code flock} locks a byte, as only another descriptor can see. */
  private boolean showsAsByteLock(Path path) throws IOException {
    int observer = checked(path, Libc.open(path, false));
    try {
      return Libc.isLocked(observer, UNUSED_BYTE) && !Libc.isLocked(descriptor, UNUSED_BYTE);
    } finally {
      Libc.close(observer);
    }
  }

  private void lockByte(Path path) throws IOException {
    int result =
        olderKind != null
            ? -Libc.EINVAL
            : Libc.lockByte(descriptor, WRITER_BYTE, shared ? Libc.READ_LOCK : Libc.WRITE_LOCK);
    if (result == -Libc.EAGAIN || result == -Libc.EACCES) {
      throw refusal();
    } else if (result == -Libc.EINVAL) {
      olderKind = olderKind != null ? olderKind : new JdkLock(file, shared, locking, true);
      olderKind.acquire(path);
    } else if (result < 0) {
      LocalFiles.lockUnavailable(locking, path, Libc.strerror(-result));
    }
  }

  private BusyException refusal() {
    return Libc.isLocked(descriptor, UNUSED_BYTE)
        ? SystemLock.heldWhole()
        : SystemLock.heldByJvol();
  }

  @Override
  public void check() throws IOException {
    if (olderKind != null) {
      olderKind.check();
    }
  }

  /** Closing would not do: a child process that is just starting has the descriptor too. */
  @Override
  public void release() throws IOException {
    if (olderKind != null) {
      olderKind.release();
    } else {
      Libc.lockByte(descriptor, WRITER_BYTE, Libc.NO_LOCK);
    }
    if (!Boolean.FALSE.equals(flockIsSeparate)) {
      Libc.shareFile(descriptor, false);
    }
  }

  @Override
  public void close() {
    if (descriptor >= 0) {
      Libc.close(descriptor);
      descriptor = -1;
    }
  }
}
