package io.github.jvol.tools.look;

import io.github.jvol.Dataset;
import io.github.jvol.JvolFile;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.StorageException;
import io.github.jvol.space.Region;
import io.github.jvol.space.Selection;
import io.github.jvol.tools.cli.Batches;
import io.github.jvol.tools.cli.SourceArgument;
import io.github.jvol.tools.cli.Subcommand;
import io.github.jvol.tools.cli.Terminal;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description = "Draw a dataset as a line or a heat map, in a PNG file.",
    footer = {
      "",
      "Dimensions of length 1 do not count, so --slice 0 draws the first plane of a cube. Axes come",
      "from dimension scales, and labels from long_name and units. Missing values are as for 'stats'."
    })
public final class PlotCommand extends Subcommand {
  @Mixin SourceArgument source = new SourceArgument();

  @Parameters(index = "1", paramLabel = "PATH", description = "The dataset.")
  String path = "";

  @CommandLine.Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE.png",
      description = "The picture to write, in place of any of that name.")
  Path output = Path.of("");

  @CommandLine.Option(
      names = "--slice",
      paramLabel = "SLICE",
      description = "The elements to draw, in Python's notation, such as 0,:,::2 (all).")
  @Nullable String slice;

  @CommandLine.Option(
      names = "--member",
      paramLabel = "NAME",
      description = "The member of a compound to draw; a.b if nested, r or i if complex.")
  String member = "";

  @CommandLine.Option(
      names = "--raw",
      description = "Take the numbers as they are stored, whatever the attributes say.")
  boolean raw;

  @Override
  public int run(Terminal terminal) {
    if (!output.toString().toLowerCase(Locale.ROOT).endsWith(".png")) {
      throw new InvalidException(
          "the picture is a PNG file, so its name must end in .png, unlike " + output);
    } else if (!Files.isDirectory(output.toAbsolutePath().resolveSibling("."))) {
      throw new NotFoundException("there is no folder " + output.getParent());
    }
    Selection selection = slice == null ? Selection.all() : Selection.slice(slice);
    try (JvolFile file = source.open()) {
      Dataset dataset = source.root(file).dataset(path);
      Quantity quantity = quantity(dataset);
      Conventions conventions = new Conventions(dataset, quantity, raw);
      Region region = selection.within(dataset.shape());
      int[] axes = axes(dataset, region);
      // Before the long read, since it fails where Java has no fonts.
      Chart chart = new Chart();
      Bins bins =
          new Bins(
              region,
              axes,
              axes.length == 1
                  ? new int[] {LinePlot.BINS}
                  : new int[] {Chart.AREA_HEIGHT, Chart.AREA_WIDTH});
      return terminal.withProgress(
          "plot",
          progress -> {
            Batches.forEach(
                dataset,
                selection,
                progress,
                (batch, first) -> bins.add(batch, first, quantity.offsets().get(0), conventions));
            boolean units = !raw || !new Conventions(dataset, quantity, false).isPacked();
            String label =
                member.isEmpty()
                    ? Conventions.label(dataset, dataset.name(), units)
                    : Conventions.memberLabel(dataset, member);
            Coordinates across = new Coordinates(dataset, region, bins, axes.length - 1);
            chart.title(dataset.path() + (slice == null ? "" : " [" + slice + "]"));
            if (axes.length == 1) {
              LinePlot.draw(chart, bins, across, label);
            } else {
              HeatMap.draw(chart, bins, across, new Coordinates(dataset, region, bins, 0), label);
            }
            save(chart.toPng());
            return DONE;
          });
    }
  }

  private Quantity quantity(Dataset dataset) {
    List<Quantity> all =
        Quantity.in(dataset.type()).stream().filter(each -> each.offsets().size() == 1).toList();
    List<String> members = all.stream().map(Quantity::member).toList();
    if (members.contains(member)) {
      return all.get(members.indexOf(member));
    }
    throw new InvalidException(
        dataset.path()
            + (all.isEmpty()
                ? " holds " + dataset.type() + ", and only single numbers can be drawn"
                : members.contains("")
                    ? " has no members"
                    : " needs --member with one of " + String.join(", ", members)));
  }

  /** Returns the one or two dimensions that are drawn. */
  private static int[] axes(Dataset dataset, Region region) {
    long[] dims = region.dims();
    if (region.count() == 0 || dataset.shape().rank() == 0) {
      throw new InvalidException(
          dataset.path()
              + (region.count() == 0
                  ? " has no elements to draw"
                  : " is a scalar, which 'jvol dump' prints"));
    }
    int[] axes = IntStream.range(0, dims.length).filter(d -> dims[d] > 1).toArray();
    if (axes.length > 2) {
      throw new InvalidException(
          "%s has %d dimensions to draw, %s; choose one or two, as with --slice %s:,:"
              .formatted(
                  dataset.path(),
                  axes.length,
                  Arrays.toString(dims),
                  "0,".repeat(dims.length - 2)));
    }
    return axes.length == 0 ? new int[] {dims.length - 1} : axes;
  }

  private void save(byte[] png) {
    Path hidden = output.resolveSibling(".jvol-" + UUID.randomUUID() + ".png");
    try {
      try {
        Files.move(Files.write(hidden, png), output, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(hidden);
      }
    } catch (IOException e) {
      throw new StorageException(
          "cannot write "
              + output
              + ": "
              + (e instanceof AccessDeniedException ? "permission denied" : e.getMessage()),
          e);
    }
  }
}
