package io.github.jvol.daos.sim;

import com.google.common.hash.Hashing;
import io.github.jvol.connectors.chunk.Parallel;
import io.github.jvol.daos.store.Change;
import io.github.jvol.daos.store.Key;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A pool's targets: where a dkey lives, and what is done on all of them at once.
 *
 * @param durable whether a flush reaches the disk
 */
record Targets(List<TargetDatabase> all, boolean durable) {
  /** Places a dkey by jump consistent hashing: one more target would take only its own share. */
  static int place(long object, Key dkey, int count) {
    return Hashing.consistentHash(
        Hashing.murmur3_128().newHasher().putLong(object).putBytes(dkey.bytes()).hash(), count);
  }

  TargetDatabase of(long object, Key dkey) {
    return all.get(all.size() == 1 ? 0 : place(object, dkey, all.size()));
  }

  /** Sorts changes by target, keeping their order. An object's punch goes to every one. */
  Map<TargetDatabase, List<Change>> route(List<? extends Change> changes) {
    Map<TargetDatabase, List<Change>> routes = new LinkedHashMap<>();
    for (Change change : changes) {
      for (TargetDatabase target : concerned(change)) {
        routes.computeIfAbsent(target, unused -> new ArrayList<>()).add(change);
      }
    }
    return routes;
  }

  private List<TargetDatabase> concerned(Change change) {
    if (change instanceof Change.Update update) {
      return List.of(of(update.address().object(), update.address().dkey()));
    }
    Change.Punch punch = (Change.Punch) change;
    Key dkey = punch.dkey();
    return dkey == null ? all : List.of(of(punch.object(), dkey));
  }

  static void inParallel(Collection<TargetDatabase> targets, Consumer<TargetDatabase> action) {
    Parallel.run(
        TargetDatabase.PIECE_BYTES,
        tasks -> targets.forEach(target -> tasks.accept(() -> action.accept(target))));
  }

  void flush() {
    inParallel(all, target -> target.flush(durable));
  }

  /**
   * Removes a handle's writes for good: if they came back after a power loss, they would pass as
   * committed. It flushes even if it found none, since a rival may just have removed them.
   */
  void discard(long container, long handle, long first, long last) {
    inParallel(all, target -> target.discard(container, handle, first, last));
    flush();
  }

  void purge(long container) {
    inParallel(all, target -> target.purge(container));
    flush();
  }
}
