package io.github.jvol.connectors.kv;

import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Where one file lives: byte strings under keys, and locks. Every store of that file, in any
 * process, sees a change as soon as its call has returned.
 *
 * <p>A key or lock name has 1 to 80 lower-case ASCII letters, digits and hyphens, so it is safe as
 * a file name. It never holds a user's text. Methods are called from several threads at once, and a
 * key may be read while it is changed, but two changes of one key never overlap. Different keys may
 * be changed at once, also by different processes: a creator and a writer hold different locks.
 * Nobody changes an array that was put or returned, so a store may keep and share it.
 *
 * <p>A change that throws may or may not have happened. A store need not check its bytes: all are
 * covered by checksums.
 *
 * <p>Rules 25.1 to 25.11.
 */
public interface KeyValueStore extends Closeable {
  /** Returns a key's value, or null if it has none, also if the file was never made. */
  byte @Nullable [] get(String key) throws IOException;

  /**
   * Sets a key's value atomically: a reader, also after a crash, finds the old value or the new one
   * and never a mixture. It is called only while this store holds a lock.
   */
  void put(String key, byte[] value) throws IOException;

  /** Removes a key, if it is there. */
  void delete(String key) throws IOException;

  /**
   * Returns all keys, in any order. One that is put or deleted meanwhile may be left out. Other
   * names are ignored, and a key without a value does no harm: name one whose put was cut short, to
   * have it deleted. This serves clean-up alone, so it may be slow.
   */
  Collection<String> list() throws IOException;

  /**
   * Makes all puts and deletes that have returned survive the death of the machine. Until then any
   * of them may be lost, in any order. It is never called under {@code sync=false}.
   */
  void sync() throws IOException;

  /**
   * Takes one of the file's locks without waiting, or returns null if anybody holds it, even this
   * store. The lock ends when it is closed, from any thread, or when its process dies. {@link
   * FileLocks} does this with a file.
   */
  @Nullable Closeable tryLock(String name) throws IOException;

  /** Releases a connection, if the store has one. Its locks have been closed. */
  @Override
  default void close() throws IOException {}
}
