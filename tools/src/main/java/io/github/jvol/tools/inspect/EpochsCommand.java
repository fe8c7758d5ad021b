package io.github.jvol.tools.inspect;

import io.github.jvol.JvolFile;
import io.github.jvol.model.Epoch;
import io.github.jvol.tools.cli.SourceArgument;
import io.github.jvol.tools.cli.Subcommand;
import io.github.jvol.tools.cli.Terminal;
import java.time.temporal.ChronoUnit;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "List the epochs that can be read, with the times of their commits.")
public final class EpochsCommand extends Subcommand {
  @Mixin SourceArgument source = new SourceArgument();

  @Override
  public int run(Terminal terminal) {
    try (JvolFile file = source.open()) {
      List<Epoch> epochs =
          source.epoch == null ? file.epochs() : List.of(file.at(source.epoch).epoch());
      for (Epoch epoch : epochs) {
        terminal.println(epoch.number() + " " + epoch.time().truncatedTo(ChronoUnit.SECONDS));
      }
    }
    return DONE;
  }
}
