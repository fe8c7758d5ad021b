package io.github.jvol.connectors.kv;

import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.model.ByteWriter;
import io.github.jvol.model.Token;
import io.github.jvol.spi.StagedWrites;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/**
 * The keys that tasks put for a draft. They are keys of its epoch, so a chunk is adopted by
 * pointing at it, and whoever clears up after a dead draft takes them too.
 *
 * <p>A key of the draft's own, the sign, shows that it is open. The draft deletes the sign before
 * it lists the tasks' keys, and a task looks for the sign after its last put. So one of the two
 * removes whatever is not adopted.
 */
final class StagedKeys implements StagedWrites {
  /** Set in the serials of tasks, and in none of a draft's. */
  static final long TASK_BIT = 1L << 62;

  private final TreeDraft tree;
  private final HistoryKeys history;
  private final Turn turn;
  private final BiFunction<Token, long[], TreeChunks> vacate;
  private final Blob sign;
  private final Set<String> adopted = new HashSet<>();
  private final Set<String> fetched = ConcurrentHashMap.newKeySet();
  private List<String> spare = List.of();

  /**
   * Opens the draft to tasks.
   *
   * @param vacate has the engine forget a chunk, and returns where it is kept
   */
  StagedKeys(TreeDraft tree, Turn turn, BiFunction<Token, long[], TreeChunks> vacate) {
    this.tree = tree;
    this.turn = turn;
    this.vacate = vacate;
    history = tree.history;
    tree.keys.carryNothing();
    sign = tree.keys.store(new byte[] {1});
    tree.keys.uploads.finish();
  }

  @Override
  public byte[] handle() {
    return new ByteWriter()
        .text(history.id.toString())
        .number(tree.epoch)
        .number(sign.serial())
        .toBytes();
  }

  @Override
  public ByteBuffer fetch(byte[] claim) {
    String key = history.keyOf(Blob.read(ByteBuffer.wrap(claim)));
    fetched.add(key);
    byte[] value = history.backend.get(key);
    if (value == null) {
      throw gone(key);
    }
    return ByteBuffer.wrap(value);
  }

  private JvolException gone(String key) {
    return tree.explained(new NotFoundException("what a task has staged is gone: " + key));
  }

  @Override
  public boolean adoptsChunks() {
    return true;
  }

  @Override
  public void adopt(Token dataset, long[] chunk, byte[] claim) {
    Blob blob = Blob.read(ByteBuffer.wrap(claim));
    adopted.add(history.keyOf(blob));
    vacate.apply(dataset, chunk).adopt(chunk, blob);
  }

  /** Deletes the sign, and returns the tasks' keys: also a rival's, if writers take no lock. */
  private Set<String> close() {
    history.backend.delete(history.keyOf(sign));
    String prefix = history.epochPrefix(tree.epoch);
    Set<String> keys = new HashSet<>(history.backend.list(prefix));
    keys.removeIf(
        key ->
            !key.matches(".*-[0-9]{19}")
                || Long.parseLong(key.substring(prefix.length())) < TASK_BIT);
    return keys;
  }

  /** Checks that the tree points at no hole. */
  void beforeCommit() {
    Set<String> keys = close();
    tree.keys.droppedOfTasks().forEach(blob -> adopted.remove(history.keyOf(blob)));
    for (String key : adopted) {
      if (!keys.remove(key)) {
        throw gone(key);
      }
    }
    spare = List.copyOf(keys);
    if (!history.backend.isConditional()) {
      turn.check();
      afterCommit();
    }
  }

  /** Any rival has lost by now. */
  void afterCommit() {
    history.backend.deleteAll(spare);
    spare = List.of();
  }

  /** Where a rival may have tasks too, the keys that no receipt has named are left to a prune. */
  void discard() {
    Set<String> keys = close();
    if (history.backend.isConditional()) {
      keys.removeIf(key -> !adopted.contains(key) && !fetched.contains(key));
    } else {
      turn.check();
    }
    history.backend.deleteAll(keys);
  }
}
