package io.github.jvol.connectors.kv;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.github.jvol.connectors.chunk.Parallel;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.StaleException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Deletes what only pruned epochs used. A list goes only after all that it names is gone for good,
 * so after a crash, or beside a rival, a missing list is work that was done.
 */
final class Sweep {
  private static final int KEYS_AT_ONCE = 8192;

  private final HistoryKeys history;
  private final CheckedStore backend;
  private final HeadRecord head;
  private final List<String> doomed = new ArrayList<>();

  /** One freed node of each pack that has any. */
  private final Map<String, Blob> packs = new HashMap<>();

  Sweep(HistoryKeys history, HeadRecord head) {
    this.history = history;
    this.head = head;
    backend = history.backend;
  }

  static void run(HistoryKeys history, Turn turn) {
    HeadRecord head = turn.head();
    if (head.swept() < head.oldest()) {
      try {
        new Sweep(history, head).delete();
        turn.noteSwept(head.oldest());
      } catch (StaleException | BusyException e) {
        // A rival has pruned further or replaced the file, and does the rest.
      }
    }
  }

  void delete() {
    backend.sync();
    List<Blob> pages = new ArrayList<>();
    Commit oldest = null;
    for (long from = head.swept() + 1; from <= head.oldest(); from += HistoryKeys.RECORDS_AT_ONCE) {
      long to = Math.min(head.oldest(), from + HistoryKeys.RECORDS_AT_ONCE - 1);
      Map<Long, Commit> commits = history.commits(head, from, to);
      oldest = commits.get(head.oldest());
      for (Commit commit : commits.values()) {
        commit.freed().forEach(this::free);
        pages.addAll(commit.freedPages());
      }
    }
    for (List<Blob> some : Lists.partition(pages, HistoryKeys.RECORDS_AT_ONCE)) {
      Map<String, byte[]> lists = backend.getAll(Lists.transform(some, history::keyOf));
      for (Blob page : some) {
        byte[] list = lists.get(history.keyOf(page));
        if (list != null) {
          Blob.readList(ByteBuffer.wrap(history.verified(page, list))).forEach(this::free);
        }
      }
    }
    freePacks(oldest);
    backend.deleteAll(doomed);
    backend.sync();
    if (!pages.isEmpty()) {
      backend.deleteAll(Lists.transform(pages, history::keyOf));
      backend.sync();
    }
    backend.deleteAll(
        LongStream.range(head.swept(), head.oldest()).mapToObj(history::commitKey).toList());
  }

  private void free(Blob blob) {
    history.nodes.forget(blob);
    if (blob.isPacked()) {
      packs.put(history.keyOf(blob), blob);
      return;
    }
    doomed.add(history.keyOf(blob));
    if (doomed.size() == KEYS_AT_ONCE) {
      backend.deleteAll(doomed);
      doomed.clear();
    }
  }

  /**
   * An epoch has only its own nodes and its parent's, so the oldest speaks for all that are kept.
   */
  private void freePacks(@Nullable Commit record) {
    if (packs.isEmpty()) {
      return;
    }
    Tree oldest =
        new Tree(
            history, head.oldest(), record != null ? record : history.commit(head, head.oldest()));
    for (List<String> some : Iterables.partition(packs.keySet(), 32)) {
      Map<String, byte[]> values = backend.getAll(some);
      Set<String> unused = ConcurrentHashMap.newKeySet();
      // The ways to their nodes lead through other packs, each of which is a request.
      Parallel.runIo(
          Math.max(1, backend.readsInFlight()),
          tasks ->
              values.forEach(
                  (key, value) ->
                      tasks.accept(
                          () -> {
                            if (!isUsed(key, value, oldest)) {
                              unused.add(key);
                            }
                          })));
      doomed.addAll(unused);
    }
  }

  private boolean isUsed(String key, byte[] pack, Tree tree) {
    Blob freed = Objects.requireNonNull(packs.get(key));
    Predicate<Blob> inPack =
        blob -> blob.epoch() == freed.epoch() && blob.keySerial() == freed.keySerial();
    return NodePack.decode(key, pack).stream()
        .map(TreeNode::decodeWhole)
        .anyMatch(node -> tree.passes(node.ownKey(), inPack));
  }
}
