package io.github.jvol.h5.storage;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.github.jvol.error.BusyException;
import io.github.jvol.error.StaleException;
import io.github.jvol.spi.Locking;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Gives files their names and takes them away, while others may have them open.
 *
 * <p>Windows replaces no open file, and a deleted one may keep its name until it is closed. But it
 * renames those that Java has open. So there the old file steps aside first, and whoever misses it
 * before the new one has come waits, or puts it back if the replacing process has died.
 */
final class FileNames {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private FileNames() {}

  /** Takes a free name. Unlike a rename, a hard link cannot replace what appeared meanwhile. */
  static void claim(Path file, Path target) throws IOException {
    if (OpenFile.WINDOWS) {
      Files.move(file, target); // There a rename does not replace either.
      return;
    }
    try {
      Files.createLink(target, file);
    } catch (FileAlreadyExistsException e) {
      throw e;
    } catch (FileSystemException | UnsupportedOperationException noHardLinks) {
      Files.move(file, target);
      return;
    }
    Files.delete(file);
  }

  /**
   * Takes a name, whether or not it is free.
   *
   * @throws BusyException if the file that has it is being written
   */
  static void replace(Path file, Path target, Locking locking) throws IOException {
    while (true) {
      try {
        if (!exists(target)) {
          claim(file, target);
        } else if (!OpenFile.WINDOWS || !replaceIfClosed(file, target)) {
          replaceUnderLock(file, target, locking);
        }
        return;
      } catch (FileAlreadyExistsException | StaleException e) {
        if (!Files.exists(target) && Files.isSymbolicLink(target)) {
          Files.move(file, target, ATOMIC_MOVE);
          return;
        }
        // Another creator was quicker, and its file may have a writer by now.
      }
    }
  }

  private static boolean replaceIfClosed(Path file, Path target) throws IOException {
    try {
      Files.move(file, target, ATOMIC_MOVE);
      return true;
    } catch (FileSystemException e) {
      if (isReadOnly(target)) {
        throw e;
      }
      return false;
    }
  }

  private static boolean isReadOnly(Path file) {
    return !file.toFile().canWrite() && Files.exists(file);
  }

  private static void replaceUnderLock(Path file, Path target, Locking locking) throws IOException {
    try (FileStorage old = openToRemove(target, locking)) {
      if (old == null) {
        throw FileStorage.replaced();
      }
      old.lockByName();
      if (!OpenFile.WINDOWS) {
        Files.setPosixFilePermissions(file, Files.getPosixFilePermissions(target));
      }
      replaceLocked(file, target);
    }
  }

  /** Takes the name of a file whose lock the caller holds. */
  static void replaceLocked(Path file, Path target) throws IOException {
    if (!OpenFile.WINDOWS) {
      Files.move(file, target, ATOMIC_MOVE);
      return;
    }
    Path aside = asideOf(target);
    dropAside(target);
    moveOpen(target, aside);
    try {
      Files.move(file, target);
    } catch (IOException e) {
      if (Files.notExists(target)) {
        Files.move(aside, target);
      }
      throw e;
    } finally {
      if (Files.exists(target)) {
        dropAside(target);
      }
    }
  }

  /** On Windows the lock must also keep out others who move the file, so it is not a shared one. */
  private static @Nullable FileStorage openToRemove(Path file, Locking locking) throws IOException {
    try {
      return new FileStorage(
          file, OpenFile.acquire(file, OpenFile.WINDOWS), OpenFile.WINDOWS, locking);
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  private static Path asideOf(Path target) {
    return HiddenFile.nameFor(target, String.valueOf(target.getFileName()), "old");
  }

  private static void dropAside(Path target) throws IOException {
    try {
      delete(asideOf(target));
    } catch (NoSuchFileException e) {
      // There seldom is one.
    }
  }

  private static void moveOpen(Path file, Path name) throws IOException {
    try {
      Files.move(file, name);
    } catch (NoSuchFileException | FileAlreadyExistsException | AccessDeniedException e) {
      throw e;
    } catch (FileSystemException e) {
      throw new BusyException("the file is busy: " + e.getReason(), e);
    }
  }

  /** Tells whether there is a file, which on Windows may have stepped aside. */
  static boolean exists(Path target) throws IOException {
    long start = System.nanoTime();
    while (!Files.exists(target)) {
      if (!OpenFile.WINDOWS || target.getFileName() == null) {
        return false;
      }
      try (FileStorage aside = openToRemove(asideOf(target), Locking.BEST_EFFORT)) {
        if (aside == null) {
          return Files.exists(target);
        }
        aside.lockByName();
        Files.move(asideOf(target), target);
      } catch (BusyException | StaleException | FileAlreadyExistsException e) {
        if (System.nanoTime() - start > PATIENCE.toNanos()) {
          throw new BusyException("the file is busy: another program is replacing it", e);
        }
        LockSupport.parkNanos(1_000_000);
      }
    }
    return true;
  }

  /** Frees a name at once. */
  static void delete(Path file) throws IOException {
    Path doomed = file;
    if (OpenFile.WINDOWS) {
      if (isReadOnly(file)) {
        throw new AccessDeniedException(file.toString());
      }
      doomed = file.resolveSibling(".jvol-deleted-" + UUID.randomUUID());
      moveOpen(file, doomed);
    }
    Files.delete(doomed);
  }

  /** Removes a file, and what a killed replacement of it left. */
  static void deleteForGood(Path target) throws IOException {
    if (OpenFile.WINDOWS) {
      dropAside(target);
    }
    delete(target);
  }
}
