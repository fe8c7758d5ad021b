package io.github.jvol.tools.backend;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.jvol.Location;
import io.github.jvol.Progress;
import io.github.jvol.error.InvalidException;
import io.github.jvol.tck.Baseline;
import io.github.jvol.tck.KitRun;
import io.github.jvol.tck.Reports;
import io.github.jvol.tck.Subject;
import io.github.jvol.tck.Verdict;
import io.github.jvol.tools.cli.Subcommand;
import io.github.jvol.tools.cli.Terminal;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Check connectors against the specification, with the compatibility kit.",
    footer = {
      "",
      "The kit makes files under each location, as under a folder, and deletes them.",
      "What connectors print to standard error is dropped, and shown with --verbose.",
      "The exit status is 1 if a rule fails."
    })
public final class TckCommand extends Subcommand {
  private static final int RULES_IN_A_LINE = 20;

  @Parameters(
      arity = "1..*",
      paramLabel = "LOCATION",
      description = "Where to test, such as memory:, native:DIR or just DIR.")
  List<String> locations = List.of();

  @CommandLine.Option(
      names = "--report",
      paramLabel = "DIR",
      description = "Write junit.xml, report.json and report.html there.")
  @Nullable Path report;

  @CommandLine.Option(
      names = "--baseline",
      paramLabel = "OLD.json",
      description = "Show what has changed since that report.json.")
  @Nullable Path baseline;

  @CommandLine.Option(
      names = "--rule",
      split = ",",
      paramLabel = "N",
      description = "Run only these rules or sections, such as 9.16 or 8 (all).")
  List<String> rules = new ArrayList<>();

  @CommandLine.Option(
      names = "--sample",
      paramLabel = "NAME[=DIGEST]",
      description =
          "Also check this file under the location, and compare it with a digest's JSON file."
              + " A read-only connector needs one.")
  List<String> samples = new ArrayList<>();

  @CommandLine.Option(
      names = "--seed",
      paramLabel = "N",
      description = "The seed of the random trials (1).")
  long seed = 1;

  @CommandLine.Option(
      names = "--effort",
      paramLabel = "N",
      description = "Make N times as many random trials (1).")
  int effort = 1;

  @CommandLine.Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "Fail a rule that takes longer, times the effort (60).")
  long timeout = 60;

  @Override
  public int run(Terminal terminal) {
    List<Subject> subjects = locations.stream().map(this::subject).toList();
    Baseline earlier =
        baseline == null ? null : Baseline.read(baseline); // The report may replace it.
    if (report != null) {
      Reports.clear(report);
    }
    List<KitRun> runs = new ArrayList<>();
    for (Subject subject : subjects) {
      KitRun run =
          terminal.withProgress(
              "tck",
              " rules",
              1,
              bar ->
                  quietly(
                      subject, terminal.isInteractive() ? bar : inLines(bar, subject, terminal)));
      print(run, terminal);
      if (earlier != null) {
        List<String> changes = earlier.changes(run);
        terminal.println(
            changes.isEmpty()
                ? "  nothing has changed since the baseline"
                : "  since the baseline:");
        changes.forEach(change -> terminal.println("    " + change));
      }
      runs.add(run);
    }
    if (report != null) {
      Reports.write(runs, report);
      terminal.println("The report is " + report.resolve("report.html"));
    }
    return runs.stream().allMatch(run -> run.with(Verdict.Status.FAILED).isEmpty())
        ? DONE
        : FINDINGS;
  }

  private Subject subject(String argument) {
    Location location = Location.ofArgument(argument);
    if (!location.canCreate() && samples.isEmpty()) {
      throw new InvalidException(
          location + " is read-only; name files to check it on with --sample");
    }
    Subject subject =
        Subject.at(location)
            .withSeed(seed)
            .withEffort(effort)
            .withTimeout(Duration.ofSeconds(timeout));
    for (String sample : samples) {
      int equals = sample.lastIndexOf('=');
      String name = equals < 0 ? sample : sample.substring(0, equals);
      String digest = equals < 0 ? "" : sample.substring(equals + 1);
      subject =
          digest.isEmpty() ? subject.withSample(name) : subject.withSample(name, Path.of(digest));
    }
    return subject;
  }

  /** A log has no place for a bar, so it gets a line for each twenty rules. */
  private static Progress inLines(Progress next, Subject subject, Terminal terminal) {
    return (done, total) -> {
      next.report(done, total);
      if (done > 0 && done % RULES_IN_A_LINE == 0) {
        terminal.note(subject.location() + "  " + done + " of " + total + " rules");
      }
    };
  }

  /** The trace connector alone would print hundreds of thousands of lines. */
  private KitRun quietly(Subject subject, Progress progress) {
    PrintStream err = System.err;
    System.setErr(verbose ? err : new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    try {
      return KitRun.of(subject, rules, progress);
    } finally {
      System.setErr(err);
    }
  }

  private void print(KitRun run, Terminal terminal) {
    terminal.println(run.subject().location() + "  " + run.summary());
    for (Verdict failed : run.with(Verdict.Status.FAILED)) {
      terminal.println("  FAILED " + failed.rule() + " " + failed.text());
      (verbose ? failed.stackTrace() : failed.reason())
          .lines()
          .forEach(line -> terminal.println("    " + line.replace("\t", "    ")));
    }
    run.with(Verdict.Status.SKIPPED).stream()
        .collect(
            Collectors.groupingBy(
                Verdict::reason,
                LinkedHashMap::new,
                Collectors.mapping(Verdict::rule, Collectors.joining(", "))))
        .forEach((reason, skipped) -> terminal.println("  skipped " + skipped + ": " + reason));
    terminal.flush();
  }
}
