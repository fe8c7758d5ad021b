package io.github.jvol.h5.format;

import io.github.jvol.spi.Resources;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Parsed structures by address, within a budget and without a lock. Entries go into a young
 * generation; when that is full it becomes the old one, from which only what is used again returns.
 * The generations are softly held, because a program may keep any number of views open.
 */
final class StructureCache {
  private final long generationBytes = Math.min(128 << 20, Resources.memory() / 24);
  private static final int ENTRY_BYTES = 160;

  private record Entry(Object value, long bytes) {}

  private record Generations(Map<Long, Entry> young, AtomicLong youngBytes, Map<Long, Entry> old) {}

  private volatile SoftReference<@Nullable Generations> held = new SoftReference<>(null);

  @Nullable Object get(long address) {
    Generations now = held.get();
    if (now == null) {
      return null;
    }
    Long key = key(address);
    Entry entry = now.young().get(key);
    if (entry == null) {
      entry = now.old().get(key);
      if (entry == null) {
        return null;
      }
      put(address, entry.value(), entry.bytes());
    }
    return entry.value();
  }

  void put(long address, Object value, long bytes) {
    Generations now = held.get();
    if (now == null || now.youngBytes().get() > generationBytes) {
      now =
          new Generations(
              new ConcurrentHashMap<>(), new AtomicLong(), now == null ? Map.of() : now.young());
      held = new SoftReference<>(now);
    }
    now.young().put(key(address), new Entry(value, bytes));
    now.youngBytes().addAndGet(bytes + ENTRY_BYTES);
  }

  void clear() {
    held = new SoftReference<>(null);
  }

  /** Addresses are aligned and evenly spaced, which a hash table would turn into collisions. */
  private static long key(long address) {
    return address * 0x9E3779B97F4A7C15L;
  }
}
