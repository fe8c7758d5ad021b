package io.github.jvol.connectors.kv;

import com.google.common.primitives.Longs;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.error.UnsupportedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * A turn under the writer's lock, which may be lost without a word. A draft therefore puts its id
 * in the history's mark, which any later writer takes away before it does anything else. The mark
 * and the head are checked last thing before a key that writers share is put, and between listing a
 * dead draft's keys and deleting them.
 */
final class LockedTurn implements Turn {
  private final HistoryKeys history;
  private final CheckedStore backend;
  private final CheckedStore.Lock lock;
  private final byte[] id = Longs.toByteArray(DraftKeys.newId());
  private HeadRecord head;
  private boolean marked;

  private LockedTurn(HistoryKeys history, CheckedStore.Lock lock) {
    this.history = history;
    this.lock = lock;
    backend = history.backend;
    head = history.head();
  }

  /** Starts a turn, and deletes what a writer left that died before its commit. */
  static Turn start(HistoryKeys history, CheckedStore.Lock lock, boolean drafting) {
    LockedTurn turn = new LockedTurn(history, lock);
    if (turn.head.version() > SealedValue.LOCKED_VERSION) {
      throw new UnsupportedException(
          "the file's writers take no lock, so only a store with a conditional put can change it");
    }
    boolean dead = history.backend.get(history.draftKey()) != null;
    if (dead || drafting) {
      history.backend.put(history.draftKey(), turn.id);
      turn.marked = true;
    }
    if (dead) {
      turn.dropDeadDraft();
      if (!drafting) {
        turn.settled();
      }
    }
    return turn;
  }

  /** The dead draft's record stays until it is overwritten, since a winner's has the same key. */
  private void dropDeadDraft() {
    long epoch = head.newest() + 1;
    List<String> keys = new ArrayList<>(backend.list(history.epochPrefix(epoch)));
    keys.remove(history.commitKey(epoch));
    check();
    backend.deleteAll(keys);
    backend.sync();
  }

  static BusyException overtaken() {
    return new BusyException(
        "this writer has lost its lock, and another has overtaken it; nothing was changed");
  }

  @Override
  public HeadRecord head() {
    return head;
  }

  /** The mark is durable before anything that it warns of. */
  @Override
  public void beforeStoring() {
    backend.sync();
  }

  @Override
  public void check() {
    HeadRecord stored = history.head();
    if (!stored.sweptTo(Long.MAX_VALUE).equals(head.sweptTo(Long.MAX_VALUE))
        || (marked && !hasMark())) {
      throw overtaken();
    }
  }

  private boolean hasMark() {
    return Arrays.equals(id, backend.get(history.draftKey()));
  }

  @Override
  public void change(UnaryOperator<HeadRecord> change) {
    move(change, backend::decide);
  }

  @Override
  public void noteSwept(long epoch) {
    move(now -> now.sweptTo(epoch), Runnable::run);
  }

  private void move(UnaryOperator<HeadRecord> change, Consumer<Runnable> putting) {
    HeadRecord next = change.apply(head);
    if (!next.equals(head)) {
      byte[] value = next.encode();
      backend.sync();
      check();
      putting.accept(() -> backend.put(HeadRecord.KEY, value));
      boolean committed = next.newest() > head.newest();
      head = history.saw(next);
      if (committed && !unmark()) {
        throw new UnknownOutcomeException(
            "this writer lost its lock while it committed, and another writer has been at work; verify the file",
            overtaken());
      }
    }
  }

  @Override
  public void settled() {
    unmark();
  }

  /** Removes this writer's mark. Returns false if another writer is seen to have done so. */
  private boolean unmark() {
    AtomicBoolean own = new AtomicBoolean(true);
    if (marked) {
      marked = false;
      Cleanup.attempt(
          () -> {
            own.set(hasMark());
            if (own.get()) {
              backend.delete(history.draftKey());
            }
          });
    }
    return own.get();
  }

  @Override
  public void close() {
    lock.close();
  }
}
