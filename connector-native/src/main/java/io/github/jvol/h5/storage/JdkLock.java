package io.github.jvol.h5.storage;

import io.github.jvol.connectors.disk.LocalFiles;
import io.github.jvol.error.BusyException;
import io.github.jvol.spi.Locking;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Java's own lock on one byte. On Windows and macOS the HDF5 library sees it. On Linux it does not,
 * and any {@code close} in the process drops it, so there the kernel's list of locks is watched.
 */
final class JdkLock implements SystemLock {
  private static final Path LIST = Path.of("/proc/locks");

  /** The list can skip a line while it changes. */
  private static final int LOOKS = 3;

  private final OpenFile file;
  private final boolean shared;
  private final Locking locking;
  private final boolean watches;
  private @Nullable FileLock lock;

  /** The file as the list names it, by device and inode, if the list shows our lock. */
  private @Nullable String listedAs;

  JdkLock(OpenFile file, boolean shared, Locking locking, boolean watches) {
    this.file = file;
    this.shared = shared;
    this.locking = locking;
    this.watches = watches && Files.isReadable(LIST);
  }

  @Override
  public void acquire(Path path) throws IOException {
    AsynchronousFileChannel channel = shared ? file.reader : file.writer();
    try {
      lock = channel.tryLock(WRITER_BYTE, 1, shared);
    } catch (OverlappingFileLockException e) {
      throw SystemLock.heldByJvol(); // Another copy of this class, or the application, holds it.
    } catch (IOException e) {
      LocalFiles.lockUnavailable(locking, path, String.valueOf(e.getMessage()));
      return;
    }
    if (lock == null) {
      throw isLockedWhole(channel) ? SystemLock.heldWhole() : SystemLock.heldByJvol();
    }
    try {
      for (int look = 0; watches && listedAs == null && look < LOOKS; look++) {
        listedAs = ownEntry(entries());
      }
      check();
    } catch (IOException | RuntimeException e) {
      release();
      throw e;
    }
  }

  private boolean isLockedWhole(AsynchronousFileChannel channel) throws IOException {
    try (FileLock free = channel.tryLock(UNUSED_BYTE, 1, shared)) {
      return free == null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }

  @Override
  public void check() throws IOException {
    for (int look = 0; listedAs != null && look < LOOKS; look++) {
      List<Entry> entries = entries();
      for (Entry entry : entries) {
        if (entry.file().equals(listedAs) && entry.kind().equals("FLOCK") && entry.writes()) {
          throw SystemLock.heldByLibrary();
        }
      }
      if (listedAs.equals(ownEntry(entries))) {
        return;
      }
    }
    if (listedAs != null) {
      throw new BusyException(
          "the writer's lock was lost, since something else in this process closed the file");
    }
  }

  /** A line such as {@code 1: POSIX ADVISORY WRITE 4711 fe:00:815 0 EOF}. */
  private record Entry(String kind, boolean writes, String process, String file, String start) {}

  private static List<Entry> entries() throws IOException {
    return Files.readAllLines(LIST).stream()
        .map(line -> line.split(" +", -1))
        .filter(words -> words.length == 8) // One that is only waited for has a word more.
        .map(words -> new Entry(words[1], words[3].equals("WRITE"), words[4], words[5], words[6]))
        .toList();
  }

  private @Nullable String ownEntry(List<Entry> entries) {
    String process = Long.toString(ProcessHandle.current().pid());
    for (Entry entry : entries) {
      if (entry.process().equals(process)
          && entry.start().equals(Long.toString(WRITER_BYTE))
          && entry.file().endsWith(":" + Long.toUnsignedString(file.inode))) {
        return entry.file();
      }
    }
    return null;
  }

  @Override
  public void release() throws IOException {
    FileLock held = lock;
    lock = null;
    listedAs = null;
    if (held != null) {
      held.release();
    }
  }
}
