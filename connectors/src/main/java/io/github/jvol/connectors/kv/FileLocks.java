package io.github.jvol.connectors.kv;

import com.google.common.io.Closer;
import io.github.jvol.connectors.disk.LocalFiles;
import io.github.jvol.spi.Locking;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Locks between threads and processes that end with their process. {@link FileChannel#tryLock}
 * alone is not enough: on POSIX, a rival in the same process drops the lock by closing its channel.
 */
public final class FileLocks {
  /** A held lock is noted in a system property, which other class loaders' copies see too. */
  private static final String HELD = "jvol.locked.";

  private static final int ATTEMPTS = 100;

  private interface Unavailable {
    void report(IOException cause) throws IOException;
  }

  private FileLocks() {}

  /**
   * Takes a lock without waiting, or returns null if any thread or process holds it. The file and
   * its folder are made as needed, and the file is deleted when the lock is closed. Nothing else
   * may open that file. Where the file system has no locks, it throws.
   */
  public static @Nullable Closeable tryLock(Path file) throws IOException {
    return tryLock(
        file,
        true,
        cause -> {
          throw new IOException("cannot lock " + file + ": " + cause.getMessage(), cause);
        });
  }

  /** Does the same as a request asks. Without the file system's lock, only threads are kept out. */
  public static @Nullable Closeable tryLock(Path file, Locking locking) throws IOException {
    return tryLock(
        file,
        locking != Locking.OFF,
        cause -> LocalFiles.lockUnavailable(locking, file, String.valueOf(cause.getMessage())));
  }

  private static @Nullable Closeable tryLock(Path file, boolean ask, Unavailable unavailable)
      throws IOException {
    Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
    for (int attempt = 1; ; attempt++) {
      try {
        return LocalFiles.patiently(
                () -> {
                  Path real = Files.createDirectories(folder).toRealPath();
                  return Optional.ofNullable(
                      tryOnce(real.resolve(file.getFileName()), ask, unavailable));
                })
            .orElse(null);
      } catch (NoSuchFileException | FileAlreadyExistsException e) {
        // The last holder has just deleted the file, or even its folder.
        if (attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private static @Nullable Closeable tryOnce(Path file, boolean ask, Unavailable unavailable)
      throws IOException {
    Properties process = System.getProperties();
    if (process.putIfAbsent(HELD + file, "true") != null) {
      return null;
    }
    Closer resources = Closer.create();
    resources.register(() -> process.remove(HELD + file));
    boolean held = false;
    try {
      FileChannel channel =
          resources.register(
              FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE));
      boolean locked = false;
      try {
        if (ask && channel.tryLock() == null) {
          return null;
        }
        locked = ask;
      } catch (IOException e) {
        resources.register(() -> Files.deleteIfExists(file));
        unavailable.report(e);
      }
      if (locked
          && !isLockedHere(resources.register(FileChannel.open(file, StandardOpenOption.WRITE)))) {
        throw new NoSuchFileException(file.toString());
      }
      resources.register(() -> Files.deleteIfExists(file));
      held = true;
      return resources;
    } finally {
      if (!held) {
        resources.close();
      }
    }
  }

  /** Tells whether the name still leads to the file that was locked, which the JVM alone knows. */
  private static boolean isLockedHere(FileChannel again) throws IOException {
    try {
      again.tryLock();
      return false;
    } catch (OverlappingFileLockException e) {
      return true;
    }
  }
}
