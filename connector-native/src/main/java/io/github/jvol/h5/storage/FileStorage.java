package io.github.jvol.h5.storage;

import io.github.jvol.connectors.disk.LocalFiles;
import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.ClosedException;
import io.github.jvol.error.DeniedException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StaleException;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.spi.Locking;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.ClosedChannelException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One file as storage. Whatever reads a file that a transaction may be open on must use this class:
 * closing any other stream or channel on the file could drop the writer's lock.
 */
public final class FileStorage implements Storage {
  /** The JDK copies a heap buffer through a direct one of its full size, which the thread keeps. */
  private static final int MAX_HEAP_TRANSFER = 256 << 10;

  private final OpenFile file;
  private final boolean writable;
  private final Locking locking;
  private final OwnBytes own = new OwnBytes(bytes -> transfer(0, bytes, true));
  private volatile Path path;
  private volatile boolean closed;
  private @Nullable HiddenFile hidden;
  private @Nullable WriterLock lock;

  /** The locked file whose place this one is to take. */
  private @Nullable FileStorage predecessor;

  /** Takes over a file that has been acquired. */
  FileStorage(Path path, OpenFile file, boolean writable, Locking locking) {
    this.path = path;
    this.file = file;
    this.writable = writable;
    this.locking = locking;
  }

  /** Opens a file that will not be locked, or only in the default way. */
  public static FileStorage open(Path path, boolean writable) {
    return open(path, writable, Locking.BEST_EFFORT);
  }

  /**
   * Opens a file.
   *
   * @throws NotFoundException if there is none
   */
  public static FileStorage open(Path path, boolean writable, Locking locking) {
    Path absolute = path.toAbsolutePath();
    try {
      while (true) {
        try {
          return new FileStorage(absolute, OpenFile.acquire(absolute, writable), writable, locking);
        } catch (NoSuchFileException e) {
          if (!FileNames.exists(absolute)) {
            throw e;
          }
        }
      }
    } catch (IOException e) {
      throw failure("open", path, e);
    }
  }

  /**
   * Makes an empty file under a hidden name beside the given one, until {@link #publish}.
   *
   * @throws AlreadyExistsException if the name is taken, unless replacing
   */
  public static FileStorage create(Path path, boolean replace, Locking locking) {
    return create(path, replace, locking, null);
  }

  /**
   * Does the same for a file whose name differs with each attempt.
   *
   * @param role stays the same, so that the next attempt removes what a killed one left
   */
  public static FileStorage create(
      Path path, boolean replace, Locking locking, @Nullable String role) {
    try {
      boolean exists = FileNames.exists(path);
      if (exists ? !replace || Files.isDirectory(path) : !replace && Files.isSymbolicLink(path)) {
        throw new FileAlreadyExistsException(path.toString());
      }
      Path target =
          exists && Files.isSymbolicLink(path) ? path.toRealPath() : path.toAbsolutePath();
      HiddenFile hidden =
          HiddenFile.create(
              target, role != null ? role : String.valueOf(target.getFileName()), replace, locking);
      FileStorage storage = new FileStorage(hidden.path(), hidden.file(), true, locking);
      storage.hidden = hidden;
      storage.own.start();
      return storage;
    } catch (NoSuchFileException e) {
      throw new NotFoundException("cannot create " + path + ": its folder does not exist", e);
    } catch (IOException e) {
      throw failure("create", path, e);
    }
  }

  /**
   * Makes an empty file that will take this locked one's place, with its rights of access. It
   * closes this one when it is published or closed.
   */
  public FileStorage successor() {
    FileStorage next = create(path, true, locking);
    next.predecessor = this;
    try {
      handOver(next.path);
      return next;
    } catch (RuntimeException | Error e) {
      next.close();
      throw e;
    }
  }

  private void handOver(Path heir) {
    try {
      checkLock();
      if (!file.isAt(path)) {
        throw replaced();
      }
      FileAccess.copy(path, heir);
    } catch (IOException e) {
      throw failure("pass on the owner and permissions of", path, e);
    }
  }

  /**
   * Removes the file. Handles that have it open go on reading it.
   *
   * @throws BusyException if a writer holds it
   */
  public synchronized void delete() {
    try {
      lockByName();
      FileNames.deleteForGood(path);
    } catch (StaleException e) {
      throw new NotFoundException("another program has just replaced or deleted " + path, e);
    } catch (IOException e) {
      throw failure("delete", path, e);
    } finally {
      unlock();
    }
  }

  /** Takes the lock, and fails unless the name then still leads to this file. */
  void lockByName() throws IOException {
    lock();
    if (!file.isAt(path)) {
      throw replaced();
    }
  }

  /** Returns the error for a change to a file that has lost its name. */
  public static StaleException replaced() {
    return new StaleException("the file has been replaced or deleted since it was opened");
  }

  /** Opens, for writing, the file behind a {@link #handle}. */
  public static FileStorage join(byte[] handle) {
    return open(Path.of(new String(handle, StandardCharsets.UTF_8)), true);
  }

  @Override
  public Optional<byte[]> handle() {
    own.end();
    return Optional.of(path.toString().getBytes(StandardCharsets.UTF_8));
  }

  @Override
  public Stamp stamp() {
    long size = own.size();
    if (size >= 0) {
      return new Stamp(file.inode, size, Instant.EPOCH, true);
    }
    try {
      Stamp stamp = stampByName();
      if (stamp == null) {
        synchronized (this) { // Publishing may be changing the name just now.
          stamp = stampByName();
        }
      }
      return stamp != null ? stamp : new Stamp(0, reader().size(), Instant.EPOCH, false);
    } catch (IOException e) {
      throw failure("examine", path, e);
    }
  }

  private @Nullable Stamp stampByName() throws IOException {
    BasicFileAttributes now = file.attributesAt(path);
    return now == null
        ? null
        : new Stamp(file.inode, now.size(), now.lastModifiedTime().toInstant(), true);
  }

  @Override
  public void read(long position, ByteBuffer into) {
    if (!own.read(position, into)) {
      transfer(position, into, false);
    }
  }

  @Override
  public void write(long position, ByteBuffer from) {
    if (!own.write(position, from)) {
      transfer(position, from, true);
    }
  }

  @Override
  public boolean willWrite(long position, long bytes) {
    own.end();
    return writable && !closed && file.preallocator.allocate(file, path, position, bytes);
  }

  private void transfer(long position, ByteBuffer buffer, boolean write) {
    int limit = buffer.limit();
    try {
      AsynchronousFileChannel channel = write ? writer() : reader();
      long at = position;
      while (buffer.position() < limit) {
        if (!buffer.isDirect()) {
          buffer.limit((int) Math.min(limit, (long) buffer.position() + MAX_HEAP_TRANSFER));
        }
        int count = await(write ? channel.write(buffer, at) : channel.read(buffer, at));
        if (count < 0) {
          return;
        }
        at += count;
      }
    } catch (IOException e) {
      throw failure(write ? "write" : "read", path, e);
    } finally {
      buffer.limit(limit);
    }
  }

  private static int await(Future<Integer> transfer) throws IOException {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return transfer.get();
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (ExecutionException e) {
          throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public void sync() {
    own.flush();
    try {
      writer().force(false);
    } catch (IOException e) {
      throw failure("sync", path, e);
    }
  }

  @Override
  public void truncate(long size) {
    own.end();
    try {
      writer().truncate(size);
    } catch (IOException e) {
      throw failure("truncate", path, e);
    }
  }

  private AsynchronousFileChannel reader() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    return file.reader;
  }

  private AsynchronousFileChannel writer() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    if (!writable) {
      throw new DeniedException(path + " was opened read-only");
    }
    return file.writer();
  }

  @Override
  public synchronized void lock() {
    try {
      if (closed) {
        throw new ClosedChannelException();
      }
      WriterLock mine = lock != null ? lock : new WriterLock(file, !writable, locking);
      lock = mine;
      mine.acquire(path, hidden != null);
      file.forgetIdentity();
    } catch (IOException e) {
      throw failure("lock", path, e);
    }
  }

  @Override
  public synchronized void checkLock() {
    try {
      if (lock != null) {
        lock.check();
      }
    } catch (IOException e) {
      throw failure("check the lock of", path, e);
    }
  }

  @Override
  public synchronized void unlock() {
    try {
      if (lock != null) {
        lock.release();
      }
    } catch (IOException e) {
      throw failure("unlock", path, e);
    }
  }

  @Override
  public void publish(boolean durably) {
    rename();
    if (durably) {
      syncFolder(path.resolveSibling("."));
    }
  }

  /** Makes the names in a folder survive a power loss. */
  public static void syncFolder(Path path) {
    try {
      LocalFiles.syncFolder(path);
    } catch (IOException e) {
      throw new UnknownOutcomeException("cannot sync the folder " + path + ": " + e, e);
    }
  }

  private synchronized void rename() {
    own.end();
    HiddenFile unnamed = Objects.requireNonNull(hidden, "the file has its name already");
    try {
      FileStorage old = predecessor;
      if (old != null) {
        old.handOver(path);
      }
      unnamed.publish(locking, old != null);
      path = unnamed.target();
      hidden = null;
      if (old != null) {
        old.close();
      }
      unnamed.dropSign();
    } catch (IOException e) {
      throw failure("create", unnamed.target(), e);
    }
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    own.discard();
    FileStorage old = predecessor;
    try (old) {
      try {
        if (lock != null) {
          lock.close();
        }
        if (hidden != null) {
          hidden.discard(); // While the name is still this creator's.
        }
      } finally {
        file.release();
      }
    } catch (IOException e) {
      throw failure("close", path, e);
    }
  }

  private static JvolException failure(String action, Path path, IOException e) {
    String prefix = "cannot " + action + " " + path + ": ";
    if (e instanceof NoSuchFileException) {
      return new NotFoundException("there is no file " + path, e);
    } else if (e instanceof FileAlreadyExistsException) {
      return new AlreadyExistsException(path + " already exists", e);
    } else if (e instanceof AccessDeniedException) {
      return new DeniedException(prefix + "permission denied", e);
    } else if (e instanceof ClosedChannelException) {
      return new ClosedException(prefix + "it has been closed", e);
    }
    return new StorageException(
        prefix + (e instanceof FileSystemException f ? f.getReason() : e.getMessage()), e);
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
