package io.github.jvol.h5.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.jvol.error.JvolException;
import io.github.jvol.error.StorageException;
import io.github.jvol.error.UnknownOutcomeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.LongPredicate;

/**
 * Runs a series of atomic steps on a {@link SimulatedMachine}, and makes every write and sync the
 * point of a kill, of several power losses and of an I/O error. The file must then be in the state
 * before the step or after it, never before an acknowledged one, and must take the next step.
 */
public final class FailureSweep {
  private static final double[] ARRIVING = {0, 0.15, 0.5, 0.5, 0.85, 1};

  /** A file under test. */
  public interface Subject extends AutoCloseable {
    /** Makes one atomic, durable change, which depends only on its number and the state. */
    void step(int number);

    /** Returns a value that tells all states apart, such as the content of each epoch. */
    Object state();

    @Override
    void close();
  }

  /** Opens the file. */
  public interface Opener {
    Subject open(SimulatedMachine machine, boolean writable);
  }

  private record Moment(SimulatedMachine machine, int acknowledged) {}

  private final SimulatedMachine start;
  private final int steps;
  private final Opener opener;
  private final List<Object> states = new ArrayList<>();
  private final Random random = new Random(1);

  public FailureSweep(SimulatedMachine start, int steps, Opener opener) {
    this.start = start;
    this.steps = steps;
    this.opener = opener;
  }

  /** Tries the kills and power losses, and returns at how many moments. */
  public int crashes() {
    List<Moment> moments = new ArrayList<>();
    SimulatedMachine machine = start.afterKill();
    machine.observe(() -> moments.add(new Moment(machine.afterKill(), states.size() - 1)));
    rehearse(machine);
    for (int i = 0; i < moments.size(); i++) {
      Moment moment = moments.get(i);
      String where = "moment " + i + ", in step " + moment.acknowledged();
      try {
        crashAgainWhileRecovering(moment);
        for (double arriving : ARRIVING) {
          SimulatedMachine next = moment.machine().afterPowerLoss(random, arriving);
          int found = find(next, moment.acknowledged());
          if (arriving == 0.5) {
            resume(next, found);
          }
        }
        for (int more = Integer.getInteger("jvol.losses", 0); more > 0; more--) {
          SimulatedMachine next = moment.machine().afterPowerLoss(random, random.nextDouble());
          crashAgainWhileRecovering(new Moment(next, moment.acknowledged()));
        }
      } catch (JvolException | AssertionError e) {
        throw new AssertionError(where + ": " + e, e);
      }
    }
    return moments.size();
  }

  /** The unsynced writes of a killed process can still be lost while the next one is at work. */
  private void crashAgainWhileRecovering(Moment moment) {
    SimulatedMachine machine = moment.machine().afterKill();
    int found = find(machine, moment.acknowledged());
    List<SimulatedMachine> losses = new ArrayList<>();
    machine.observe(() -> losses.add(machine.afterPowerLoss(random, 0.5)));
    resume(machine, found);
    Collections.shuffle(losses, random);
    for (SimulatedMachine loss : losses.subList(0, Math.min(3, losses.size()))) {
      find(loss, moment.acknowledged(), found + 1);
    }
  }

  /** Tries the errors, each once and lasting, and returns at how many operations. */
  public long errors() {
    SimulatedMachine rehearsal = start.afterKill();
    rehearse(rehearsal);
    for (long operation = 0; operation < rehearsal.operations(); operation++) {
      long first = operation;
      try {
        survive(n -> n == first);
        survive(n -> n >= first);
      } catch (JvolException | AssertionError e) {
        throw new AssertionError("error at operation " + operation + ": " + e, e);
      }
    }
    return rehearsal.operations();
  }

  private void survive(LongPredicate failing) {
    SimulatedMachine machine = start.afterKill();
    machine.fail(failing);
    int step = 0;
    boolean opened = false;
    try (Subject file = opener.open(machine, true)) {
      opened = true;
      try {
        for (; step < steps; step++) {
          file.step(step);
        }
      } catch (StorageException e) {
        machine.fail(n -> false);
        assertEquals(states.get(step), file.state(), "after an error with a known outcome");
        find(machine.afterPowerLoss(random, 0.5), step, step);
        file.step(step++);
        assertEquals(states.get(step), file.state(), "after trying again");
      } catch (UnknownOutcomeException e) {
        machine.fail(n -> false);
        int again = step;
        assertThrows(UnknownOutcomeException.class, () -> file.step(again));
      }
    } catch (StorageException | UnknownOutcomeException e) {
      assertEquals(opened ? steps : 0, step, "only opening and closing may fail here");
    }
    machine.fail(n -> false);
    resume(machine, find(machine, step));
  }

  private void rehearse(SimulatedMachine machine) {
    states.clear();
    try (Subject file = opener.open(machine, true)) {
      states.add(file.state());
      for (int step = 0; step < steps; step++) {
        file.step(step);
        states.add(file.state());
        assertNotEquals(states.get(step), states.get(step + 1), "step " + step + " does nothing");
      }
    }
  }

  private int find(SimulatedMachine machine, int acknowledged) {
    return find(machine, acknowledged, acknowledged + 1);
  }

  /** Returns which of some states a reader finds. */
  private int find(SimulatedMachine machine, int first, int last) {
    try (Subject file = opener.open(machine, false)) {
      int found = states.subList(first, Math.min(last, steps) + 1).indexOf(file.state());
      assertTrue(found >= 0, "the file is in none of the states " + first + " to " + last);
      return first + found;
    }
  }

  private void resume(SimulatedMachine machine, int state) {
    try (Subject file = opener.open(machine, true)) {
      if (state < steps) {
        file.step(state);
      }
      assertEquals(states.get(Math.min(state + 1, steps)), file.state(), "after going on");
    }
  }
}
