package io.github.jvol.h5.journal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.h5.testing.FailureSweep;
import io.github.jvol.h5.testing.SimulatedMachine;
import io.github.jvol.h5.testing.Warnings;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Epoch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every failure point of commits on raw drafts. */
class JournalFailureTest {
  private static final int BULK = 50_000;

  private static final class Subject implements FailureSweep.Subject {
    private final Journal journal;
    private final IntFunction<Consumer<Journal>> steps;

    private final boolean measures;

    Subject(Journal journal, IntFunction<Consumer<Journal>> steps, boolean measures) {
      this.measures = measures;
      this.journal = journal;
      this.steps = steps;
    }

    @Override
    public void step(int number) {
      steps.apply(number).accept(journal);
    }

    @Override
    public Object state() {
      Map<Long, Object> epochs = new TreeMap<>();
      for (Epoch epoch : journal.epochs()) {
        long number = epoch.number();
        epochs.put(number, List.of(Blobs.read(journal.at(number)), journal.note(number)));
      }
      boolean bulky = measures && journal.latest().size() > BULK;
      return List.of(epochs, journal.retention(), journal.marks(), bulky);
    }

    @Override
    public void close() {
      journal.close();
    }
  }

  private static FailureSweep sweep(
      SimulatedMachine machine, int count, IntFunction<Consumer<Journal>> steps) {
    return new FailureSweep(
        machine,
        count,
        (on, writable) -> new Subject(Journal.open(on.open("f"), writable, true), steps, false));
  }

  private static IntFunction<Consumer<Journal>> mixedSteps(int scale) {
    return number ->
        journal -> {
          if (number % 5 == 4) {
            journal.prune(journal.latest().epoch().number() - number % 2);
          } else if (number == 6) {
            journal.retain(3);
          } else {
            try (LockedDraft draft = journal.begin()) {
              Blobs.change(draft, Blobs.read(draft), new Random(number * 7919L), scale);
              draft.commit();
            }
          }
        };
  }

  private static SimulatedMachine machine(int version, int userBlock, int flags) {
    return new SimulatedMachine()
        .put("f", RawFiles.file(version, 8, userBlock, Blobs.FILE_BYTES, flags));
  }

  @ParameterizedTest
  @CsvSource({"2, 0, 0, 3000, 30", "0, 512, 1, 40000, 14"})
  void reopeningFindsTheOldStateOrTheNew(
      int version, int userBlock, int flags, int scale, int steps) {
    try (Warnings warnings = new Warnings()) {
      FailureSweep sweep = sweep(machine(version, userBlock, flags), steps, mixedSteps(scale));
      assertTrue(sweep.crashes() > 4L * steps);
      assertEquals(List.of(), warnings.messages());
      assertTrue(sweep.errors() > 4L * steps);
      assertTrue(warnings.messages().stream().allMatch(m -> m.contains("cannot truncate")));
    }
  }

  private static Consumer<Journal> change(int seed, CommitNote note) {
    return journal -> {
      try (LockedDraft draft = journal.begin()) {
        Blobs.change(draft, Blobs.read(draft), new Random(seed * 7919L), 700);
        draft.describe(note);
        draft.commit();
      }
    };
  }

  private static Consumer<Journal> restore(long epoch) {
    return journal -> {
      try (LockedDraft draft = journal.begin()) {
        draft.restore(epoch);
        draft.describe(CommitNote.of("back to " + epoch));
        draft.commit();
      }
    };
  }

  private static void addBulk(Journal journal) {
    try (LockedDraft draft = journal.begin()) {
      draft.allocateZeroed(BULK);
      draft.commit();
    }
  }

  /** The first step that needs it upgrades the file, at epoch 0 or later. */
  @ParameterizedTest
  @CsvSource({"false, 0", "true, 1"})
  void alsoWithTagsNotesRestoresAndShortening(boolean exclusive, int upgrade) {
    CommitNote none = CommitNote.NONE;
    List<Consumer<Journal>> steps = new ArrayList<>(List.of(change(1, none)));
    steps.addAll(
        upgrade, List.of(journal -> journal.tag("start", 0), journal -> journal.retain(9)));
    steps.addAll(
        List.of(
            change(2, CommitNote.of("two").with("batch", "2")),
            restore(1),
            journal -> journal.mark(marks -> marks.withoutTag("start")),
            change(3, none),
            restore(2),
            journal -> journal.prune(4),
            change(4, CommitNote.of("four")),
            JournalFailureTest::addBulk,
            restore(6),
            journal -> journal.prune(8),
            Journal::shorten,
            change(5, none)));
    Journal.Mode mode = new Journal.Mode(true, exclusive);
    FailureSweep sweep =
        new FailureSweep(
            machine(0, 0, 1),
            steps.size(),
            (on, writable) ->
                new Subject(Journal.open(on.open("f"), writable, mode), steps::get, true));
    try (Warnings warnings = new Warnings()) {
      assertTrue(sweep.crashes() > 4L * steps.size());
      assertEquals(List.of(), warnings.messages());
      assertTrue(sweep.errors() > 4L * steps.size());
    }
  }

  /** Small commits in a row, most of which sync once, and reuse what the one before freed. */
  @Test
  void alsoWhereCommitsSyncOnce() {
    SimulatedMachine machine = machine(2, 0, 0);
    try (Journal journal = Journal.open(machine.open("f"), true, new Journal.Mode(true, true))) {
      for (int i = 0; i < 60; i++) {
        change(100 + i, CommitNote.NONE).accept(journal);
      }
      journal.prune(60);
    }
    IntFunction<Consumer<Journal>> steps =
        number ->
            number % 3 == 2
                ? journal -> journal.prune(Long.MAX_VALUE)
                : change(number, CommitNote.NONE);
    SimulatedMachine counted = machine.afterKill();
    try (Journal journal = Journal.open(counted.open("f"), true, true)) {
      IntStream.range(0, 24).forEach(number -> steps.apply(number).accept(journal));
    }
    assertTrue(counted.syncs() < 24 + 6, counted.syncs() + " syncs");
    try (Warnings warnings = new Warnings()) {
      assertTrue(sweep(machine, 24, steps).crashes() > 100);
      assertEquals(List.of(), warnings.messages());
      assertTrue(sweep(machine, 24, steps).errors() > 100);
    }
  }

  @Test
  void alsoWherePatchesHaveSpilledToTheFile() {
    int size = Patches.PAGE + 5000;
    FailureSweep sweep =
        sweep(
            machine(2, 0, 0),
            2,
            number ->
                journal -> {
                  try (LockedDraft draft = journal.begin()) {
                    if (number == 0) {
                      ByteBuffer slot = ByteBuffer.allocate(16).putLong(draft.allocate(size));
                      draft.write(Blobs.TABLE, slot.putLong(size).flip());
                    }
                    long blob = ByteBuffer.wrap(RawFiles.read(draft, Blobs.TABLE, 8)).getLong();
                    draft.write(blob, ByteBuffer.wrap(RawFiles.filled(size, number + 1)));
                    draft.commit();
                  }
                });
    assertTrue(sweep.crashes() > 20);
    try (Warnings unused = new Warnings()) {
      assertTrue(sweep.errors() > 15);
    }
  }

  /** A commit has two syncs: taking out every other one removes the first, or the second. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void theSweepFailsWithoutEitherSync(int skipped) {
    SimulatedMachine machine = machine(2, 0, 0);
    machine.skipSyncs(sync -> sync % 2 == skipped);
    try (Warnings unused = new Warnings()) {
      var failure =
          assertThrows(AssertionError.class, sweep(machine, 12, mixedSteps(3000))::crashes);
      assertTrue(failure.getMessage().startsWith("moment "), failure.getMessage());
    }
  }
}
