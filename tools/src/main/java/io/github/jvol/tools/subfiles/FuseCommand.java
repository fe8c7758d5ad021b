package io.github.jvol.tools.subfiles;

import io.github.jvol.tools.cli.Subcommand;
import io.github.jvol.tools.cli.Terminal;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description = "Join a set of subfiles into one plain HDF5 file, with its history.",
    footer = {"", "The set stays as it is. 'jvol copy FILE subfiling:STUB' goes the other way."})
public final class FuseCommand extends Subcommand {
  @Mixin StubArgument stub = new StubArgument();

  @Parameters(index = "1", paramLabel = "OUTPUT", description = "The file to make.")
  String output = "";

  @Override
  public int run(Terminal terminal) {
    return terminal.withProgress(
        "fuse",
        progress ->
            stub.apply(
                (subfiling, request) -> {
                  subfiling.fuse(request, Path.of(output), progress::report);
                  return DONE;
                }));
  }
}
