package io.github.jvol.h5.storage;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a small new file that nobody else knows of. Making one reads, writes and examines it
 * dozens of times, so it stays here until it is synced, shared or published, or has grown.
 */
final class OwnBytes {
  private static final int MAX_BYTES = 64 << 10;

  private final Consumer<ByteBuffer> file;
  private volatile byte @Nullable [] bytes;
  private int size;
  private boolean unwritten;

  /** The action writes a buffer at the start of the file. */
  OwnBytes(Consumer<ByteBuffer> file) {
    this.file = file;
  }

  /** Starts to stand for an empty file. */
  void start() {
    bytes = new byte[4096];
  }

  /** Brings the file up to date. */
  synchronized void flush() {
    byte[] held = bytes;
    if (held != null && unwritten) {
      file.accept(ByteBuffer.wrap(held, 0, size));
      unwritten = false;
    }
  }

  /** Does so, and leaves all that follows to the file. */
  synchronized void end() {
    flush();
    discard();
  }

  synchronized void discard() {
    bytes = null;
  }

  /** Returns the file's size, or -1 if only the file knows. */
  long size() {
    if (bytes == null) {
      return -1;
    }
    synchronized (this) {
      return bytes == null ? -1 : size;
    }
  }

  /** Reads up to the file's end, or tells that it cannot. */
  boolean read(long position, ByteBuffer into) {
    if (bytes == null) {
      return false;
    }
    synchronized (this) {
      byte[] held = bytes;
      if (held != null && position < size) {
        into.put(held, (int) position, (int) Math.min(into.remaining(), size - position));
      }
      return held != null;
    }
  }

  /** Takes the remaining bytes of a buffer, or tells that it cannot. */
  boolean write(long position, ByteBuffer from) {
    if (bytes == null || !from.hasRemaining()) {
      return false;
    }
    synchronized (this) {
      byte[] held = bytes;
      if (held == null || position > MAX_BYTES - from.remaining()) {
        end();
        return false;
      }
      size = Math.max(size, (int) position + from.remaining());
      held = size > held.length ? Arrays.copyOf(held, Math.min(MAX_BYTES, 2 * size)) : held;
      from.get(held, (int) position, from.remaining());
      bytes = held;
      unwritten = true;
      return true;
    }
  }
}
