package io.github.jvol.tck.series;

import com.google.common.base.Ascii;
import com.google.common.collect.EvictingQueue;
import io.github.jvol.tck.harness.KitSettings;
import io.github.jvol.tck.harness.RuleChecks;
import java.util.Queue;
import java.util.function.Consumer;
import org.opentest4j.TestAbortedException;

/** The last calls of a series, for the message of its failure. */
final class CallLog implements Consumer<String> {
  private final Queue<String> calls = EvictingQueue.create(30);
  private final KitSettings plan;

  CallLog(KitSettings plan) {
    this.plan = plan;
  }

  @Override
  public void accept(String call) {
    calls.add(Ascii.truncate(call.replaceAll("n{20,}", "n..n"), 240, "..."));
  }

  /** Runs a part of the series. */
  void explain(Runnable part) {
    try {
      part.run();
    } catch (TestAbortedException e) {
      throw e;
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "%s\nWith seed %d and effort %d, the last calls were:\n  %s"
              .formatted(
                  RuleChecks.describe(e), plan.seed(), plan.effort(), String.join("\n  ", calls)),
          e);
    }
  }
}
