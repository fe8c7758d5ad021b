package io.github.jvol.h5.journal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.h5.testing.FailureSweep;
import io.github.jvol.h5.testing.SimulatedMachine;
import io.github.jvol.h5.testing.Warnings;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every failure point of commits on raw drafts. */
class JournalFailureTest {
  private static final class Subject implements FailureSweep.Subject {
    private final Journal journal;
    private final IntFunction<Consumer<Journal>> steps;

    Subject(Journal journal, IntFunction<Consumer<Journal>> steps) {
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
      journal.epochs().forEach(e -> epochs.put(e.number(), Blobs.read(journal.at(e.number()))));
      return List.of(epochs, journal.retention());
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
        (on, writable) -> new Subject(Journal.open(on.open("f"), writable, true), steps));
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
