package io.github.jvol.connectors.kv;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The keys that one draft puts. Their numbers start at random, so no other writer has them. */
final class DraftKeys {
  /** How much the head carries at most. A value that is read by ranges is larger. */
  private static final int CARRIED_BYTES = BlockSums.LEAST_VALUE - 1;

  /** Seeded by the system, since processes that start together must not agree. */
  private static final SecureRandom RANDOM = new SecureRandom();

  /** The first number, which is also the writer's id. It is never 0. */
  final long first = 1 + RANDOM.nextLong(Blob.FIRST_SERIALS);

  final Uploads uploads;
  private final HistoryKeys history;
  private final long epoch;
  private final Turn turn;
  private final List<Blob> droppedOfTasks = new ArrayList<>();
  private long next = first;
  private @Nullable NodePack pack;

  /** What is kept back for the head to carry, by number. */
  private final Map<Long, byte[]> held = new HashMap<>();

  /** How much more may be, or -1 once the draft puts its keys itself. */
  private long room;

  DraftKeys(HistoryKeys history, long epoch, Turn turn) {
    this.history = history;
    this.epoch = epoch;
    this.turn = turn;
    uploads = new Uploads(history);
    room = history.backend.isConditional() ? CARRIED_BYTES : -1;
  }

  /** Returns a number that stands for one writer or change. */
  static long newId() {
    return RANDOM.nextLong();
  }

  private synchronized long nextSerial() {
    if (next == first) {
      turn.beforeStoring();
    }
    return next++;
  }

  Blob store(byte[] bytes) {
    long serial = nextSerial();
    put(serial, bytes);
    return Blob.of(epoch, serial, bytes);
  }

  private void put(long serial, byte[] bytes) {
    synchronized (this) {
      if (bytes.length <= room) {
        room -= bytes.length;
        held.put(serial, bytes);
        history.unsent.put(history.blobKey(epoch, serial), bytes);
        return;
      }
    }
    carryNothing();
    uploads.put(history.blobKey(epoch, serial), bytes);
  }

  /** Starts to put what was kept back, and keeps back no more. */
  synchronized void carryNothing() {
    room = -1;
    for (Long serial : List.copyOf(held.keySet())) {
      String key = history.blobKey(epoch, serial);
      uploads.put(key, Objects.requireNonNull(held.get(serial)));
      held.remove(serial);
    }
  }

  /** Returns what the head must carry. */
  synchronized Map<Long, byte[]> carried() {
    return Map.copyOf(held);
  }

  /** Forgets what was kept back, once the draft has ended. */
  synchronized void release() {
    held.keySet().forEach(serial -> history.unsent.remove(history.blobKey(epoch, serial)));
    held.clear();
  }

  /** Adds a node to the open pack. Only one thread stores nodes at a time. */
  Blob pack(byte[] node) {
    NodePack open = pack != null ? pack : new NodePack(epoch, nextSerial());
    pack = open;
    Blob blob = open.add(node);
    if (open.isFull()) {
      closePack();
    }
    return blob;
  }

  void closePack() {
    NodePack open = pack;
    if (open != null) {
      pack = null;
      put(open.serial, open.encode());
    }
  }

  /** Returns the adopted values that the draft has since replaced or removed. */
  synchronized List<Blob> droppedOfTasks() {
    return List.copyOf(droppedOfTasks);
  }

  void delete(Blob blob) {
    synchronized (this) {
      if (blob.serial() >= StagedKeys.TASK_BIT) {
        droppedOfTasks.add(blob);
      } else if (held.remove(blob.serial()) != null) {
        history.unsent.remove(history.keyOf(blob));
        room += room < 0 ? 0 : blob.length();
        return;
      }
    }
    history.nodes.forget(blob);
    uploads.delete(history.keyOf(blob));
  }

  /** Deletes all that was stored, for good. */
  synchronized void discard() {
    uploads.cancel();
    if (next > first && room < 0) {
      history.backend.deleteAll(
          LongStream.range(first, next)
              .mapToObj(serial -> history.blobKey(epoch, serial))
              .toList());
      history.backend.sync();
    }
  }
}
