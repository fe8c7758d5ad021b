package io.github.jvol.h5;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

import io.github.jvol.error.BusyException;
import io.github.jvol.error.JvolException;
import io.github.jvol.h5.journal.Journal;
import io.github.jvol.h5.storage.FileStorage;
import io.github.jvol.h5.storage.Storage;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A SWMR writer holds no lock, and a killed one leaves the same mark as a live one. Only Linux's
 * list of each process's open files tells them apart.
 */
final class SwmrWriters {
  private SwmrWriters() {}

  /** Fails if a file that is to lose its name has such a writer, who would write on in vain. */
  static void checkNone(Path file) {
    if (isMarked(file)
        && ProcessHandle.allProcesses()
            .anyMatch(other -> !other.equals(ProcessHandle.current()) && writes(other, file))) {
      throw new BusyException("the file is busy: another program has it open for writing");
    }
  }

  private static boolean isMarked(Path file) {
    try (Storage storage = Files.isRegularFile(file) ? FileStorage.open(file, false) : null) {
      return storage != null && Journal.isMarkedOpen(storage);
    } catch (JvolException e) {
      return false; // Whatever else has the name may be replaced.
    }
  }

  private static boolean writes(ProcessHandle process, Path file) {
    try (DirectoryStream<Path> descriptors =
        Files.newDirectoryStream(Path.of("/proc/" + process.pid() + "/fd"))) {
      for (Path descriptor : descriptors) {
        if (writes(descriptor, file)) {
          return true;
        }
      }
      return false;
    } catch (IOException | DirectoryIteratorException e) {
      return false; // It has ended, or is another user's.
    }
  }

  private static boolean writes(Path descriptor, Path file) {
    try {
      return Files.getPosixFilePermissions(descriptor, NOFOLLOW_LINKS).contains(OWNER_WRITE)
          && Files.isSameFile(descriptor, file);
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }
}
