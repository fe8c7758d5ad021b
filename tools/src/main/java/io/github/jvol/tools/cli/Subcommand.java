package io.github.jvol.tools.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/**
 * One command of {@code Main}'s list, with picocli's annotations. It fails by throwing: the message
 * of a {@link io.github.jvol.error.JvolException} becomes the one line of error.
 */
@Command(sortOptions = false, sortSynopsis = false)
public abstract class Subcommand {
  public static final int DONE = 0;

  /** The work was done, and found differences or failed rules. */
  public static final int FINDINGS = 1;

  public static final int ERROR = 2;

  @CommandLine.Option(
      names = {"-h", "--help"},
      usageHelp = true,
      order = 1000,
      description = "Print this help.")
  boolean help;

  @CommandLine.Option(
      names = "--verbose",
      order = 999,
      description = "Add the stack trace to an error.")
  protected boolean verbose;

  /** Does the work, and returns the exit status. */
  public abstract int run(Terminal terminal) throws Exception;
}
