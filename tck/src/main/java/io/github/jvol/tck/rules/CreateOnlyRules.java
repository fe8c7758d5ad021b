package io.github.jvol.tck.rules;

import static io.github.jvol.spi.Capability.PERSISTENCE;
import static io.github.jvol.type.Datatypes.INT32;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.jvol.DatasetSpec;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Transaction;
import io.github.jvol.error.AlreadyExistsException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.Name;
import io.github.jvol.model.Reference;
import io.github.jvol.model.Token;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Store;
import io.github.jvol.spi.StoreTransaction;
import io.github.jvol.tck.harness.Direct;
import io.github.jvol.tck.harness.Generations;
import io.github.jvol.tck.harness.Peer;
import io.github.jvol.tck.harness.Rule;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Topic;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;

/** The first half of section 23: the life of a file that is made once. */
public abstract class CreateOnlyRules extends Topic {
  @Rule(value = "23.1", edits = false)
  void fileIsChangedOrChangingIsRefused() {
    Location file = fresh();
    JvolFile maker = closeLater(Jvol.create(file, Generations::advance));
    if (!isCreateOnly()) {
      Generations.commit(maker, 1);
      Generations.commit(edit(file), 1);
      Generations.checkHistory(file, 0, 3);
      return;
    }
    for (Executable change :
        List.<Executable>of(
            () -> Jvol.edit(file).close(),
            () -> maker.begin().abort(),
            () -> maker.prune(1),
            () -> Direct.open(file, true).close())) {
      assertEquals(
          Descriptor.createOnlyRefusal().reason(),
          assertThrows(UnsupportedException.class, change, "changing a file").reason());
    }
    holds(file, 1);
  }

  @Rule(value = "23.2", edits = false)
  void fileAppearsWholeWithOneEpoch() {
    assumeCreateOnly();
    Location file = fresh();
    Store made = closeLater(Direct.create(file, false));
    Generations.check(made.latest(), 0);
    isMissing(file, "a file that is being made");
    Direct.commit(made, CreateOnlyRules::mark);
    isMissing(file, "a file that is not yet published");
    made.publish();
    Store reader = store(file, false);
    assertEquals(List.of(reader.latest().epoch()), reader.epochs(), "the epochs");
    assertEquals(reader.epochs(), made.epochs(), "the epochs that its maker lists");
    assertEquals(
        Direct.child(reader.latest(), "mark"),
        Direct.child(made.latest(), "mark"),
        "the token that its maker finds");
    Location empty = fresh();
    Jvol.create(empty).close();
    holds(empty, 0);
  }

  @Rule(value = "23.3", edits = false)
  void takenNameIsRefused() {
    assumeCreateOnly();
    Location file = fresh();
    try (Store slow = Direct.create(file, false)) {
      Direct.commit(slow, CreateOnlyRules::mark);
      Jvol.create(file, Generations::advance).close();
      assertThrows(
          AlreadyExistsException.class, slow::publish, "publishing under a name taken meanwhile");
    }
    RuleChecks.refused(
        AlreadyExistsException.class, "creating the file again", () -> Direct.create(file, false));
    holds(file, 1);
  }

  @Rule(value = "23.4", edits = false)
  void unfinishedFileLeavesNothing() {
    assumeCreateOnly();
    Location free = fresh();
    Location taken = generations(1);
    for (Location file : List.of(free, taken)) {
      try (JvolFile aborted = Jvol.replace(file)) {
        Transaction transaction = aborted.begin();
        Generations.advance(transaction.root());
        transaction.abort();
      }
      try (Store unpublished = Direct.create(file, true)) {
        Direct.commit(unpublished, CreateOnlyRules::mark);
        holds(taken, 1);
      }
    }
    isMissing(free, "an abandoned file");
    holds(taken, 1);
    Jvol.create(free).close();
    holds(free, 0);
  }

  @Rule(value = "23.5", edits = false)
  void fileIsReplacedAndDeletedWhole() {
    assumeCreateOnly();
    Location file = fresh();
    Jvol.replace(file, root -> Showcase.write(this, root)).close();
    Epoch old;
    try (JvolFile reader = Jvol.open(file)) {
      old = reader.epoch();
    }
    try (JvolFile next = Jvol.replace(file, Generations::advance)) {
      assertNotEquals(old.history(), next.epoch().history(), "the history's id");
    }
    holds(file, 1);
    Jvol.delete(file);
    isMissing(file, "a deleted file");
    Jvol.create(file).close();
    holds(file, 0);
  }

  @Rule(value = "23.6", edits = false)
  void fileHoldsWhatItsTransactionEndedWith() {
    assumeCreateOnly();
    roundTrip(
        root -> {
          root.createDataset("from/old/data", RuleChecks.ramp(0, 900)).attributes().put("a", 1);
          root.createDataset("again", DatasetSpec.of(INT32, 900).chunks(100))
              .write(RuleChecks.ramp(1, 900));
          Token moved = root.get("from/old").token();
          Reference ended = root.get("again").reference();
          root.move("from/old", "to/new");
          root.delete("again");
          assertThrows(NotFoundException.class, () -> root.get(ended), "a deleted object");
          root.createDataset("again", DatasetSpec.of(INT32, 900).chunks(100))
              .write(Selection.slice("450"), new int[] {7});
          root.createDataset("from/old/data", new int[] {5});
          assertEquals(moved, root.get("to/new").token(), "the token of a moved group");
        },
        root -> {
          RuleChecks.holds(root, "to/new/data", RuleChecks.ramp(0, 900));
          RuleChecks.holds(root, "from/old/data", 5);
          RuleChecks.holds(
              root, "again", IntStream.range(0, 900).map(i -> i == 450 ? 7 : 0).toArray());
          assertEquals(List.of("a"), root.get("to/new/data").attributes().names());
          assertEquals(List.of(), root.get("from/old/data").attributes().names());
        });
  }

  @Rule(value = "23.7", needs = PERSISTENCE, edits = false)
  void deadMakerLeavesNoFile() {
    assumeCreateOnly();
    Location replaced = generations(1);
    Location unborn = fresh();
    Peer peer = peer();
    peer.tell(Peer.Command.STAGE, replaced);
    peer.tell(Peer.Command.STAGE, unborn);
    peer.kill();
    holds(replaced, 1);
    isMissing(unborn, "a file whose maker died");
    for (Location file : List.of(unborn, replaced)) {
      Jvol.replace(file).close();
      holds(file, 0);
    }
  }

  private void assumeCreateOnly() {
    assumeTrue(isCreateOnly(), "the connector is not create-only");
  }

  private static void mark(StoreTransaction draft) {
    draft.createGroup(draft.root(), Name.of("mark"));
  }

  private static void isMissing(Location file, String what) {
    RuleChecks.refused(NotFoundException.class, "opening " + what, () -> Jvol.open(file));
  }

  /** Checks a file's content, whatever its epoch is called. */
  static void holds(Location file, int generation) {
    try (JvolFile reader = Jvol.open(file)) {
      Generations.check(reader.root(), generation);
    }
  }
}
