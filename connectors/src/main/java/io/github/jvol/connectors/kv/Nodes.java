package io.github.jvol.connectors.kv;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.github.jvol.spi.Resources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** One history's nodes, through a cache. A key is fetched once, however many threads want it. */
final class Nodes {
  /** What is cached is a node by its {@link Blob}, or the stored nodes of a key by its name. */
  private record Cached(Object owner, Object what) {}

  private record Fetched(List<byte[]> nodes) {}

  /** One cache for all files, so that they do not add up. */
  private static final Cache<Cached, Object> CACHE =
      CacheBuilder.newBuilder()
          .maximumWeight(Math.min(64 << 20, Resources.memory() / 24))
          .<Cached, Object>weigher((key, value) -> weigh(value))
          .softValues()
          .build();

  private final Object owner = new Object();
  private final HistoryKeys history;
  private final Map<String, CountDownLatch> arriving = new ConcurrentHashMap<>();

  Nodes(HistoryKeys history) {
    this.history = history;
  }

  private static int weigh(Object value) {
    return value instanceof Fetched fetched
        ? 128 + fetched.nodes.stream().mapToInt(node -> node.length).sum()
        : ((TreeNode) value).weight();
  }

  @Nullable TreeNode cached(Blob blob) {
    return (TreeNode) CACHE.getIfPresent(new Cached(owner, blob));
  }

  private @Nullable Fetched fetched(String key) {
    return (Fetched) CACHE.getIfPresent(new Cached(owner, key));
  }

  boolean has(Blob blob) {
    return cached(blob) != null
        || history.hot(blob) != null
        || fetched(history.keyOf(blob)) != null;
  }

  /** Returns a node for a view of an epoch. */
  TreeNode get(Blob blob, long epoch) {
    TreeNode node = cached(blob);
    while (node == null) {
      String key = history.keyOf(blob);
      CountDownLatch other = arriving.putIfAbsent(key, new CountDownLatch(1));
      if (other != null) {
        // If that thread fails, this one tries by itself, and has its own error.
        Uninterruptibles.awaitUninterruptibly(other);
        node = cached(blob);
        continue;
      }
      try {
        node = cached(blob);
        if (node == null) {
          node =
              TreeNode.decode(
                  history.verified(blob, stored(blob, key, epoch)), base -> get(base, epoch));
          remember(blob, node);
        }
      } finally {
        arrived(key);
      }
    }
    return node;
  }

  private void arrived(String key) {
    Objects.requireNonNull(arriving.remove(key)).countDown();
  }

  private byte[] stored(Blob blob, String key, long epoch) {
    byte[] hot = history.hot(blob);
    if (hot != null) {
      return hot;
    }
    Fetched fetched = fetched(key);
    if (!blob.isPacked()) {
      CACHE.invalidate(new Cached(owner, key));
      return fetched != null ? fetched.nodes.get(0) : history.required(key, epoch);
    }
    List<byte[]> pack =
        (fetched != null ? fetched : keep(blob, key, history.required(key, epoch))).nodes;
    return NodePack.nodeOf(pack, blob);
  }

  private Fetched keep(Blob blob, String key, byte[] value) {
    Fetched fetched = new Fetched(blob.isPacked() ? NodePack.decode(key, value) : List.of(value));
    CACHE.put(new Cached(owner, key), fetched);
    return fetched;
  }

  /**
   * Fetches nodes together, and then what they are deltas on. What is missing or damaged is left
   * for {@link #get} to report. It never waits for another thread, so the two cannot deadlock.
   */
  void prefetch(Collection<Blob> blobs) {
    Map<String, Blob> claimed = new HashMap<>();
    List<Blob> bases = new ArrayList<>();
    try {
      for (Blob blob : blobs) {
        if (has(blob)) {
          continue;
        }
        String key = history.keyOf(blob);
        if (arriving.putIfAbsent(key, new CountDownLatch(1)) == null) {
          if (!has(blob)) {
            claimed.put(key, blob);
          } else {
            arrived(key);
          }
        }
      }
      Map<String, byte[]> values = history.getAll(claimed.keySet());
      claimed.forEach(
          (key, blob) -> {
            byte[] value = values.get(key);
            if (value != null
                && (blob.isPacked() ? SealedValue.isWhole(value) : blob.matches(value))) {
              keep(blob, key, value);
              Optional.ofNullable(blob.isPacked() ? null : TreeNode.baseOf(value))
                  .ifPresent(bases::add);
            }
          });
    } finally {
      claimed.keySet().forEach(this::arrived);
    }
    if (!bases.isEmpty()) {
      prefetch(bases);
    }
  }

  void remember(Blob blob, TreeNode node) {
    CACHE.put(new Cached(owner, blob), node);
  }

  void forget(Blob blob) {
    CACHE.invalidate(new Cached(owner, blob));
  }
}
