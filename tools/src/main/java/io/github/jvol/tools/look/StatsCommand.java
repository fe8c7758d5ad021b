package io.github.jvol.tools.look;

import io.github.jvol.Dataset;
import io.github.jvol.Group;
import io.github.jvol.JvolFile;
import io.github.jvol.Node;
import io.github.jvol.Progress;
import io.github.jvol.Values;
import io.github.jvol.error.CorruptException;
import io.github.jvol.error.DeniedException;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.JvolException;
import io.github.jvol.error.NotFoundException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.Elements;
import io.github.jvol.model.Layout;
import io.github.jvol.space.Selection;
import io.github.jvol.spi.Capability;
import io.github.jvol.tools.cli.Batches;
import io.github.jvol.tools.cli.Escapes;
import io.github.jvol.tools.cli.SourceArgument;
import io.github.jvol.tools.cli.Subcommand;
import io.github.jvol.tools.cli.Terminal;
import io.github.jvol.tools.dump.JsonNotation;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Give each dataset's count, missing values, minimum, maximum, mean and compression.",
    footer = {
      "",
      "Missing values are NaN, _FillValue, missing_value and those outside valid_range, valid_min or",
      "valid_max; the others are unpacked by scale_factor and add_offset. The ratio is the values'",
      "bytes over the stored ones."
    })
public final class StatsCommand extends Subcommand {
  private static final List<String> HEADINGS =
      List.of("path", "count", "missing", "min", "max", "mean", "ratio");

  enum Format {
    TEXT,
    JSON
  }

  @Mixin SourceArgument source = new SourceArgument();

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "PATH",
      description = "The dataset, or the group whose datasets to take (the root).")
  String path = "/";

  @CommandLine.Option(
      names = "--format",
      paramLabel = "text|json",
      description = "A table (text), or an array of objects with all digits.")
  Format format = Format.TEXT;

  @CommandLine.Option(
      names = "--raw",
      description = "Take the numbers as they are stored, whatever the attributes say.")
  boolean raw;

  private final List<Map<String, @Nullable Object>> rows = new ArrayList<>();
  private final List<JvolException> failures = new ArrayList<>();

  @Override
  public int run(Terminal terminal) {
    try (JvolFile file = source.open()) {
      Node start = source.root(file).get(path);
      boolean listsChunks = file.capabilities().contains(Capability.ENCODED_CHUNKS);
      terminal.withProgress("stats", progress -> measureAll(start, listsChunks, progress));
      if (format == Format.JSON) {
        JsonNotation notation = new JsonNotation(start.root(), true);
        for (int i = 0; i < rows.size(); i++) {
          StringBuilder line = new StringBuilder(i == 0 ? "[\n" : ",\n");
          notation.append(rows.get(i), line);
          terminal.printRaw(line);
        }
        terminal.printRaw(rows.isEmpty() ? "[]\n" : "\n]\n");
      } else {
        printTable(terminal);
      }
    }
    failures.forEach(failure -> terminal.fail(failure.getMessage()));
    return failures.isEmpty() ? DONE : ERROR;
  }

  private int measureAll(Node start, boolean listsChunks, Progress progress) {
    List<Dataset> datasets = new ArrayList<>();
    Consumer<Node> collect =
        node -> {
          if (node instanceof Dataset dataset) {
            datasets.add(dataset);
          }
        };
    collect.accept(start);
    if (start instanceof Group group) {
      group.visit(
          entry -> collect.accept(entry.isFirstHardLink() ? entry.node() : group),
          (entry, failure) -> failures.add(failure));
    }
    long total = datasets.stream().mapToLong(Batches::bytes).sum();
    long done = 0;
    for (Dataset dataset : datasets) {
      long before = done;
      try {
        done += Batches.bytes(dataset);
        measure(dataset, listsChunks, (part, whole) -> progress.report(before + part, total));
      } catch (CorruptException
          | UnsupportedException
          | DeniedException
          | NotFoundException
          | InvalidException e) {
        failures.add(e);
      }
      progress.report(done, total);
    }
    return DONE;
  }

  private void measure(Dataset dataset, boolean listsChunks, Progress progress) {
    List<Summary> summaries =
        Quantity.in(dataset.type()).stream()
            .map(quantity -> new Summary(dataset, quantity, raw))
            .toList();
    long stored = dataset.storedBytes().orElse(-1);
    long written = dataset.shape().count();
    List<long[]> chunks =
        listsChunks && dataset.chunk().isPresent() ? dataset.storedChunks() : null;
    if (chunks != null) {
      written =
          chunks.stream()
              .mapToLong(chunk -> cell(dataset, chunk).within(dataset.shape()).count())
              .sum();
    } else if (stored == 0
        && dataset.layout() != Layout.VIRTUAL
        && dataset.layout() != Layout.EXTERNAL) {
      written = 0;
    }
    if (!summaries.isEmpty()) {
      read(dataset, written, chunks, summaries, progress);
    }
    // The heap of variable-length values is not among the stored bytes, so these have no ratio.
    Double ratio =
        stored > 0 && dataset.type().isPlain()
            ? (double) written * dataset.type().size() / (double) stored
            : null;
    if (summaries.isEmpty() || !summaries.get(0).quantity.member().isEmpty()) {
      addRow(dataset, "", Arrays.asList(dataset.shape().count(), null, null, null, null, ratio));
    }
    for (Summary each : summaries) {
      String member = each.quantity.member();
      addRow(
          dataset,
          member,
          Arrays.asList(
              each.count,
              each.missing,
              each.minimum(),
              each.maximum(),
              each.mean(),
              member.isEmpty() ? ratio : null));
    }
  }

  /** Of a sparse dataset, only what was written is read; the fill value stands for the rest. */
  private static void read(
      Dataset dataset,
      long written,
      @Nullable List<long[]> chunks,
      List<Summary> summaries,
      Progress progress) {
    ObjLongConsumer<Elements> adding =
        (batch, first) -> summaries.forEach(each -> each.add(batch, 1));
    long count = dataset.shape().count();
    if (written > count / 4) {
      Batches.forEach(dataset, Selection.all(), progress, adding);
      return;
    }
    for (long[] chunk : chunks == null ? List.<long[]>of() : chunks) {
      Batches.forEach(dataset, cell(dataset, chunk), progress, adding);
    }
    if (written < count) {
      Elements fill =
          dataset
              .fill()
              .map(Values::readElements)
              .orElseGet(() -> Elements.allocate(dataset.type(), 1));
      summaries.forEach(each -> each.add(fill, count - written));
    }
  }

  private static Selection cell(Dataset dataset, long[] position) {
    long[] size = dataset.chunk().orElseThrow().dims();
    long[] start = new long[size.length];
    Arrays.setAll(start, d -> position[d] * size[d]);
    Arrays.setAll(size, d -> Math.min(size[d], dataset.shape().dim(d) - start[d]));
    return Selection.box(start, size);
  }

  private void addRow(Dataset dataset, String member, List<@Nullable Object> figures) {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    row.put("path", dataset.path());
    if (!member.isEmpty()) {
      row.put("member", member);
    }
    for (int i = 0; i < figures.size(); i++) {
      row.put(HEADINGS.get(i + 1), figures.get(i));
    }
    rows.add(row);
  }

  private void printTable(Terminal terminal) {
    List<List<String>> lines = new ArrayList<>(List.of(HEADINGS));
    rows.forEach(row -> lines.add(HEADINGS.stream().map(heading -> cell(row, heading)).toList()));
    int[] widths = new int[HEADINGS.size()];
    Arrays.setAll(
        widths, i -> lines.stream().mapToInt(line -> line.get(i).length()).max().orElseThrow());
    for (List<String> line : lines) {
      StringBuilder text =
          new StringBuilder(line.get(0)).append(" ".repeat(widths[0] - line.get(0).length()));
      for (int i = 1; i < widths.length; i++) {
        text.append(" ".repeat(2 + widths[i] - line.get(i).length())).append(line.get(i));
      }
      terminal.println(text.toString());
    }
  }

  private static String cell(Map<String, @Nullable Object> row, String heading) {
    Object value = row.get(heading);
    if (heading.equals("path")) {
      return Escapes.plain(value + (row.containsKey("member") ? " ." + row.get("member") : ""));
    } else if (value instanceof Double figure && Double.isFinite(figure)) {
      return heading.equals("ratio")
          ? String.format(Locale.ROOT, "%.2f", figure)
          : Double.toString(new BigDecimal(figure).round(new MathContext(9)).doubleValue());
    }
    return Objects.toString(value, "-");
  }
}
