package io.github.jvol.tck.model;

import io.github.jvol.tck.harness.KitSettings;
import io.github.jvol.tck.harness.RuleChecks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Cuts a failing script down to a short one that still fails, and reports it with its seed. */
final class Shrinker<S> {
  private final Consumer<List<S>> trial;
  private final long deadline;
  private List<S> script;
  private Throwable failure;

  private Shrinker(KitSettings plan, List<S> script, Throwable failure, Consumer<List<S>> trial) {
    this.script = script;
    this.failure = failure;
    this.trial = trial;
    deadline = System.nanoTime() + plan.timeout().toNanos() / 4;
  }

  /**
   * Returns the error to throw for a script that has failed.
   *
   * @param trial runs any part of the script on a new file, and throws if that fails
   * @param printer gives the lines of a script
   */
  static <S> AssertionError report(
      KitSettings plan,
      List<S> script,
      Throwable failure,
      Consumer<List<S>> trial,
      Function<List<S>, Stream<String>> printer) {
    Shrinker<S> shrinker = new Shrinker<>(plan, script, failure, trial);
    shrinker.shrink();
    return new AssertionError(
        RuleChecks.describe(shrinker.failure)
            + "\nWith seed "
            + plan.seed()
            + " and effort "
            + plan.effort()
            + ", shrunk from "
            + script.size()
            + " steps to "
            + shrinker.script.size()
            + ", between the set-up and the checks:"
            + printer
                .apply(shrinker.script)
                .map(line -> "\n  " + line)
                .collect(Collectors.joining()),
        shrinker.failure);
  }

  /** Leaves out ever shorter stretches, then single steps for as long as that helps. */
  private void shrink() {
    for (int stretch = script.size() / 2; stretch > 1; stretch /= 2) {
      leaveOut(stretch);
    }
    int before;
    do {
      before = script.size();
      leaveOut(1);
    } while (script.size() < before);
  }

  private void leaveOut(int stretch) {
    for (int end = script.size(); end > 0 && System.nanoTime() - deadline < 0; end -= stretch) {
      List<S> shorter = new ArrayList<>(script);
      shorter.subList(Math.max(0, end - stretch), end).clear();
      try {
        trial.accept(shorter);
      } catch (AssertionError | RuntimeException e) {
        script = shorter;
        failure = e;
      }
    }
  }
}
