package io.github.jvol.tools.dump;

import io.github.jvol.Group;
import io.github.jvol.JvolFile;
import io.github.jvol.Node;
import io.github.jvol.Values;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.tools.cli.SourceArgument;
import io.github.jvol.tools.cli.Subcommand;
import io.github.jvol.tools.cli.Terminal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(description = "Print the values of a dataset or an attribute.")
public final class DumpCommand extends Subcommand {
  private static final int BATCH_CHARACTERS = 1 << 15;

  enum Format {
    TEXT,
    JSON,
    CSV
  }

  @Mixin SourceArgument source = new SourceArgument();

  @Parameters(index = "1", paramLabel = "PATH", description = "The dataset.")
  String path = "";

  @CommandLine.Option(
      names = "--slice",
      paramLabel = "SLICE",
      description = "The elements to print, in Python's notation, such as 0:10,::2 (all).")
  @Nullable String slice;

  @CommandLine.Option(
      names = "--format",
      paramLabel = "text|json|csv",
      description = "Lines with coordinates (text), nested arrays, or rows.")
  Format format = Format.TEXT;

  @CommandLine.Option(
      names = "--attribute",
      paramLabel = "NAME",
      description = "Print this attribute of the object at PATH.")
  @Nullable String attribute;

  @Override
  public int run(Terminal terminal) {
    Selection selection = slice == null ? Selection.all() : Selection.slice(slice);
    try (JvolFile file = source.open()) {
      Group root = source.root(file);
      Node node = attribute == null ? root.dataset(path) : root.get(path);
      Values values = attribute == null ? (Values) node : node.attributes().get(attribute);
      Iterator<Object> elements = values.stream(Object.class, selection).iterator();
      Region region = selection.within(values.shape());
      JsonNotation notation = new JsonNotation(node.root(), format == Format.JSON);
      Arrangement arrangement =
          switch (format) {
            case TEXT -> new TextArrangement(region, notation);
            case JSON -> new JsonArrangement(region, notation);
            case CSV -> new CsvArrangement(region, values.type(), notation);
          };
      int size = values.type().size();
      // On a screen, or in a pager's pipe, the bar would be drawn among the values.
      return Files.isRegularFile(Path.of("/dev/stdout"))
          ? terminal.withProgress(
              "dump",
              progress ->
                  print(
                      elements,
                      arrangement,
                      terminal,
                      n -> progress.report(n * size, region.count() * size)))
          : print(elements, arrangement, terminal, count -> {});
    }
  }

  private static int print(
      Iterator<Object> elements, Arrangement arrangement, Terminal terminal, LongConsumer done) {
    StringBuilder text = new StringBuilder();
    arrangement.begin(text);
    for (long index = 0; elements.hasNext(); index++) {
      arrangement.element(index, elements.next(), text);
      if (text.length() > BATCH_CHARACTERS) {
        terminal.printRaw(text);
        text.setLength(0);
        done.accept(index);
      }
    }
    arrangement.end(text);
    terminal.printRaw(text);
    return DONE;
  }
}
