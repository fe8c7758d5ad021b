package io.github.jvol.connectors.kv;

import io.github.jvol.error.BusyException;
import io.github.jvol.error.StaleException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the keys that a head does not lead to, in a {@link ConditionalStore}.
 *
 * <p>Those of an epoch that somebody else has won can go at once. Those of the next epoch, or of
 * another history, may be a living writer's. They go when that has put nothing for a while, and
 * only after the head's fence has changed, so that a writer that was only slow cannot commit.
 */
final class Collector {
  private final CheckedStore backend;
  private final ConditionalHead stored;
  private final Duration grace;
  private final HeadRecord head;

  Collector(CheckedStore backend, ConditionalHead stored, Duration grace) {
    this.backend = backend;
    this.stored = stored;
    this.grace = grace;
    head = current();
  }

  private HeadRecord current() {
    return Objects.requireNonNullElse(stored.get(), HeadRecord.before(new UUID(0, 0)));
  }

  void run() {
    String own = HistoryKeys.nameOf(head.history());
    Map<String, Instant> times = backend.listTimes();
    Set<String> lost = new HashSet<>();
    Map<String, List<String>> unfinished = new HashMap<>();
    for (String key : times.keySet()) {
      HistoryKeys.ownerOf(key)
          .ifPresent(
              owner -> {
                if (owner.equals(own)
                    && (head.isEmpty() || HistoryKeys.epochOf(key) <= head.newest())) {
                  lost.add(key);
                } else {
                  unfinished.computeIfAbsent(owner, unused -> new ArrayList<>()).add(key);
                }
              });
    }
    if (!head.isEmpty()) {
      spareUsed(lost);
    }
    backend.deleteAll(lost);
    Instant now = Instant.now();
    List<String> old =
        unfinished.values().stream()
            .filter(
                keys ->
                    grace.isZero()
                        || keys.stream()
                            .map(times::get)
                            .allMatch(time -> Duration.between(time, now).compareTo(grace) > 0))
            .flatMap(List::stream)
            .toList();
    if (!old.isEmpty() && stored.replace(this::fenced) != null) {
      backend.deleteAll(old);
    }
  }

  /** If a writer has committed meanwhile, the keys may be its own, and are left. */
  private @Nullable HeadRecord fenced() {
    HeadRecord now = current();
    return now.history().equals(head.history()) && now.newest() == head.newest()
        ? now.with(now.tip().withFence(DraftKeys.newId()))
        : null;
  }

  private void spareUsed(Set<String> keys) {
    HistoryKeys history = new HistoryKeys(backend, head.history());
    history.saw(head);
    for (long epoch = head.swept(); epoch <= head.newest(); epoch++) {
      keys.remove(history.commitKey(epoch));
    }
    try {
      Consumer<Blob> spare = blob -> keys.remove(history.keyOf(blob));
      new Census(history, head).visit(spare, spare, (record, epoch) -> {});
    } catch (StaleException e) {
      throw new BusyException("another writer is pruning or replacing the file", e);
    }
  }
}
