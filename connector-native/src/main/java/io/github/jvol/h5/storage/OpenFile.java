package io.github.jvol.h5.storage;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.github.jvol.error.CorruptException;
import java.io.File;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The process's descriptors for one file. All handles share them, since closing any descriptor of a
 * file drops the locks that Java has on it.
 *
 * <p>The channels are asynchronous ones that run on the caller's thread. They make the same system
 * calls as a {@code FileChannel}, but an interrupt does not close them.
 */
final class OpenFile {
  static final boolean WINDOWS = File.separatorChar == '\\';

  /** On Windows the executor hosts an event loop, and must have threads of its own. */
  private static final @Nullable ExecutorService EXECUTOR = WINDOWS ? null : new CallerRuns();

  private static final Map<Object, OpenFile> OPEN = new HashMap<>();

  final AsynchronousFileChannel reader;

  /** The file's number, on which all machines agree, unlike on its device's. It is 0 on Windows. */
  final long inode;

  /** Whether one of the handles is the writer. */
  final AtomicBoolean writing = new AtomicBoolean();

  final Preallocator preallocator = new Preallocator();

  private final @Nullable WindowsIdentity identity;
  private volatile Object key;
  private volatile @Nullable AsynchronousFileChannel writer;
  private int users;

  private OpenFile(Object key, long inode, AsynchronousFileChannel reader) {
    this.key = key;
    this.inode = inode;
    this.reader = reader;
    this.identity = WINDOWS ? new WindowsIdentity(reader) : null;
  }

  static AsynchronousFileChannel channel(Path path, OpenOption... options) throws IOException {
    return AsynchronousFileChannel.open(path, Set.of(options), EXECUTOR);
  }

  private static Object keyOf(Path path, BasicFileAttributes attributes) throws IOException {
    Object key = attributes.fileKey();
    return key != null ? key : path.toRealPath();
  }

  /** Returns the file that a path names now. The caller must {@link #release} it. */
  static OpenFile acquire(Path path, boolean writable) throws IOException {
    synchronized (OPEN) {
      while (true) {
        BasicFileAttributes attributes = regular(path);
        Object key = keyOf(path, attributes);
        OpenFile file = OPEN.get(key);
        if (file != null && WINDOWS && !file.isAt(path)) {
          file = null;
        }
        if (file == null || (writable && file.writer == null)) {
          long inode = WINDOWS ? 0 : (Long) Files.getAttribute(path, "unix:ino");
          AsynchronousFileChannel channel =
              writable ? channel(path, READ, WRITE) : channel(path, READ);
          boolean fresh = file == null;
          file = file != null ? file : new OpenFile(key, inode, channel);
          if (!(fresh && WINDOWS) && !file.stillAt(path)) {
            channel.close();
            continue;
          }
          if (writable) {
            file.writer = channel;
          }
          OPEN.put(key, file);
        }
        file.users++;
        return file;
      }
    }
  }

  private static BasicFileAttributes regular(Path path) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw new CorruptException(
          path + (attributes.isDirectory() ? " is a folder" : " is not a regular file"));
    }
    return attributes;
  }

  private boolean stillAt(Path path) {
    try {
      return isAt(path);
    } catch (IOException e) {
      return false; // The next round reports why.
    }
  }

  /** Tells whether a name leads to this file. */
  boolean isAt(Path path) throws IOException {
    forgetIdentity();
    return attributesAt(path) != null;
  }

  /** Makes the next look at the name thorough, where that costs more. */
  void forgetIdentity() {
    if (identity != null) {
      identity.forget();
    }
  }

  /** Returns this file's attributes, or null if the name no longer leads to it. */
  @Nullable BasicFileAttributes attributesAt(Path path) throws IOException {
    try {
      if (identity != null) {
        return identity.attributesAt(path);
      }
      BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
      return key.equals(keyOf(path, now)) ? now : null;
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  /** Follows the file to a name that it has just got, and under which its key may differ. */
  void renamed(Path path) {
    synchronized (OPEN) {
      try {
        Object next = keyOf(path, Files.readAttributes(path, BasicFileAttributes.class));
        if (!next.equals(key)
            && (WINDOWS ? isAt(path) : Files.getAttribute(path, "unix:ino").equals(inode))) {
          OPEN.remove(key, this);
          key = next;
          OPEN.put(next, this);
        }
      } catch (IOException e) {
        // It has lost the name again, as the next look will tell.
      }
    }
  }

  AsynchronousFileChannel writer() {
    return Objects.requireNonNull(writer);
  }

  void release() throws IOException {
    synchronized (OPEN) {
      if (--users == 0) {
        OPEN.remove(key, this);
        preallocator.close();
        try (reader) {
          if (writer != null) {
            writer().close();
          }
        }
      }
    }
  }
}
