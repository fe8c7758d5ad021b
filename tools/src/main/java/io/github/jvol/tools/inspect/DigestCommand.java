package io.github.jvol.tools.inspect;

import io.github.jvol.Digest;
import io.github.jvol.Group;
import io.github.jvol.JvolFile;
import io.github.jvol.tools.cli.SourceArgument;
import io.github.jvol.tools.cli.Subcommand;
import io.github.jvol.tools.cli.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Print JSON that describes the content, however it is stored.")
public final class DigestCommand extends Subcommand {
  @Mixin SourceArgument source = new SourceArgument();

  @CommandLine.Option(names = "--full", description = "Also hash the datasets over 256 MiB.")
  boolean full;

  @Override
  public int run(Terminal terminal) {
    try (JvolFile file = source.open()) {
      Group root = source.root(file);
      Digest digest = terminal.withProgress("digest", progress -> Digest.of(root, full, progress));
      terminal.printRaw(digest.toJson());
      terminal.printRaw("\n");
    }
    return DONE;
  }
}
