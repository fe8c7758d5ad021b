package io.github.jvol.connectors.chunk;

import io.github.jvol.model.Elements;
import io.github.jvol.spi.Resources;
import java.lang.ref.SoftReference;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decoded chunks within a budget of bytes; the least recently used go first. They are softly held:
 * G1 never moves a large array, so even a cache within its budget can leave no room for the next.
 */
final class ChunkCache {
  static final ChunkCache SHARED = new ChunkCache(() -> Resources.memory() / 3);

  private record Entry(Object file, SoftReference<Elements> chunk, long bytes) {}

  private final LongSupplier budget;
  private final Map<ChunkKey, Entry> entries = new LinkedHashMap<>(64, 0.75f, true);
  private long used;

  ChunkCache(long budget) {
    this(() -> budget);
  }

  private ChunkCache(LongSupplier budget) {
    this.budget = budget;
  }

  /** Estimates the heap that a buffer takes, with the values in its slots. */
  static long weigh(Elements elements) {
    return 192 + elements.heapBytes(0, 1, elements.count());
  }

  boolean canHold(long bytes) {
    return bytes <= budget.getAsLong();
  }

  synchronized @Nullable Elements get(ChunkKey key) {
    Entry entry = entries.get(key);
    return entry == null ? null : entry.chunk().get();
  }

  void put(Object file, ChunkKey key, Elements chunk) {
    Entry entry = new Entry(file, new SoftReference<>(chunk), weigh(chunk));
    if (!canHold(entry.bytes())) {
      return;
    }
    synchronized (this) {
      remove(key);
      entries.put(key, entry);
      used += entry.bytes();
      for (Iterator<Entry> oldest = entries.values().iterator(); !canHold(used); oldest.remove()) {
        used -= oldest.next().bytes();
      }
    }
  }

  synchronized void remove(ChunkKey key) {
    Entry entry = entries.remove(key);
    used -= entry == null ? 0 : entry.bytes();
  }

  synchronized void removeAll(Object file) {
    for (Iterator<Entry> all = entries.values().iterator(); all.hasNext(); ) {
      Entry entry = all.next();
      if (entry.file() == file) {
        used -= entry.bytes();
        all.remove();
      }
    }
  }

  synchronized long used() {
    return used;
  }
}
