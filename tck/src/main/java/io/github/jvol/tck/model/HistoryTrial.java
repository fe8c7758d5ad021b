package io.github.jvol.tck.model;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.jvol.Digest;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Snapshot;
import io.github.jvol.Transaction;
import io.github.jvol.error.StaleException;
import io.github.jvol.spi.Store;
import io.github.jvol.tck.harness.Direct;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A random history of changes, commits, aborts, reopenings and prunes. Whenever a transaction ends,
 * the digest of every kept epoch is compared with that of a model.
 */
public final class HistoryTrial {
  private static final int STEPS = 70;

  /** A line of a script. */
  sealed interface Step permits TrialChange, Control, Prune {}

  /** All but a commit discard the open transaction. */
  private enum Control implements Step {
    COMMIT,
    ABORT,
    REOPEN;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private record Prune(int keep) implements Step {
    @Override
    public String toString() {
      return "prune, keeping " + keep;
    }
  }

  private final Location location;
  private final NavigableMap<Long, Map<String, String>> kept = new TreeMap<>();
  private Item committed = Item.newGroup();
  private Item draft = Item.newGroup();
  private JvolFile file;
  private @Nullable Transaction transaction;

  private HistoryTrial(Location location) {
    this.location = location;
    file = Jvol.create(location);
    kept.put(0L, committed.digest());
  }

  /** Draws a history and plays it. */
  public static void run(Topic topic) {
    List<Step> script = draw(topic);
    Consumer<List<Step>> trial = steps -> new HistoryTrial(topic.freshUnsynced()).play(steps);
    try {
      trial.accept(script);
    } catch (AssertionError | RuntimeException e) {
      throw Shrinker.report(
          topic.plan(), script, e, trial, steps -> steps.stream().map(Step::toString));
    }
  }

  private static List<Step> draw(Topic topic) {
    Random random = topic.random();
    List<Step> script = new ArrayList<>();
    Item committed = Item.newGroup();
    Item draft = Item.newGroup();
    while (script.size() < STEPS) {
      int dice = random.nextInt(100);
      if (dice < 85) {
        TrialChange change = new Changes(topic, draft).draw();
        if (change.model().test(draft)) {
          script.add(change);
        }
        continue;
      }
      if (dice < 98) {
        script.add(Control.COMMIT);
        committed = draft;
      }
      if (dice >= 93) {
        script.add(
            dice < 96
                ? new Prune(1 + random.nextInt(4))
                : dice < 99 ? Control.REOPEN : Control.ABORT);
      }
      draft = committed.deepCopy();
    }
    script.add(Control.COMMIT);
    script.add(Control.REOPEN);
    return script;
  }

  private void play(List<Step> script) {
    try {
      script.forEach(step -> RuleChecks.during("at '" + step + "'", () -> play(step)));
    } finally {
      discard();
      file.close();
    }
  }

  private void play(Step step) {
    if (step instanceof TrialChange change) {
      if (change.model().test(draft)) {
        change.file().accept(transaction().root());
      }
      return;
    }
    if (step == Control.COMMIT) {
      Map<String, String> digest = draft.digest();
      compare("the transaction", digest, transaction().root());
      assertEquals(kept.lastKey() + 1, transaction().commit(), "the new epoch");
      kept.put(kept.lastKey() + 1, digest);
      committed = draft;
    }
    discard();
    if (step == Control.REOPEN) {
      file.close();
      file = Jvol.edit(location);
    } else if (step instanceof Prune prune) {
      file.prune(prune.keep());
      kept.headMap(kept.lastKey() - prune.keep(), true).clear();
    }
    checkEveryEpoch();
  }

  private Transaction transaction() {
    if (transaction == null) {
      transaction = file.begin();
    }
    return transaction;
  }

  private void discard() {
    if (transaction != null) {
      transaction.abort();
      transaction = null;
    }
    draft = committed.deepCopy();
  }

  private void checkEveryEpoch() {
    compare("the writer's newest epoch", kept.lastEntry().getValue(), file.root());
    try (Store store = Direct.open(location, false)) {
      assertEquals(List.copyOf(kept.keySet()), Direct.numbers(store), "the epochs");
      kept.forEach(
          (epoch, digest) ->
              Direct.read(store.view(epoch), root -> compare("epoch " + epoch, digest, root)));
      if (kept.firstKey() > 0) {
        assertThrows(StaleException.class, () -> store.view(kept.firstKey() - 1), "a pruned epoch");
      }
    }
    try (Snapshot oldest = file.at(kept.firstKey())) {
      compare("the writer's oldest epoch", kept.firstEntry().getValue(), oldest.root());
    }
  }

  private static void compare(String what, Map<String, String> expected, Group root) {
    RuleChecks.during(what, () -> RuleChecks.sameEntries(expected, Digest.of(root).entries()));
  }
}
