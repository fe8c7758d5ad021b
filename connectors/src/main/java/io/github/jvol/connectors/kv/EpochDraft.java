package io.github.jvol.connectors.kv;

import com.google.common.primitives.Longs;
import io.github.jvol.connectors.objects.Field;
import io.github.jvol.connectors.objects.RecordDraft;
import io.github.jvol.connectors.objects.Records;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.model.Epoch;
import java.time.Instant;

/** A transaction's records, from taking the writer's lock to moving the head. */
final class EpochDraft extends TreeRecords implements RecordDraft {
  private final TreeDraft tree;
  private final HeadRecord base;
  private final CheckedStore.Lock lock;
  private boolean mayBeCommitted;
  private boolean committed;
  private boolean closed;

  private EpochDraft(TreeDraft tree, HeadRecord base, Instant time, CheckedStore.Lock lock) {
    super(tree, new Epoch(base.history(), base.newest(), time));
    this.tree = tree;
    this.base = base;
    this.lock = lock;
  }

  /** Starts on top of the newest epoch, or on nothing if that is -1. */
  static EpochDraft after(HistoryKeys history, HeadRecord head, CheckedStore.Lock lock) {
    Commit last = head.newest() < 0 ? null : history.commit(head.newest());
    TreeDraft tree =
        new TreeDraft(history, head.newest() + 1, last == null ? new TreeNode(true) : last.root());
    return new EpochDraft(tree, head, last == null ? Instant.EPOCH : last.time(), lock);
  }

  @Override
  public void put(long object, Field field, byte[] name, byte[] value) {
    tree.put(key(object, field, name), value);
  }

  @Override
  public void remove(long object, Field field, byte[] name) {
    tree.remove(key(object, field, name));
  }

  @Override
  public void removeObject(long object) {
    tree.scan(Longs.toByteArray(object), entry -> tree.remove(entry.key));
  }

  @Override
  public Records commit() {
    HistoryKeys history = tree.history;
    // Times never run backwards, even if the clock does.
    long millis = Math.max(System.currentTimeMillis(), epoch().time().toEpochMilli());
    Commit commit = tree.finish(Instant.ofEpochMilli(millis));
    try {
      history.advance(base.next());
    } catch (UnknownOutcomeException | Error e) {
      mayBeCommitted = true;
      throw e;
    }
    committed = true;
    Cleanup.attempt(() -> history.backend.delete(history.draftKey()));
    return of(history, tree.epoch, commit);
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (lock) {
      if (!committed) {
        tree.history.forget(tree.epoch);
        // If the outcome is unknown, the next writer learns it from the head.
        if (!mayBeCommitted) {
          Cleanup.attempt(tree::discard);
        }
      }
    }
  }
}
