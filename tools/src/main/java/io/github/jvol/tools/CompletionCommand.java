package io.github.jvol.tools;

import io.github.jvol.tools.cli.Subcommand;
import io.github.jvol.tools.cli.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(description = "Print a completion script for bash and zsh: source <(jvol completion).")
final class CompletionCommand extends Subcommand {
  @Override
  public int run(Terminal terminal) {
    AutoComplete.bash("jvol", Main.commandLine(name -> true)).lines().forEach(terminal::println);
    return DONE;
  }
}
