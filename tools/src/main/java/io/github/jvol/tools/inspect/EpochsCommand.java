package io.github.jvol.tools.inspect;

import io.github.jvol.JvolFile;
import io.github.jvol.error.StaleException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.CommitNote;
import io.github.jvol.model.Epoch;
import io.github.jvol.model.SpaceUse;
import io.github.jvol.tools.cli.Escapes;
import io.github.jvol.tools.cli.SourceArgument;
import io.github.jvol.tools.cli.Subcommand;
import io.github.jvol.tools.cli.Terminal;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "List the epochs that can be read, with their times, tags and messages.",
    footer = {
      "",
      "A line is: NUMBER TIME [(TAG, ...)] [\"MESSAGE\"] [{\"PROPERTY\": \"VALUE\", ...}]",
      "On a terminal, a last line says how much of the file is history and free; elsewhere use --space."
    })
public final class EpochsCommand extends Subcommand {
  @Mixin SourceArgument source = new SourceArgument();

  @CommandLine.Option(
      names = "--space",
      description =
          "Print how many bytes the file has, and how many are history and free, not the list.")
  boolean spaceOnly;

  @Override
  public int run(Terminal terminal) {
    try (JvolFile file = source.open()) {
      if (spaceOnly) {
        SpaceUse space =
            file.space()
                .orElseThrow(
                    () -> new UnsupportedException(file + ": the connector cannot measure a file"));
        terminal.println("total " + space.total());
        terminal.println("history " + space.history());
        terminal.println("free " + space.free());
      } else if (source.epoch != null) {
        list(terminal, file, List.of(file.at(SourceArgument.number(file, source.epoch)).epoch()));
      } else {
        list(terminal, file, file.epochs());
        if (terminal.isInteractive()) {
          terminal.flush();
          file.space().map(EpochsCommand::describe).ifPresent(terminal::note);
        }
      }
    }
    return DONE;
  }

  private static void list(Terminal terminal, JvolFile file, List<Epoch> epochs) {
    boolean versions = file.hasVersions();
    Map<Long, List<String>> tags = new TreeMap<>();
    if (versions) {
      file.tags()
          .forEach((name, epoch) -> tags.computeIfAbsent(epoch, e -> new ArrayList<>()).add(name));
    }
    for (Epoch epoch : epochs) {
      StringBuilder line =
          new StringBuilder(epoch.number() + " " + epoch.time().truncatedTo(ChronoUnit.SECONDS));
      List<String> names = tags.get(epoch.number());
      if (names != null) {
        line.append(" (").append(String.join(", ", names)).append(')');
      }
      try {
        append(versions ? file.note(epoch.number()) : CommitNote.NONE, line);
      } catch (StaleException prunedMeanwhile) {
        continue;
      }
      terminal.println(line.toString());
    }
  }

  private static void append(CommitNote note, StringBuilder line) {
    if (!note.message().isEmpty()) {
      Escapes.quote(note.message(), line.append(' '));
    }
    String before = " {";
    for (Map.Entry<String, String> property : note.properties().entrySet()) {
      Escapes.quote(property.getKey(), line.append(before));
      Escapes.quote(property.getValue(), line.append(": "));
      before = ", ";
    }
    line.append(note.properties().isEmpty() ? "" : "}");
  }

  private static String describe(SpaceUse space) {
    return "%s in all, of which %s is history and %s is free"
        .formatted(size(space.total()), size(space.history()), size(space.free()));
  }

  private static String size(long bytes) {
    int unit = (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10;
    return unit == 0
        ? bytes + " B"
        : String.format(
            Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, unit), " KMGTPE".charAt(unit));
  }
}
