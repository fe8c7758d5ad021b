package io.github.jvol.connectors.kv;

import com.google.common.primitives.Longs;
import io.github.jvol.connectors.objects.Field;
import io.github.jvol.connectors.objects.RecordDraft;
import io.github.jvol.connectors.objects.Records;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Epoch;
import java.time.Instant;
import java.util.Arrays;

/** A transaction's records, from taking the writer's lock to moving the head. */
final class EpochDraft extends TreeRecords implements RecordDraft {
  private final TreeDraft tree;
  private final HeadRecord base;
  private final CheckedStore.Lock lock;
  private CommitNote note = CommitNote.NONE;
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
        new TreeDraft(
            history,
            head.newest() + 1,
            last == null ? new TreeNode(true) : last.root(),
            head.version() >= 2);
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
  public void describe(CommitNote given) {
    note = given;
  }

  /** Makes the records those of an old epoch. The count of objects stays, so no token is reused. */
  void restore(Tree old, Tree newest) {
    byte[] counter = key(GLOBAL, Field.LAST_OBJECT, new byte[0]);
    TreeDifference.visit(
        newest,
        old,
        (key, value) -> {
          if (value == null) {
            tree.remove(key);
          } else if (!Arrays.equals(key, counter)) {
            tree.put(key, old.bytesOf(value));
          }
        });
  }

  @Override
  public Records commit() {
    HeadRecord next = base.next(note);
    HistoryKeys history = tree.history;
    // Times never run backwards, even if the clock does.
    long millis = Math.max(System.currentTimeMillis(), epoch().time().toEpochMilli());
    Commit commit = tree.finish(Instant.ofEpochMilli(millis), note);
    try {
      history.advance(next);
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
