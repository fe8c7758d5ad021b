package io.github.jvol.connectors.chunk;

import io.github.jvol.model.DatasetInfo;
import io.github.jvol.model.Elements;
import io.github.jvol.spi.MemoryShare;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The changes of one transaction to chunked datasets. A chunk that was written in part waits here,
 * decoded, so that many small writes encode it once. When they outgrow the transaction's {@link
 * MemoryShare}, the oldest are stored. Call it from one thread at a time.
 */
public final class ChunkEdits {
  /** A chunk that is newer than its stored form. */
  static final class Waiting {
    final Chunks owner;
    final ChunkKey key;
    final Elements elements;

    /** What was written to the stored chunk, or null if it is to be stored whole. */
    @Nullable SmallChange change;

    private long bytes;

    private Waiting(Chunks owner, ChunkKey key, Elements elements) {
      this.owner = owner;
      this.key = key;
      this.elements = elements;
    }
  }

  private final ChunkEngine engine;
  private final long maxBytes;
  private final MemoryShare share = new MemoryShare();
  private final Map<ChunkKey, Waiting> byAge = new LinkedHashMap<>(16, 0.75f, true);
  private final NavigableMap<ChunkKey, Waiting> byPosition = new TreeMap<>();
  private long used;

  /** Whether the budget had no room for a chunk, so that older ones should make way. */
  private boolean crowded;

  ChunkEdits(ChunkEngine engine, long maxBytes) {
    this.engine = engine;
    this.maxBytes = maxBytes;
  }

  /** Opens a chunked dataset for reading and writing. Open each once in a transaction. */
  public ChunkWriter writer(DatasetInfo info, ChunkStore store) {
    return new ChunkWriter(this, engine.chunks(info, store));
  }

  /** Stores every waiting chunk of every dataset. Call it before the commit. */
  public void flush() {
    save(new ArrayList<>(byPosition.values()));
  }

  /**
   * Drops the waiting chunks, and gives their memory back to the budget. Call it when the
   * transaction ends; otherwise that waits for the garbage collector.
   */
  public synchronized void discard() {
    byAge.clear();
    byPosition.clear();
    used = 0;
    share.hold(0);
  }

  void flush(Chunks owner) {
    save(waitingOf(owner));
  }

  synchronized List<Waiting> waitingOf(Chunks owner) {
    ChunkKey first = owner.key(new long[0]);
    return new ArrayList<>(
        byPosition.subMap(first, new ChunkKey(first.array + 1, new long[0])).values());
  }

  synchronized @Nullable Elements get(ChunkKey key) {
    Waiting waiting = byAge.get(key);
    return waiting == null ? null : waiting.elements;
  }

  /** Takes a chunk out while it is changed, so that no other thread stores it meanwhile. */
  synchronized @Nullable Waiting take(ChunkKey key) {
    Waiting waiting = byAge.remove(key);
    if (waiting != null) {
      byPosition.remove(key);
      used -= waiting.bytes;
    }
    return waiting;
  }

  Waiting load(Chunks owner, ChunkKey key) {
    Elements stored = owner.load(key);
    Waiting waiting = new Waiting(owner, key, stored == null ? owner.blank() : stored);
    waiting.change = stored == null ? null : owner.track(key, stored);
    long array = waiting.elements.bytes().capacity();
    waiting.bytes = ChunkCache.weigh(waiting.elements) + HeapRegions.taken(array) - array;
    return waiting;
  }

  synchronized void put(Waiting waiting, long addedBytes) {
    waiting.bytes += addedBytes;
    byAge.put(waiting.key, waiting);
    byPosition.put(waiting.key, waiting);
    used += waiting.bytes;
    share.hold(used);
  }

  /**
   * Lets one more chunk wait if the budget has room, and else stores it under the caller's lease.
   */
  void putOrStore(Waiting waiting, long addedBytes) {
    synchronized (this) {
      if (share.tryHold(used + waiting.bytes + addedBytes)) {
        put(waiting, addedBytes);
        return;
      }
      crowded = true;
    }
    save(waiting);
  }

  private long limit() {
    return Math.min(maxBytes, share.limit());
  }

  /**
   * Stores the older half of the waiting chunks if they are too many. No write may be under way.
   */
  void makeRoom() {
    share.hold(used);
    long limit = limit();
    int kept = crowded ? 0 : 1;
    crowded = false;
    if (used <= limit || byAge.size() <= kept) {
      return;
    }
    List<Waiting> oldest = new ArrayList<>();
    long left = used;
    for (Waiting waiting : byAge.values()) {
      if (left <= limit / 2 || oldest.size() == byAge.size() - kept) {
        break;
      }
      oldest.add(waiting);
      left -= waiting.bytes;
    }
    oldest.sort(Comparator.comparing(waiting -> waiting.key));
    save(oldest);
  }

  /** Returns how many chunks of a size one round of a write may add. */
  long roundSize(long chunkBytes) {
    return Math.max(1, limit() / 2 / (chunkBytes + 192));
  }

  private void save(List<Waiting> chunks) {
    long largest =
        chunks.stream().mapToLong(waiting -> waiting.owner.pipeline.workingBytes()).max().orElse(0);
    Parallel.runSelfLeasing(
        largest, tasks -> chunks.forEach(waiting -> tasks.accept(() -> save(waiting))));
    share.hold(used);
  }

  private void save(Waiting waiting) {
    try (Scratch scratch = Scratch.take(waiting.owner.pipeline.workingBytes())) {
      SmallChange change = waiting.change;
      if (change == null || !waiting.owner.amend(waiting.key, waiting.elements, change, scratch)) {
        waiting.owner.save(waiting.key, waiting.elements, scratch);
      }
    }
    take(waiting.key);
  }
}
