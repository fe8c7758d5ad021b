package io.github.jvol.tools.cli;

import io.github.jvol.model.CommitNote;
import picocli.CommandLine;

/** The {@code --message} of a command that commits. */
public final class MessageOption {
  @CommandLine.Option(
      names = "--message",
      paramLabel = "TEXT",
      order = 900,
      description = "Say why, in the commit; 'jvol epochs' shows it.")
  String message = "";

  public CommitNote note() {
    return CommitNote.of(message);
  }
}
