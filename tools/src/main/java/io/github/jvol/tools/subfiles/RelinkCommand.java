package io.github.jvol.tools.subfiles;

import io.github.jvol.subfiling.SubfilingConnector;
import io.github.jvol.tools.cli.Subcommand;
import io.github.jvol.tools.cli.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "Rename a copied set of subfiles so that HDF5's driver opens it again.",
    footer = {"", "It prints the config's new name. jvol itself opens a copied set as it is."})
public final class RelinkCommand extends Subcommand {
  @Mixin StubArgument stub = new StubArgument();

  @Override
  public int run(Terminal terminal) {
    terminal.println(stub.apply(SubfilingConnector::relink).toString());
    return DONE;
  }
}
