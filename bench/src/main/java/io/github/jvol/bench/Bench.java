package io.github.jvol.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Runs workloads, and prints a line for each implementation. */
@Command(
    name = "bench/run",
    description = "Print NAME IMPLEMENTATION SECONDS, and on standard error ratios and file sizes.")
final class Bench implements Callable<Integer> {
  @Parameters(paramLabel = "WORKLOAD", description = "The workloads to run (all).")
  List<String> names = new ArrayList<>();

  @CommandLine.Option(
      names = "--only",
      paramLabel = "IMPLEMENTATION",
      split = ",",
      description = "Time only these, such as jvol,libhdf5.")
  List<String> only = new ArrayList<>();

  @CommandLine.Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Keep the files there, and reuse them (a temporary folder).")
  @Nullable Path dir;

  @CommandLine.Option(
      names = "--report",
      description =
          "Also time one thread, a tuned start and the limits, and rewrite the table and chart in docs/.")
  boolean report;

  @CommandLine.Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Print this help.")
  boolean help;

  public static void main(String[] args) {
    CommandLine line = new CommandLine(new Bench());
    line.getCommandSpec()
        .usageMessage()
        .footer("%nWorkloads: " + Workloads.ALL.stream().map(Workload::name).toList());
    line.setExecutionExceptionHandler(
        (failure, command, parsed) -> {
          System.err.println("bench/run: " + failure.getMessage());
          return 2;
        });
    System.exit(line.execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Workload> workloads =
        names.isEmpty() ? Workloads.ALL : names.stream().map(Workloads::named).toList();
    for (String name : only) {
      if (workloads.stream()
          .flatMap(w -> w.contenders().stream())
          .noneMatch(c -> c.name().equals(name))) {
        throw new IllegalArgumentException("none of these workloads is run by '" + name + "'");
      }
    }
    Path folder = dir != null ? dir.toAbsolutePath() : Files.createTempDirectory("jvol-bench-");
    try {
      List<Result> results = new ArrayList<>();
      for (Workload workload : workloads) {
        results.add(run(workload, folder));
      }
      if (report) {
        Report.write(results, Path.of(System.getProperty("jvol.bench.docs")));
      }
    } finally {
      if (dir == null) {
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
    return 0;
  }

  private Result run(Workload workload, Path folder) throws IOException, InterruptedException {
    Path input =
        workload.writer() == null ? null : input(Workloads.named(workload.writer()), folder);
    Map<String, Timing> timings = new LinkedHashMap<>();
    Map<String, Long> sizes = new HashMap<>();
    double oneThread = Double.NaN;
    double coldTuned = Double.NaN;
    for (Contender contender : workload.contenders()) {
      if (contender.isAvailable() && isWanted(contender.name())) {
        Path file = input != null ? input : output(workload, contender, folder);
        Timing timing = contender.measure(workload, file);
        System.out.printf(
            Locale.ROOT, "%s %s %.4f%n", workload.name(), contender.name(), timing.best());
        timings.put(contender.name(), timing);
        if (input == null && Files.isRegularFile(file)) {
          sizes.put(contender.name(), Files.size(file));
        }
        if (report
            && workload.isAgainstLibhdf5()
            && contender.name().equals("jvol")
            && contender instanceof ForkedTask forked) {
          oneThread = forked.measure(workload, file, List.of("-XX:ActiveProcessorCount=1")).best();
          coldTuned = forked.coldTuned(workload, file, folder.resolve("classes.jsa"));
        }
      }
    }
    Result result = new Result(workload, timings, sizes, oneThread, coldTuned);
    result.comparison().ifPresent(line -> System.err.println("# " + line));
    return result;
  }

  private boolean isWanted(String name) {
    return only.isEmpty() ? report || !name.equals(LowerBounds.NAME) : only.contains(name);
  }

  /** All readers get the same bytes: the main peer's if it is here, and else jvol's. */
  private static Path input(Workload writer, Path folder) throws IOException, InterruptedException {
    Contender author =
        writer.contenders().stream()
            .skip(1)
            .limit(1)
            .filter(Contender::isAvailable)
            .findFirst()
            .orElse(writer.contenders().get(0));
    Path file = output(writer, author, folder);
    if (!Files.exists(file)) {
      author.measure(writer, file);
    }
    return file;
  }

  private static Path output(Workload workload, Contender contender, Path folder)
      throws IOException {
    return Files.createDirectories(folder.resolve(contender.name())).resolve(workload.file());
  }
}
