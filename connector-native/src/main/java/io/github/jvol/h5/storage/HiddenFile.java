package io.github.jvol.h5.storage;

import io.github.jvol.connectors.disk.LocalFiles;
import io.github.jvol.error.StorageException;
import io.github.jvol.model.FileId;
import io.github.jvol.spi.Locking;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A new file under a hidden name beside its target. Those names follow from the target's role, so
 * what a killed creator left goes when that file is next created.
 *
 * @param sign shows that the creator lives, where locks can be had
 */
record HiddenFile(Path path, OpenFile file, @Nullable FileLock sign, Path target, boolean replace) {
  static Path nameFor(Path target, String role, String suffix) {
    return target.resolveSibling(".jvol-" + FileId.of(role) + "-" + suffix);
  }

  /** Takes the first of the hidden names that no live creator has. */
  static HiddenFile create(Path target, String role, boolean replace, Locking locking)
      throws IOException {
    // A file without a lock would pass for abandoned, so it keeps out of the others' way.
    long first = locking == Locking.OFF ? ThreadLocalRandom.current().nextLong(1L << 62) : 0;
    for (long slot = first; ; slot++) {
      Path path = nameFor(target, role, Long.toString(slot));
      OpenFile file = createNew(path);
      if (file == null) {
        removeIfAbandoned(path);
        file = createNew(path);
      }
      if (file == null) {
        continue;
      }
      boolean ours = true;
      HiddenFile hidden = null;
      try {
        FileLock sign = null;
        try {
          sign = locking == Locking.OFF ? null : trySign(file);
          ours = locking == Locking.OFF || (sign != null && file.isAt(path));
        } catch (IOException e) {
          LocalFiles.lockUnavailable(locking, target, String.valueOf(e.getMessage()));
        }
        if (ours) {
          hidden = new HiddenFile(path, file, sign, target, replace);
          return hidden;
        }
      } finally {
        if (hidden == null) {
          if (ours) {
            Files.deleteIfExists(path);
          }
          file.release();
        }
      }
    }
  }

  /** Returns null if the name is taken, or another creator has already removed the file. */
  private static @Nullable OpenFile createNew(Path path) throws IOException {
    try {
      Files.createFile(path);
    } catch (FileAlreadyExistsException taken) {
      return null;
    } catch (AccessDeniedException e) {
      // On Windows a deleted file keeps its name while it is open.
      if (OpenFile.WINDOWS && !Files.notExists(path)) {
        return null;
      }
      throw e;
    }
    try {
      return OpenFile.acquire(path, true);
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  private static @Nullable FileLock trySign(OpenFile file) throws IOException {
    try {
      return file.writer().tryLock(SystemLock.CREATOR_BYTE, 1, false);
    } catch (OverlappingFileLockException e) {
      return null;
    }
  }

  private static void removeIfAbandoned(Path path) {
    try {
      if (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
        OpenFile file = OpenFile.acquire(path, true);
        try (FileLock sign = trySign(file)) {
          if (sign != null && file.isAt(path)) {
            FileNames.delete(path);
          }
        } finally {
          file.release();
        }
      }
    } catch (IOException e) {
      // It may be another user's, or there are no locks to tell. The caller takes the next name.
    }
  }

  /** Gives the file the target's name. The caller may hold the target's lock. */
  void publish(Locking locking, boolean locked) throws IOException {
    if (!file.isAt(path)) {
      throw new StorageException("cannot create " + target + ": " + path + " has been removed");
    }
    if (locked) {
      FileNames.replaceLocked(path, target);
    } else if (replace) {
      FileNames.replace(path, target, locking);
    } else {
      FileNames.claim(path, target);
    }
    file.renamed(target);
  }

  /** Drops the sign, which on NFS and Windows would keep the HDF5 library out. */
  void dropSign() throws IOException {
    if (sign != null) {
      sign.release();
    }
  }

  void discard() throws IOException {
    if (file.isAt(path)) {
      FileNames.delete(path);
    }
  }
}
