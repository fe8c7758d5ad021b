package io.github.jvol.h5.storage;

import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a name leads to an open file, on Windows, where Java gives files no key. Only its
 * table of locks knows which channels are on one file. Asking that takes a lock for a moment, so it
 * is asked only when the name's attributes have changed.
 */
final class WindowsIdentity {
  private final AsynchronousFileChannel channel;
  private @Nullable BasicFileAttributes confirmed;

  WindowsIdentity(AsynchronousFileChannel channel) {
    this.channel = channel;
  }

  synchronized void forget() {
    confirmed = null;
  }

  /** Returns the file's attributes, or null if the name leads to another. */
  synchronized @Nullable BasicFileAttributes attributesAt(Path path) throws IOException {
    try {
      BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
      boolean unchanged =
          confirmed != null
              && confirmed.size() == now.size()
              && confirmed.lastModifiedTime().equals(now.lastModifiedTime())
              && confirmed.creationTime().equals(now.creationTime());
      confirmed = unchanged || (now.isRegularFile() && isAt(path)) ? now : null;
    } catch (AccessDeniedException e) {
      confirmed = null; // It has been deleted, and waits for its last handle to close.
    }
    return confirmed;
  }

  private boolean isAt(Path path) throws IOException {
    long position = ThreadLocalRandom.current().nextLong(1L << 62, SystemLock.UNUSED_BYTE);
    try (AsynchronousFileChannel named = OpenFile.channel(path, StandardOpenOption.READ);
        FileLock ours = tryLock(channel, position);
        FileLock theirs = tryLock(named, position)) {
      // Without locks, or under another program's on the whole file, only the size is left.
      return ours == null && theirs == null && named.size() == channel.size();
    } catch (OverlappingFileLockException e) {
      return true;
    }
  }

  private static @Nullable FileLock tryLock(AsynchronousFileChannel channel, long position) {
    try {
      return channel.tryLock(position, 1, true);
    } catch (IOException e) {
      return null;
    }
  }
}
