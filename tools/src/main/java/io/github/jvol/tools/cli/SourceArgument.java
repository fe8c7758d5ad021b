package io.github.jvol.tools.cli;

import io.github.jvol.Group;
import io.github.jvol.Jvol;
import io.github.jvol.JvolFile;
import io.github.jvol.Location;
import io.github.jvol.Snapshot;
import io.github.jvol.error.InvalidException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

/** The first argument of a command that reads, and its {@code --epoch}. */
public final class SourceArgument {
  @Parameters(index = "0", paramLabel = "LOCATION", description = "The file to read.")
  public String location = "";

  @CommandLine.Option(
      names = "--epoch",
      paramLabel = "N|TAG",
      description = "Read that epoch, not the newest.")
  public @Nullable String epoch;

  public JvolFile open() {
    return Jvol.open(Location.ofArgument(location));
  }

  /** Returns the root group of the chosen epoch, which lasts until the file is closed. */
  public Group root(JvolFile file) {
    return root(file, epoch);
  }

  public static Group root(JvolFile file, @Nullable String epoch) {
    return epoch == null ? file.root() : file.at(number(file, epoch)).root();
  }

  /** Returns the epoch that a number or a tag names. No tag looks like a number. */
  public static long number(JvolFile file, String epoch) {
    if (!epoch.matches("[-+]?[0-9]+")) {
      try (Snapshot tagged = file.at(epoch)) {
        return tagged.epoch().number();
      }
    }
    try {
      return Long.parseLong(epoch);
    } catch (NumberFormatException e) {
      throw new InvalidException("there is no epoch " + epoch, e);
    }
  }
}
