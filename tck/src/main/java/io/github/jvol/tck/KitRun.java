package io.github.jvol.tck;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import io.github.jvol.Progress;
import io.github.jvol.error.InvalidException;
import io.github.jvol.spi.Capability;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Secrets;
import io.github.jvol.tck.harness.Clause;
import io.github.jvol.tck.harness.KitSession;
import io.github.jvol.tck.harness.RuleChecks;
import io.github.jvol.tck.harness.Specification;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.opentest4j.TestAbortedException;

/**
 * The results of the kit on one location, without a JUnit launcher or a build tool.
 *
 * @param subject what was tested
 * @param connector the name and version of the location's outermost connector
 * @param capabilities what the location's connectors all declare
 * @param verdicts one for each rule that was asked for, in the specification's order
 */
public record KitRun(
    Subject subject, String connector, Set<Capability> capabilities, List<Verdict> verdicts) {
  private static final int LONGEST_TEXT = 16_000;

  /** Copies the verdicts. */
  public KitRun {
    verdicts = List.copyOf(verdicts);
  }

  /** Runs every rule. */
  public static KitRun of(Subject subject) {
    return of(subject, List.of(), Progress.NONE);
  }

  /**
   * Runs rules one after another. One that hangs fails at its time-out, and its daemon thread is
   * left behind.
   *
   * @param rules the numbers of rules or of whole sections; none means all
   * @param progress hears how many rules are done, and may throw to stop the run
   * @throws InvalidException if there is no such rule, connector or option
   */
  public static KitRun of(Subject subject, List<String> rules, Progress progress) {
    List<Clause> chosen = Specification.select(rules);
    Set<Capability> capabilities = subject.location().capabilities();
    Descriptor descriptor =
        subject.plan().under("file").resolveOutermost().connector().descriptor();
    Map<String, RuleMethod> tests =
        RuleMethod.all().stream()
            .collect(Collectors.toMap(test -> test.rule().value(), test -> test));
    List<Verdict> verdicts = new ArrayList<>();
    try (KitSession session = new KitSession(subject.plan())) {
      for (Clause clause : chosen) {
        progress.report(verdicts.size(), chosen.size());
        verdicts.add(judge(clause, Objects.requireNonNull(tests.get(clause.number())), session));
      }
    }
    return new KitRun(
        subject, descriptor.name() + " " + descriptor.version(), capabilities, verdicts);
  }

  private static Verdict judge(Clause clause, RuleMethod test, KitSession session) {
    long start = System.nanoTime();
    Verdict.Status status = Verdict.Status.PASSED;
    String reason = "";
    String stackTrace = "";
    try {
      test.runIn(session);
    } catch (TestAbortedException e) {
      status = Verdict.Status.SKIPPED;
      reason = String.valueOf(e.getMessage()).replaceFirst("^Assumption failed: ", "");
    } catch (RuntimeException | Error e) {
      status = Verdict.Status.FAILED;
      reason = RuleChecks.describe(e);
      stackTrace = Throwables.getStackTraceAsString(e);
    }
    Secrets secrets = session.location().secrets();
    return new Verdict(
        clause.number(),
        clause.topic(),
        clause.text(),
        status,
        Ascii.truncate(secrets.mask(reason), LONGEST_TEXT, "..."),
        Ascii.truncate(secrets.mask(stackTrace), LONGEST_TEXT, "..."),
        Duration.ofNanos(System.nanoTime() - start));
  }

  /** Returns the verdicts with that outcome. */
  public List<Verdict> with(Verdict.Status status) {
    return verdicts.stream().filter(verdict -> verdict.status() == status).toList();
  }

  /** Returns how long the rules took together. */
  public Duration time() {
    return verdicts.stream().map(Verdict::time).reduce(Duration.ZERO, Duration::plus);
  }

  /** Tells whether some of the specification's rules were not asked for. */
  public boolean isPartial() {
    return verdicts.size() < Specification.clauses().size();
  }

  /**
   * Returns the counts and the time, such as {@code 130 passed, 0 failed, 10 skipped in 4.2 s}, and
   * says if the run is partial.
   */
  public String summary() {
    return Arrays.stream(Verdict.Status.values())
            .map(status -> with(status).size() + " " + status)
            .collect(Collectors.joining(", "))
        + String.format(Locale.ROOT, " in %.1f s", time().toMillis() / 1e3)
        + (isPartial()
            ? " (partial: " + verdicts.size() + " of " + Specification.clauses().size() + " rules)"
            : "");
  }
}
