package io.github.jvol.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.github.jvol.Digest;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.spi.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Measures what the commits of each {@link Logger} cost in space, with all history kept. */
@Command(
    name = "bench/loggers",
    description =
        "Print LOGGER CONNECTOR BYTES: what a commit takes beyond its data. Exit 1 if that is over"
            + " 1 KiB for rows, or 3 KiB for groups and attributes, on the native connector.")
final class LoggerSizes implements Callable<Integer> {
  static final List<String> CONNECTORS = List.of("native", "key-value", "daos-sim");

  @Parameters(paramLabel = "LOGGER", description = "The loggers to run (all).")
  List<String> names = List.of();

  @Option(names = "--commits", description = "The number of commits (${DEFAULT-VALUE}).")
  int commits = 1000;

  @Option(
      names = "--only",
      paramLabel = "CONNECTOR",
      split = ",",
      description = "Some of native, key-value and daos-sim.")
  List<String> connectors = CONNECTORS;

  @Option(names = "--reopen", description = "Open and close the file for each commit.")
  boolean reopen;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Print this help.")
  boolean help;

  public static void main(String[] args) {
    CommandLine line = new CommandLine(new LoggerSizes());
    line.getCommandSpec()
        .usageMessage()
        .footer("%nLoggers: " + Logger.ALL.stream().map(Logger::name).toList());
    line.setExecutionExceptionHandler(
        (failure, command, parsed) -> {
          System.err.println("bench/loggers: " + failure.getMessage());
          return 2;
        });
    System.exit(line.execute(args));
  }

  static Logger named(String name) {
    return Logger.ALL.stream()
        .filter(logger -> logger.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("there is no logger '" + name + "'"));
  }

  @Override
  public Integer call() throws IOException {
    boolean met = true;
    for (Logger logger :
        names.isEmpty() ? Logger.ALL : names.stream().map(LoggerSizes::named).toList()) {
      for (String connector : connectors) {
        long began = System.nanoTime();
        long bytes = overhead(logger, connector, commits, reopen);
        double seconds = (System.nanoTime() - began) / 1e9;
        System.out.printf(
            Locale.ROOT, "%s %s %d # %.1f s%n", logger.name(), connector, bytes, seconds);
        met &= bytes <= logger.limit() || !connector.equals("native");
      }
    }
    return met ? 0 : 1;
  }

  /** Returns the bytes of a commit beyond its data, once the content has been checked. */
  static long overhead(Logger logger, String connector, int commits, boolean reopen)
      throws IOException {
    Path folder = Files.createTempDirectory("jvol-loggers-");
    MeasuredMap map = new MeasuredMap();
    Location location =
        switch (connector) {
          case "native" -> Location.of(folder.resolve("log.h5"));
          case "key-value" -> Location.of(map, folder.toString());
          case "daos-sim" ->
              Location.of("daos-sim", "log").with("pool", folder.resolve("pool").toString());
          default ->
              throw new IllegalArgumentException("'" + connector + "' is none of " + CONNECTORS);
        };
    try {
      run(logger, location.with(Options.SYNC, false), commits, reopen);
      check(logger, location, commits);
      try (Stream<Path> files = Files.walk(folder)) {
        long onDisk = files.filter(Files::isRegularFile).mapToLong(f -> f.toFile().length()).sum();
        return (onDisk + map.bytes()) / commits - logger.bytes();
      }
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static void run(Logger logger, Location location, int commits, boolean reopen) {
    Jvol.create(location, logger.start().apply(commits)).close();
    for (int done = 0; done < commits; ) {
      try (JvolFile file = Jvol.edit(location)) {
        do {
          int step = done++;
          file.update(root -> logger.step().accept(root, step));
        } while (!reopen && done < commits);
      }
    }
  }

  /** Compares the newest epoch, and one in the middle, with the same steps in one transaction. */
  private static void check(Logger logger, Location location, int commits) {
    try (JvolFile file = Jvol.open(location)) {
      for (int steps : new int[] {commits / 2, commits}) {
        try (JvolFile model =
                Jvol.create(
                    Location.of(new MeasuredMap(), "model"),
                    logger
                        .start()
                        .apply(commits)
                        .andThen(
                            root ->
                                IntStream.range(0, steps)
                                    .forEach(i -> logger.step().accept(root, i))));
            var epoch = file.at(file.epoch().number() - commits + steps)) {
          FieldData.require(epoch.digest().equals(Digest.of(model.root())), "the content");
        }
      }
    }
  }
}
