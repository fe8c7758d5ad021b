package io.github.jvol.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A task that gets a JVM of its own, so that no other has warmed it up or filled its heap. */
record ForkedTask(String name, Function<Path, Task<?>> task, boolean isAvailable)
    implements Contender {
  private static final int ROUNDS = 3;

  /** The rounds before those that count, for the compiler's sake, end at either limit. */
  private static final int WARM_UP_ROUNDS = 200;

  private static final double WARM_UP_SECONDS = 6;

  /** They go on for up to so long while the compiler is still at work. */
  private static final double COMPILING_SECONDS = 24;

  /** A first round that takes longer is the only one. */
  private static final double SLOW_SECONDS = 20;

  /** The property that makes it the only one in any case. */
  private static final String ONCE = "jvol.bench.once";

  ForkedTask(String name, Function<Path, Task<?>> task) {
    this(name, task, true);
  }

  @Override
  public Timing measure(Workload workload, Path file) throws IOException, InterruptedException {
    return measure(workload, file, List.of());
  }

  Timing measure(Workload workload, Path file, List<String> jvmOptions)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(jvmOptions);
    command.add("-Djvol.bench.root=" + System.getProperty("jvol.bench.root", "."));
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), ForkedTask.class.getName()));
    command.addAll(List.of(workload.name(), name, file.toString()));
    List<Double> numbers = Contender.words(command).stream().map(Double::valueOf).toList();
    return new Timing(numbers.get(0), numbers.get(1), numbers.get(2));
  }

  /**
   * Returns the first round's seconds in a JVM that is set up for a short program: it takes its
   * classes from an earlier one's archive, and has only the quick compiler and the serial
   * collector.
   */
  double coldTuned(Workload workload, Path file, Path archive)
      throws IOException, InterruptedException {
    measure(
        workload,
        file,
        List.of("-D" + ONCE + "=true", "-Xlog:cds*=off", "-XX:ArchiveClassesAtExit=" + archive));
    return measure(
            workload,
            file,
            List.of(
                "-D" + ONCE + "=true",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xshare:on",
                "-XX:SharedArchiveFile=" + archive))
        .first();
  }

  /** Runs {@code WORKLOAD IMPLEMENTATION FILE} in this JVM, which is also the way to profile it. */
  public static void main(String[] args) throws Exception {
    Workload workload = Workloads.named(args[0]);
    Path file = Path.of(args[2]);
    for (Contender contender : workload.contenders()) {
      if (contender.name().equals(args[1]) && contender instanceof ForkedTask forked) {
        Timing timing = rounds(forked.task.apply(file), workload.writer() == null ? file : null);
        System.out.println(timing.best() + " " + timing.first() + " " + timing.peakMib());
      }
    }
  }

  static <T> Timing rounds(Task<T> task, @Nullable Path output) throws Exception {
    Round<T> first = Round.of(task, output);
    double peak = peakMib();
    if (first.seconds > SLOW_SECONDS || Boolean.getBoolean(ONCE)) {
      task.check().accept(first.result);
      return new Timing(first.seconds, first.seconds, peak);
    }
    double spent = first.seconds;
    double limit = WARM_UP_SECONDS;
    double compiled = 0;
    for (int round = 1; round < WARM_UP_ROUNDS && spent < limit; round++) {
      boolean early = spent < limit - 2;
      compiled = early ? compilerSeconds() : compiled;
      spent += Round.of(task, output).seconds;
      if (spent >= limit && limit < COMPILING_SECONDS && compilerSeconds() - compiled > 0.5) {
        compiled = compilerSeconds();
        limit += 2;
      }
    }
    Round<T> last = first;
    double best = Double.POSITIVE_INFINITY;

    for (int round = 0; round < Integer.getInteger("jvol.bench.rounds", ROUNDS); round++) {
      last = Round.of(task, output);
      best = Math.min(best, last.seconds);
    }
    task.check().accept(last.result);
    return new Timing(best, first.seconds, peak);
  }

  private record Round<T>(T result, double seconds) {
    static <T> Round<T> of(Task<T> task, @Nullable Path output) throws Exception {
      if (output != null && Files.exists(output)) {
        MoreFiles.deleteRecursively(output, RecursiveDeleteOption.ALLOW_INSECURE);
      }
      long start = System.nanoTime();
      T result = task.work().call();
      return new Round<>(result, (System.nanoTime() - start) / 1e9);
    }
  }

  private static double compilerSeconds() {
    return ManagementFactory.getCompilationMXBean().getTotalCompilationTime() / 1e3;
  }

  private static double peakMib() throws IOException {
    Path status = Path.of("/proc/self/status");
    Matcher peak =
        Pattern.compile("VmHWM:\\s*(\\d+)")
            .matcher(Files.exists(status) ? Files.readString(status) : "");
    return peak.find() ? Long.parseLong(peak.group(1)) / 1024.0 : Double.NaN;
  }
}
