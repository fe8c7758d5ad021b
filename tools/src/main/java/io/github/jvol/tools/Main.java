package io.github.jvol.tools;

import io.github.jvol.Location;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.spi.Descriptor;
import io.github.jvol.spi.Secrets;
import io.github.jvol.tools.backend.ConnectorsCommand;
import io.github.jvol.tools.backend.DaosCommand;
import io.github.jvol.tools.backend.TckCommand;
import io.github.jvol.tools.change.AttrCommand;
import io.github.jvol.tools.change.CompactCommand;
import io.github.jvol.tools.change.CopyCommand;
import io.github.jvol.tools.change.MvCommand;
import io.github.jvol.tools.change.PruneCommand;
import io.github.jvol.tools.change.RestoreCommand;
import io.github.jvol.tools.change.RmCommand;
import io.github.jvol.tools.change.TagCommand;
import io.github.jvol.tools.cli.LogLines;
import io.github.jvol.tools.cli.Subcommand;
import io.github.jvol.tools.cli.Terminal;
import io.github.jvol.tools.dump.DumpCommand;
import io.github.jvol.tools.inspect.DiffCommand;
import io.github.jvol.tools.inspect.DigestCommand;
import io.github.jvol.tools.inspect.EpochsCommand;
import io.github.jvol.tools.inspect.LsCommand;
import io.github.jvol.tools.inspect.VerifyCommand;
import io.github.jvol.tools.join.AddKeyCommand;
import io.github.jvol.tools.join.CheckKeyCommand;
import io.github.jvol.tools.join.ConcatCommand;
import io.github.jvol.tools.join.SortFilesCommand;
import io.github.jvol.tools.load.ImportCommand;
import io.github.jvol.tools.look.PlotCommand;
import io.github.jvol.tools.look.StatsCommand;
import io.github.jvol.tools.subfiles.FuseCommand;
import io.github.jvol.tools.subfiles.RelinkCommand;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.InvalidPathException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** The {@code jvol} command: it picks a subcommand, and turns its outcome into an exit status. */
@Command(
    name = "jvol",
    synopsisSubcommandLabel = "COMMAND",
    description = "Reads, copies and compares HDF5's objects, on any connector.",
    footer = {
      "",
      "A LOCATION is a file's name, or NAME:REST?key=value&... to pick a connector.",
      "The exit status is 0 when done, 1 for differences, damage or failed rules, and 2 for an error.",
      "'jvol COMMAND --help' says more."
    })
public final class Main extends Subcommand {
  private static final int BROKEN_PIPE = 128 + 13;

  @CommandLine.Option(names = "--version", description = "Print the version.")
  private boolean version;

  private Main() {}

  private static Map<String, Class<? extends Subcommand>> commands() {
    Map<String, Class<? extends Subcommand>> commands = new LinkedHashMap<>();
    commands.put("demo", DemoCommand.class);
    commands.put("connectors", ConnectorsCommand.class);
    commands.put("ls", LsCommand.class);
    commands.put("dump", DumpCommand.class);
    commands.put("digest", DigestCommand.class);
    commands.put("copy", CopyCommand.class);
    commands.put("diff", DiffCommand.class);
    commands.put("verify", VerifyCommand.class);
    commands.put("stats", StatsCommand.class);
    commands.put("plot", PlotCommand.class);
    commands.put("import", ImportCommand.class);
    commands.put("rm", RmCommand.class);
    commands.put("mv", MvCommand.class);
    commands.put("attr", AttrCommand.class);
    commands.put("epochs", EpochsCommand.class);
    commands.put("tag", TagCommand.class);
    commands.put("restore", RestoreCommand.class);
    commands.put("prune", PruneCommand.class);
    commands.put("compact", CompactCommand.class);
    commands.put("concat", ConcatCommand.class);
    commands.put("add-key", AddKeyCommand.class);
    commands.put("check-key", CheckKeyCommand.class);
    commands.put("sort-files", SortFilesCommand.class);
    commands.put("completion", CompletionCommand.class);
    commands.put("tck", TckCommand.class);
    commands.put("daos", DaosCommand.class);
    commands.put("fuse", FuseCommand.class);
    commands.put("relink", RelinkCommand.class);
    return commands;
  }

  /** Runs the command, and ends the JVM with its status. */
  @SuppressWarnings("SystemConsoleNull") // Only without the launcher; Java 17 has no better test.
  public static void main(String[] args) {
    // Finding the connectors opens every jar, which another core can do meanwhile.
    Thread opener = new Thread(() -> ClassLoader.getSystemResource("META-INF/absent"));
    opener.setDaemon(true);
    opener.start();
    System.setProperty("java.util.logging.config.class", LogLines.class.getName());
    // Nothing here takes these types, and loading their converters would slow every start.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    String launcher = System.getProperty("jvol.terminal");
    Terminal terminal =
        new Terminal(
            new FileOutputStream(FileDescriptor.out),
            System.err,
            launcher == null ? System.console() != null : Boolean.parseBoolean(launcher));
    Runtime.getRuntime().addShutdownHook(new Thread(terminal::cancel));
    int status = run(terminal, args);
    terminal.finished();
    System.exit(status);
  }

  static int run(Terminal terminal, String... args) {
    try {
      int status = execute(terminal, args);
      terminal.flush();
      return status;
    } catch (Terminal.Abandoned e) {
      return BROKEN_PIPE;
    } catch (Exception | Error e) {
      Secrets secrets = Stream.of(args).map(Main::secretsIn).reduce(Secrets.NONE, Secrets::and);
      describeAll(e).map(secrets::mask).forEach(terminal::fail);
      if (List.of(args).contains("--verbose")) {
        StringWriter trace = new StringWriter();
        e.printStackTrace(new PrintWriter(trace));
        secrets
            .mask(trace.toString())
            .lines()
            .forEach(line -> terminal.note(line.replace("\t", "    ")));
      }
      return ERROR;
    }
  }

  static CommandLine commandLine(Predicate<String> wanted) {
    CommandLine line = new CommandLine(new Main());
    Map<String, Class<? extends Subcommand>> commands = commands();
    commands.keySet().removeIf(wanted.negate());
    commands.forEach(line::addSubcommand);
    return line;
  }

  private static int execute(Terminal terminal, String... args) throws Exception {
    // Starting picocli adds a quarter to listing a small file, so a bare "ls" does without it.
    if ((args.length == 2 || args.length == 3)
        && args[0].equals("ls")
        && Stream.of(args).noneMatch(arg -> arg.startsWith("-"))) {
      return LsCommand.of(args[1], args.length == 3 ? args[2] : null).run(terminal);
    }
    // Reading a command's annotations takes milliseconds, so the others are left out.
    boolean named = args.length > 0 && commands().containsKey(args[0]);
    CommandLine line = commandLine(name -> !named || name.equals(args[0]));
    // A name that starts with @ is a file's, not that of a list of arguments.
    line.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    // As with getopt, the last of two values counts.
    line.setOverwrittenOptionsAllowed(true).setUsageHelpWidth(100);
    ParseResult parsed = line.parseArgs(args);
    while (parsed.hasSubcommand() && !parsed.isUsageHelpRequested()) {
      parsed = parsed.subcommand();
    }
    CommandLine chosen = parsed.commandSpec().commandLine();
    if (parsed.isUsageHelpRequested() || args.length == 0) {
      chosen
          .setSeparator(" ")
          .getUsageMessage(CommandLine.Help.Ansi.OFF)
          .lines()
          .forEach(terminal::println);
      return DONE;
    }
    return chosen.<Subcommand>getCommand().run(terminal);
  }

  @Override
  public int run(Terminal terminal) {
    if (!version) {
      throw new InvalidException("no command was given; see 'jvol --help'");
    }
    terminal.println("jvol " + Descriptor.versionOf(Main.class));
    return DONE;
  }

  /** An error may quote an argument that was never taken for a location, as one too many is not. */
  private static Secrets secretsIn(String argument) {
    try {
      return Location.parse(argument).secrets();
    } catch (InvalidException e) {
      return Secrets.inName(argument);
    }
  }

  /** Problems that were found together get a line each. */
  private static Stream<String> describeAll(Throwable failure) {
    Throwable[] parts = failure.getSuppressed();
    boolean gathered =
        parts.length > 1 && Stream.of(parts).allMatch(InvalidException.class::isInstance);
    return (gathered ? Stream.of(parts) : Stream.of(failure)).map(Main::describe);
  }

  private static String describe(Throwable failure) {
    if (failure instanceof ParameterException usage) {
      CommandLine command = usage.getCommandLine();
      String message =
          command.getParent() == null
                  && usage instanceof CommandLine.UnmatchedArgumentException unmatched
                  && !unmatched.isUnknownOption()
              ? "there is no command '%s'; the commands are %s"
                  .formatted(
                      unmatched.getUnmatched().get(0), String.join(", ", commands().keySet()))
              : usage.getMessage();
      return message + "; see '" + command.getCommandSpec().qualifiedName() + " --help'";
    } else if (failure instanceof OutOfMemoryError) {
      return "out of memory; set a larger heap, such as JDK_JAVA_OPTIONS=-Xmx8g";
    } else if (failure instanceof JvolException || failure instanceof InvalidPathException) {
      return String.valueOf(failure.getMessage());
    }
    return failure + " (--verbose shows where)";
  }
}
