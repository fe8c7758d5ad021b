package io.github.jvol.tck.rules;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Transaction;
import io.github.jvol.error.BusyException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Request;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.Versions;
import io.github.jvol.tck.harness.Generations;
import io.github.jvol.tck.harness.Peer;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import io.github.jvol.type.Datatypes;
import java.util.List;

/** Section 30: writers that take no lock, of which one wins. */
public abstract class OptimisticRules extends Topic {
  /** Large enough to leave the heap before the commit, in a connector that ever does that. */
  private static final int[] LOSERS_VALUES = RuleChecks.ramp(-1, 100_000);

  private Location fileOf(int newest) {
    assumeTrue(isOptimistic(), "the connector is not optimistic");
    return generations(newest);
  }

  /** Begins a transaction whose content is no generation, on a handle of its own. */
  private Transaction rival(Location file) {
    Transaction transaction = begin(edit(file));
    writeOther(transaction.root());
    return transaction;
  }

  private static void writeOther(Group root) {
    root.dataset("chunked").write(RuleChecks.ramp(-7, 1500));
    root.createDataset(
            "other", DatasetSpec.of(Datatypes.INT32, LOSERS_VALUES.length).chunks(25_000))
        .write(LOSERS_VALUES);
  }

  /** Tells whether a change was made, or refused as busy. */
  private static boolean isMade(Runnable change) {
    try {
      change.run();
      return true;
    } catch (BusyException e) {
      return false;
    }
  }

  @Rule("30.1")
  void secondHandleCanBeginExactlyIfThatIsDeclared() {
    Location file = generations(1);
    Transaction first = begin(edit(file));
    Generations.advance(first.root());
    Store second = store(file, true);
    assertEquals(
        isOptimistic(), isMade(() -> second.begin().close()), "whether a second handle can begin");
    first.commit();
    Generations.checkHistory(file, 0, 2);
  }

  @Rule("30.2")
  void firstCommitWinsAndTheOthersChangeNothing() {
    Location file = fileOf(1);
    Transaction earlier = rival(file);
    JvolFile winner = edit(file);
    Transaction winning = begin(winner);
    Generations.advance(winning.root());
    Transaction later = rival(file);
    Transaction muchLater = rival(file);
    JvolFile idle = edit(file);
    Transaction empty = begin(idle);
    assertEquals(2, winning.commit(), "the winner's epoch");
    for (Transaction loser : List.of(earlier, later, empty)) {
      RuleChecks.loses(true, loser::commit);
      Generations.checkHistory(file, 0, 2);
    }
    Generations.commit(idle, 2);
    store(file, true).prune(4);
    RuleChecks.loses(true, muchLater::commit);
    Generations.checkHistory(file, 4, 4);
  }

  @Rule("30.3")
  void abortTakesNothingFromARival() {
    Location file = fileOf(1);
    Transaction before = rival(file);
    Transaction after = rival(file);
    // The winner has written as much, so that its work too lies in the store before it commits.
    Transaction winning = rival(file);
    winning.root().delete("other");
    Generations.advance(winning.root());
    before.abort();
    winning.commit();
    RuleChecks.during(
        "after an abort before the commit", () -> Generations.checkHistory(file, 0, 2));
    after.abort();
    RuleChecks.during(
        "after an abort after the commit", () -> Generations.checkHistory(file, 0, 2));
  }

  @Rule("30.4")
  void commitUndoesNoChangeThatWasMadeBesideIt() {
    Location file = fileOf(3);
    JvolFile writer = edit(file);
    Store other = store(file, true);
    Versions versions = other.versions().orElse(null);
    Transaction transaction = begin(writer);
    Generations.advance(transaction.root());
    boolean pruned = isMade(() -> other.prune(2));
    boolean retained = isMade(() -> other.retain(9));
    boolean tagged = versions != null && isMade(() -> versions.tag("beside", 3));
    if (versions != null) {
      isMade(versions::shorten);
    }
    boolean committed = isMade(transaction::commit);
    Store after = store(file, false);
    assertEquals(retained ? 9 : 0, after.retention(), "how many epochs the file keeps");
    assertEquals(
        tagged,
        after.versions().filter(facet -> facet.marks().tags().containsKey("beside")).isPresent(),
        "whether the file has the tag");
    Generations.checkHistory(file, pruned ? 2 : 0, committed ? 4 : 3);
  }

  @Rule("30.5")
  void commitNeverBringsBackAFileThatWasReplacedOrDeleted() {
    Location file = fileOf(1);
    Transaction replaced = rival(file);
    Jvol.replace(file, Generations::advance).close();
    RuleChecks.during(
        "after the file was replaced", () -> RuleChecks.loses(false, replaced::commit));
    Generations.checkHistory(file, 0, 1);
    Transaction deleted = rival(file);
    Transaction madeAgain = rival(file);
    Jvol.delete(file);
    RuleChecks.during("after the file was deleted", () -> RuleChecks.loses(false, deleted::commit));
    RuleChecks.refused(NotFoundException.class, "opening the deleted file", () -> Jvol.open(file));
    Jvol.create(file, Generations::advance).close();
    RuleChecks.during(
        "after the file was made again", () -> RuleChecks.loses(false, madeAgain::commit));
    Generations.checkHistory(file, 0, 1);
  }

  @Rule(value = "30.6", needs = Capability.PERSISTENCE)
  void firstCommitWinsAmongProcesses() {
    Location file = fileOf(1);
    Peer peer = peer();
    Transaction loser = rival(file);
    peer.tell(Peer.Command.COMMIT, file);
    RuleChecks.loses(true, loser::commit);
    peer.tell(Peer.Command.BEGIN, file);
    Generations.commit(edit(file), 1);
    peer.tell(Peer.Command.RELEASE, file);
    Generations.checkHistory(file, 0, 3);
  }

  @Rule(value = "30.7", needs = Capability.COMPACTION)
  void rewriteLosesNoCommit() {
    Location file = fileOf(1);
    Request.Inner top = file.resolveOutermost();
    try (Store next = top.connector().rewrite(top.request())) {
      Generations.commit(edit(file), 1);
      RuleChecks.loses(false, next::publish);
    }
    Generations.checkHistory(file, 0, 2);
  }
}
