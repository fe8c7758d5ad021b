package io.github.jvol.tools.join;

import io.github.jvol.JvolFile;
import io.github.jvol.tools.cli.SourceArgument;
import io.github.jvol.tools.cli.Subcommand;
import io.github.jvol.tools.cli.Terminal;
import io.github.jvol.tools.concat.KeyCheck;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "Check that a partition key counts the events, and never decreases in any group.")
public final class CheckKeyCommand extends Subcommand {
  @Mixin SourceArgument source = new SourceArgument();

  @CommandLine.Option(
      names = {"-d", "--key"},
      paramLabel = "PATH",
      description = "The key that must be 0, 1, 2 and so on (/spill/evt.seq).")
  String key = "/spill/evt.seq";

  @CommandLine.Option(names = "-v", description = "List the keys that were read.")
  boolean listing;

  @Override
  public int run(Terminal terminal) {
    try (JvolFile file = source.open()) {
      KeyCheck check = KeyCheck.of(source.root(file), key);
      if (listing) {
        check.checked().forEach(terminal::println);
      }
      check.faults().forEach(terminal::println);
      int all = check.checked().size();
      terminal.println(all - check.faults().size() + " of " + all + " keys pass");
      return check.faults().isEmpty() ? DONE : FINDINGS;
    }
  }
}
