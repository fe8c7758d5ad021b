package io.github.jvol.tools.change;

import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.model.CommitNote;
import io.github.jvol.tools.cli.MessageOption;
import io.github.jvol.tools.cli.SourceArgument;
import io.github.jvol.tools.cli.Subcommand;
import io.github.jvol.tools.cli.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description = "Commit an earlier epoch's content as a new epoch.",
    footer = {"", "The epochs in between stay, so restoring the one before this commit undoes it."})
public final class RestoreCommand extends Subcommand {
  @Parameters(paramLabel = "LOCATION", description = "The file.")
  String location = "";

  @CommandLine.Option(
      names = "--epoch",
      required = true,
      paramLabel = "N|TAG",
      description = "The epoch to bring back.")
  String epoch = "";

  @Mixin MessageOption message = new MessageOption();

  @Override
  public int run(Terminal terminal) {
    CommitNote note = message.note();
    try (JvolFile file = Jvol.edit(SourceArgument.named(location))) {
      long old = SourceArgument.number(file, epoch);
      long made = terminal.withClock("restore", () -> file.restore(old, note));
      terminal.println("restored epoch " + old + " as epoch " + made);
    }
    return DONE;
  }
}
