package io.github.jvol;

import io.github.jvol.model.Epoch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The epochs of one history that this process has open, through any handle, and so will not prune.
 */
final class Pins {
  private record Key(String alias, UUID history) {
    /** Written out, since the generated one is slow to link. */
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && alias.equals(key.alias) && history.equals(key.history);
    }

    @Override
    public int hashCode() {
      return alias.hashCode() ^ history.hashCode();
    }
  }

  private static final Map<Key, Pins> ALL = new HashMap<>();

  private final List<Key> keys = new ArrayList<>();
  private final NavigableMap<Long, Integer> open = new TreeMap<>();

  /** The floors of the prunes that are under way. */
  private final List<Long> pruning = new ArrayList<>();

  private volatile long oldestKept;

  private Pins() {}

  /** Pins an epoch, or returns null if this process is pruning it. */
  static @Nullable Pins pin(FileIdentity file, Epoch epoch) {
    synchronized (ALL) {
      Pins pins = null;
      for (String alias : file.aliases()) {
        pins = pins != null ? pins : ALL.get(new Key(alias, epoch.history()));
      }
      pins = pins != null ? pins : new Pins();
      long number = epoch.number();
      if (!pins.pruning.isEmpty() && number < Collections.max(pins.pruning)) {
        return null;
      }
      pins.answerTo(file, epoch.history());
      pins.open.merge(number, 1, Integer::sum);
      return pins;
    }
  }

  /** Makes these the pins of all the file's aliases. The caller holds one of them. */
  void answerTo(FileIdentity file, UUID history) {
    synchronized (ALL) {
      for (String alias : file.aliases()) {
        Key key = new Key(alias, history);
        if (ALL.putIfAbsent(key, this) == null) {
          keys.add(key);
        }
      }
    }
  }

  void unpin(long epoch) {
    synchronized (ALL) {
      open.computeIfPresent(epoch, (number, count) -> count == 1 ? null : count - 1);
      if (open.isEmpty()) {
        keys.forEach(key -> ALL.remove(key, this));
      }
    }
  }

  boolean isPruned(long epoch) {
    return epoch < oldestKept;
  }

  /** Notes that the file has an epoch again that this process had pruned. */
  void revive(long epoch) {
    synchronized (ALL) {
      oldestKept = Math.min(oldestKept, epoch);
    }
  }

  /** Prunes below the wanted epoch, or below the oldest open one if that comes first. */
  void prune(long wanted, LongConsumer pruner) {
    Long floor;
    synchronized (ALL) {
      floor = open.isEmpty() ? wanted : Math.min(wanted, open.firstKey());
      pruning.add(floor);
    }
    long reached = 0;
    try {
      pruner.accept(floor);
      reached = floor;
    } finally {
      synchronized (ALL) {
        pruning.remove(floor);
        oldestKept = Math.max(oldestKept, reached);
      }
    }
  }
}
