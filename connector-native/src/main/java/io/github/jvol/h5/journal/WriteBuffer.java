package io.github.jvol.h5.journal;

import io.github.jvol.h5.storage.Storage;
import io.github.jvol.spi.MemoryShare;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes to space that no epoch uses, where order does not matter. Small ones wait, and reach the
 * storage sorted and joined. Large ones go straight through, from many threads at once.
 */
final class WriteBuffer {
  private static final int MAX_WAITING_WRITE = 16 << 10;
  private static final int MAX_WAITING_BYTES = 4 << 20;
  private static final int MAX_GAP = 4096;
  private static final ByteBuffer NONE = Buffers.allocate(0);

  private final Storage storage;
  private final Runnable beforeFirstWrite;
  private final Runnable beforeLaterWrites;
  private final Extents waiting = new Extents();
  private final @Nullable Extents written;
  private @Nullable MemoryShare budget;
  private ByteBuffer bytes = NONE;
  private ByteBuffer run = NONE;
  private final long firstEnd;
  private long runStart;
  private long end;
  private boolean started;
  private boolean shared;

  /**
   * Starts on storage that ends at a position once the first action has run.
   *
   * @param written receives the ranges before that position that are written and not discarded
   */
  WriteBuffer(
      Storage storage,
      long end,
      @Nullable Extents written,
      Runnable beforeFirstWrite,
      Runnable beforeLaterWrites) {
    this.written = written;
    this.firstEnd = end;
    this.storage = storage;
    this.end = end;
    this.beforeFirstWrite = beforeFirstWrite;
    this.beforeLaterWrites = beforeLaterWrites;
  }

  /** Runs the action that must precede a write. */
  synchronized void start() {
    if (!started) {
      beforeFirstWrite.run();
      started = true;
    } else {
      beforeLaterWrites.run();
    }
  }

  synchronized boolean isStarted() {
    return started;
  }

  /** Writes what waits, and expects others to write to the same space from now on. */
  synchronized void share() {
    flush();
    shared = true;
  }

  synchronized boolean isShared() {
    return shared;
  }

  /** Returns how long the storage is, if nobody else writes to it. */
  synchronized long end() {
    return end;
  }

  void write(long position, ByteBuffer from) {
    int length = from.remaining();
    synchronized (this) {
      if (written != null && position < firstEnd) {
        written.add(position, length);
      }
      if (length <= MAX_WAITING_WRITE) {
        boolean counts = bytes.position() + length > MAX_WAITING_WRITE;
        if (counts && bytes.position() + length > allowance()) {
          writeWaiting();
          if (bytes.capacity() > 2 * allowance()) {
            dropBuffers();
          }
        }
        waiting.put(position, length, bytes.position());
        bytes = Buffers.withRoom(bytes, length).put(from);
        if (counts) {
          budget().hold((long) bytes.capacity() + run.capacity());
        }
        return;
      }
      start();
      waiting.remove(position, length);
      end = Math.max(end, position + length);
    }
    storage.write(position, from);
  }

  /** Hears that all of a range is about to be written. */
  void willWrite(long position, long length) {
    if (length <= MAX_WAITING_BYTES) {
      return;
    }
    synchronized (this) {
      start();
      if (storage.willWrite(position, length)) {
        // However far it has grown, the last byte makes its length known.
        end = Math.max(end, position + length);
        storage.write(position + length - 1, Buffers.allocate(1));
      }
    }
  }

  private long allowance() {
    return Math.min(MAX_WAITING_BYTES, budget().limit() / 4);
  }

  /** A small commit never asks, and saves the time. */
  private MemoryShare budget() {
    if (budget == null) {
      budget = new MemoryShare();
    }
    return budget;
  }

  synchronized void discard(long position, long length) {
    waiting.remove(position, length);
    if (written != null) {
      written.remove(position, length);
    }
  }

  /** Fills a whole buffer. What lies past the storage's end reads as zeros. */
  void read(long position, ByteBuffer window) {
    synchronized (this) {
      if (waiting.intersects(position, window.limit())) {
        if (!waiting.intersects(position, 1)
            || waiting.runEnd(position) < position + window.limit()) {
          readStored(position, window);
        }
        waiting.copyOver(
            position,
            window,
            (source, into) ->
                into.put(bytes.array(), bytes.arrayOffset() + (int) source, into.remaining()));
        return;
      }
    }
    readStored(position, window);
  }

  private void readStored(long position, ByteBuffer window) {
    storage.read(position, window);
    Buffers.fillWithZeros(window);
  }

  /** Writes what waits. A kept editor holds on to its last transaction, so the buffers go too. */
  synchronized void flush() {
    writeWaiting();
    dropBuffers();
  }

  private void dropBuffers() {
    bytes = run = NONE;
    if (budget != null) {
      budget.hold(0);
    }
  }

  private void writeWaiting() {
    start();
    waiting.forEach(
        (position, length, source) -> {
          if (run.position() == 0 && !waiting.intersects(position + length, MAX_GAP + 1)) {
            end = Math.max(end, position + length);
            storage.write(position, bytes.slice((int) source, (int) length));
            return;
          }
          long runEnd = runStart + run.position();
          long gap = position - runEnd;
          // Nothing has been written past the storage's end, so a gap there can be filled.
          boolean joins = gap == 0 || (gap <= MAX_GAP && runEnd >= end && !shared);
          if (run.position() == 0 || !joins || run.position() >= MAX_WAITING_BYTES / 4) {
            writeRun();
            runStart = position;
            gap = 0;
          }
          run = Buffers.withRoom(run, (int) (gap + length));
          int at = run.arrayOffset() + run.position();
          Arrays.fill(run.array(), at, at + (int) gap, (byte) 0);
          run.position(run.position() + (int) gap)
              .put(bytes.array(), bytes.arrayOffset() + (int) source, (int) length);
        });
    writeRun();
    waiting.clear();
    bytes.clear();
  }

  private void writeRun() {
    if (run.position() > 0) {
      end = Math.max(end, runStart + run.position());
      storage.write(runStart, run.flip());
      run.clear();
    }
  }
}
