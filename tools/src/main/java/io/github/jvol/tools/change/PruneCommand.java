package io.github.jvol.tools.change;

import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.tools.cli.Subcommand;
import io.github.jvol.tools.cli.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Drop all but the newest epochs, so that later commits reuse their space.",
    footer = {"", "This neither erases old values nor shrinks the file; 'jvol copy' does both."})
public final class PruneCommand extends Subcommand {
  @Parameters(paramLabel = "LOCATION", description = "The file.")
  String location = "";

  @CommandLine.Option(
      names = "--keep",
      required = true,
      paramLabel = "N",
      description = "How many epochs to keep, at least 1.")
  long keep;

  @Override
  public int run(Terminal terminal) {
    try (JvolFile file = Jvol.edit(Location.ofArgument(location))) {
      long oldest = file.prune(keep);
      long newest = file.epoch().number();
      terminal.println(
          oldest == newest ? "kept epoch " + newest : "kept epochs " + oldest + " to " + newest);
    }
    return DONE;
  }
}
