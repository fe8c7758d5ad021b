package io.github.jvol.h5.storage;

import io.github.jvol.connectors.disk.LocalFiles;
import io.github.jvol.spi.Locking;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One handle's way to be a file's writer: first among the process's handles, and then by the best
 * lock that the system has. Its calls never overlap.
 */
final class WriterLock implements Closeable {
  private final OpenFile file;
  private final boolean shared;
  private final Locking locking;
  private @Nullable SystemLock system;
  private @Nullable SystemLock taken;
  private boolean held;

  /** A shared lock needs no right to write, and still excludes a writer. */
  WriterLock(OpenFile file, boolean shared, Locking locking) {
    this.file = file;
    this.shared = shared;
    this.locking = locking;
  }

  /** Takes the lock. No other process looks for a hidden file, so there only handles count. */
  void acquire(Path path, boolean hidden) throws IOException {
    if (!file.writing.compareAndSet(false, true)) {
      throw SystemLock.heldByJvol();
    }
    try {
      if (!hidden && locking != Locking.OFF) {
        SystemLock lock = system != null ? system : choose(path);
        system = lock;
        lock.acquire(path);
        taken = lock;
      }
      held = true;
    } finally {
      if (!held) {
        file.writing.set(false);
      }
    }
  }

  private SystemLock choose(Path path) {
    if (!System.getProperty("os.name").equals("Linux")) {
      return new JdkLock(file, shared, locking, false);
    }
    String obstacle = Support.OBSTACLE;
    if (obstacle == null) {
      return new LinuxLock(file, shared, locking);
    }
    LocalFiles.lockUnavailable(locking, path, "the HDF5 library's lock needs " + obstacle);
    return new JdkLock(file, shared, locking, true);
  }

  /** Tells whether {@link Libc} can be used. */
  static boolean hasLibc() {
    return System.getProperty("os.name").equals("Linux") && Support.OBSTACLE == null;
  }

  /** Tries the native calls once, when the first writer needs them. */
  private static final class Support {
    static final @Nullable String OBSTACLE = obstacle();

    private static @Nullable String obstacle() {
      if (!Set.of("amd64", "aarch64").contains(System.getProperty("os.arch"))) {
        return "an x86-64 or AArch64 processor";
      }
      try {
        Libc.load();
        return null;
      } catch (LinkageError e) {
        return "JNA, which does not load (" + e + ")";
      }
    }
  }

  void check() throws IOException {
    if (taken != null) {
      taken.check();
    }
  }

  void release() throws IOException {
    SystemLock lock = taken;
    taken = null;
    if (held) {
      held = false;
      try {
        if (lock != null) {
          lock.release();
        }
      } finally {
        file.writing.set(false);
      }
    }
  }

  @Override
  public void close() throws IOException {
    try {
      release();
    } finally {
      if (system != null) {
        system.close();
      }
    }
  }
}
