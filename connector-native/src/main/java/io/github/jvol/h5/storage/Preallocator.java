package io.github.jvol.h5.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Has ext4 find room for a large write in one step. Otherwise it accounts for each block on its
 * own, which takes a fifth of the write's time. Other file systems may lose by it, and are left
 * alone.
 */
final class Preallocator {
  private static final long LEAST_BYTES = 32 << 20;

  /** What the process must have written before loading JNA costs less than it saves. */
  private static final long PAYING_BYTES = 1L << 30;

  private static final AtomicLong WRITTEN = new AtomicLong();

  private boolean tried;
  private int descriptor = -1;

  /** Whether the descriptor is known to be this file's. */
  private boolean ours;

  /** Tells whether it has tried. A failure is left for the write to report. */
  synchronized boolean allocate(OpenFile file, Path path, long position, long bytes) {
    if (bytes < LEAST_BYTES || WRITTEN.addAndGet(bytes) < PAYING_BYTES || !WriterLock.hasLibc()) {
      return false;
    }
    try {
      if (!tried) {
        tried = true;
        descriptor = Files.getFileStore(path).type().equals("ext4") ? Libc.open(path, true) : -1;
        ours = descriptor >= 0 && file.isAt(path);
      }
    } catch (IOException e) {
      return false;
    }
    if (ours) {
      Libc.fallocate(descriptor, 0, position, bytes);
    }
    return ours;
  }

  /** Comes with the file's other descriptors' end, since it drops the process's locks. */
  synchronized void close() {
    if (descriptor >= 0) {
      Libc.close(descriptor);
    }
    descriptor = -1;
    ours = false;
  }
}
