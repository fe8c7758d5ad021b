package io.github.jvol.connectors.kv;

import com.google.common.primitives.Longs;
import io.github.jvol.connectors.chunk.ChunkStore;
import io.github.jvol.connectors.objects.Field;
import io.github.jvol.connectors.objects.RecordDraft;
import io.github.jvol.connectors.objects.Records;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.StaleException;
import io.github.jvol.error.UnknownOutcomeException;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Token;
import io.github.jvol.spi.Resources;
import io.github.jvol.spi.StagedWrites;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A transaction's records, from the start of its turn to moving the head. */
final class EpochDraft extends TreeRecords implements RecordDraft {
  private static final int RESTORED_AT_ONCE = 16 << 20;

  private final TreeDraft tree;
  private final HeadRecord base;
  private final Turn turn;
  private CommitNote note = CommitNote.NONE;
  private @Nullable StagedKeys staged;
  private boolean mayBeCommitted;
  private boolean closed;

  private EpochDraft(TreeDraft tree, HeadRecord base, Instant time, Turn turn) {
    super(tree, new Epoch(base.history(), base.newest(), time));
    this.tree = tree;
    this.base = base;
    this.turn = turn;
  }

  /**
   * Starts on top of the newest epoch, or on nothing. The turn ends with the draft, or if this
   * fails.
   */
  static EpochDraft start(HistoryKeys history, Turn turn) {
    HeadRecord head = turn.head();
    return Cleanup.onFailure(
        () -> {
          Commit last = head.isEmpty() ? null : newest(history, turn);
          TreeDraft tree =
              new TreeDraft(
                  history,
                  head.newest() + 1,
                  last == null ? new TreeNode(true) : last.root(),
                  head.version() >= 2,
                  turn);
          putCarried(tree, head);
          return new EpochDraft(tree, head, last == null ? Instant.EPOCH : last.time(), turn);
        },
        turn::close);
  }

  /**
   * Gives keys to what must leave the head, while the draft reads. Rivals put the same bytes there.
   */
  private static void putCarried(TreeDraft tree, HeadRecord head) {
    Commit last = head.tip().last();
    if (last != null) {
      tree.history.carriedBy(head).forEach(tree.keys.uploads::put);
      tree.keys.uploads.put(tree.history.commitKey(head.newest()), last.encode());
    }
  }

  private static Commit newest(HistoryKeys history, Turn turn) {
    try {
      return history.commit(turn.head(), turn.head().newest());
    } catch (CorruptException | StaleException e) {
      turn.check();
      throw e;
    }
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
  public Optional<StagedWrites> stage(BiFunction<Token, long[], ChunkStore> vacate) {
    if (staged == null) {
      staged = new StagedKeys(tree, turn, vacate.andThen(TreeChunks.class::cast));
    }
    return Optional.of(staged);
  }

  @Override
  public void describe(CommitNote given) {
    note = given;
  }

  /** Makes the records those of an old epoch. The count of objects stays, so no token is reused. */
  void restore(long epoch) {
    HistoryKeys.checkReadable(base, epoch);
    Tree old = treeOf(epoch);
    byte[] counter = key(GLOBAL, Field.LAST_OBJECT, new byte[0]);
    List<Tree.Entry> wanted = new ArrayList<>();
    long[] bytes = {0};
    TreeDifference.visit(
        treeOf(base.newest()),
        old,
        (key, value) -> {
          if (value == null) {
            tree.remove(key);
          } else if (!Arrays.equals(key, counter)) {
            Tree.Entry entry = new Tree.Entry(key, value);
            wanted.add(entry);
            bytes[0] += TreeNode.weigh(key, value) + (long) entry.length();
            if (bytes[0] > Math.min(RESTORED_AT_ONCE, Resources.memory() / 16)) {
              copy(old, wanted);
              bytes[0] = 0;
            }
          }
        });
    copy(old, wanted);
  }

  private Tree treeOf(long epoch) {
    return new Tree(tree.history, epoch, tree.history.commit(base, epoch));
  }

  private void copy(Tree old, List<Tree.Entry> entries) {
    List<byte[]> values = old.bytesOf(entries);
    for (int i = 0; i < values.size(); i++) {
      tree.put(entries.get(i).key, values.get(i));
    }
    entries.clear();
  }

  @Override
  public Records commit() {
    if (staged != null) {
      staged.beforeCommit();
    }
    // Times never run backwards, even if the clock does.
    long millis = Math.max(System.currentTimeMillis(), epoch().time().toEpochMilli());
    Commit commit = tree.finish(Instant.ofEpochMilli(millis), note);
    UnaryOperator<HeadRecord> record =
        tree.history.backend.isConditional() ? recordInHead(commit) : recordUnderKey(commit);
    try {
      turn.change(head -> record.apply(head.next(note)));
    } catch (UnknownOutcomeException | Error e) {
      mayBeCommitted = true;
      throw e;
    }
    mayBeCommitted = true;
    if (staged != null) {
      Cleanup.attempt(staged::afterCommit);
    }
    return of(tree.history, tree.epoch, commit);
  }

  private UnaryOperator<HeadRecord> recordUnderKey(Commit commit) {
    tree.keys.uploads.finish();
    turn.check();
    tree.history.backend.put(tree.history.commitKey(tree.epoch), commit.encode());
    return UnaryOperator.identity();
  }

  private UnaryOperator<HeadRecord> recordInHead(Commit commit) {
    Map<Blob, byte[]> hot = HotNodes.after(tree, commit.root(), base.tip().hot());
    tree.keys.uploads.finish();
    Map<Long, byte[]> carried = tree.keys.carried();
    return head -> head.with(head.tip().withEpoch(commit, hot, carried));
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    tree.keys.release();
    try (turn) {
      // If the outcome is unknown, whoever cleans up later learns it from the head.
      if (!mayBeCommitted) {
        // What keeps a server from deleting has usually failed the commit too, and been told.
        Cleanup.attempt(
            tree.history.backend.isConditional() ? Level.DEBUG : Level.WARNING,
            () -> {
              tree.discard();
              if (staged != null) {
                staged.discard();
              }
              turn.settled();
            });
      }
    }
  }
}
