package io.github.jvol.tools.load;

import io.github.jvol.Progress;
import io.github.jvol.error.InvalidException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Where a file's table starts, how wide it is, and what its columns are called. */
final class CsvLayout {
  final char separator;

  /** The lines above the table that hold text. */
  final List<Long> titles = new ArrayList<>();

  /** The first line that may hold values. */
  final long firstLine;

  final int width;

  /** How many cells a row needs: a last one that is always empty may be left out. */
  final int leastWidth;

  /** A name for each column, of which some may be empty; or none. */
  final List<String> names;

  /** The cells of the row of units, if there is one. */
  final List<String> units;

  CsvLayout(CsvSource source, CsvOptions options) {
    CsvSeparator sample = CsvSeparator.of(source, options);
    separator = sample.character;
    int start = options.skip != null ? 0 : countTitles(sample);
    sample.rows.subList(0, start).forEach(row -> titles.add(row.line()));
    List<CsvSource.Row> rows = sample.rows.subList(start, sample.rows.size());
    CsvSource.Row first = rows.get(0);
    width = first.cells().size();
    leastWidth = Math.min(width, rows.stream().mapToInt(CsvSource.Row::width).max().orElseThrow());
    boolean named =
        options.header != null
            ? options.header
            : isHeader(first, rows.subList(1, rows.size()), options);
    // NumPy writes its header as a comment.
    names =
        named
            ? Stream.concat(
                    Stream.of(first.cell(0).replaceFirst("^# ", "")),
                    first.cells().stream().skip(1))
                .toList()
            : List.of();
    CsvSource.Row lastAbove = options.units ? unitsRow(named, rows) : first;
    units = options.units ? lastAbove.cells() : List.of();
    firstLine = named ? lastAbove.line() + 1 : start > 0 ? first.line() : 0;
    if (separator == ','
        && width == 2
        && !named
        && source.declared == null
        && !options.rulesOutDecimalCommas()
        && isOneColumnToo(source, options)) {
      throw new InvalidException(
          "each line, such as line %d, may be two numbers or one with a decimal comma; give --separator , for two, or --decimal , for one"
              .formatted(first.line()));
    }
  }

  private CsvSource.Row unitsRow(boolean named, List<CsvSource.Row> rows) {
    // A quantity without a dimension has the unit 1.
    if (!named
        || rows.size() < 2
        || rows.get(1).width() > width
        || rows.get(1).cells().stream().noneMatch(CsvNumbers::isText)
        || rows.get(1).cells().stream()
            .anyMatch(cell -> CsvNumbers.isNumber(cell) && !cell.equals("1"))) {
      throw new InvalidException("--units needs a row of names, and one of units below it");
    }
    return rows.get(1);
  }

  /** Tells whether every line is also one number with a decimal comma. */
  private boolean isOneColumnToo(CsvSource source, CsvOptions options) {
    boolean[] all = {true};
    // Split at spaces, a line keeps the quotes and the gaps that no single number has.
    source.read(
        ' ',
        Progress.NONE,
        row -> {
          String line = String.join(" ", row.cells());
          all[0] =
              row.line() < firstLine
                  || options.isMissing(line)
                  || CsvNumbers.plain(line, ',') != null;
          return all[0];
        });
    return all[0];
  }

  /**
   * Titles start with text and have fewer cells than the table. Such a row could also be one of
   * values with gaps, so it counts only above a row of names, or alone in its row above numbers.
   */
  private static int countTitles(CsvSeparator sample) {
    List<CsvSource.Row> rows = sample.rows;
    int full =
        rows.stream()
            .skip(rows.size() / 2)
            .mapToInt(row -> row.filled().size())
            .max()
            .orElseThrow();
    int count = 0;
    boolean lone = true;
    for (; count < rows.size() - 1; count++) {
      CsvSource.Row row = rows.get(count);
      List<String> filled = row.filled();
      boolean fits = row.cells().size() == sample.width;
      boolean comment =
          filled.get(0).startsWith("#")
              && (!fits
                  || filled.size() < full
                  || (filled.get(0).equals("#") && sample.character == ' '));
      boolean gaps = filled.size() < full - (fits && full > 2 && row.cell(0).isEmpty() ? 1 : 0);
      // Below a title there is often an empty line, and there is then no doubt if names follow.
      boolean apart =
          rows.get(count + 1).line() > row.line() + 1
              && isNames(rows.get(count + 1))
              && rows.stream().skip(count + 2L).anyMatch(next -> !isNames(next));
      boolean index = fits && row.cell(0).isEmpty() && filled.size() == full - 1;
      if (!comment
          && !(CsvNumbers.isText(filled.get(0))
              && ((gaps && !index) || apart || (!fits && isNames(rows.get(count + 1)))))) {
        break;
      }
      lone &= comment || filled.size() == 1;
    }
    CsvSource.Row next = rows.get(count);
    boolean numbers = next.cells().stream().noneMatch(CsvNumbers::isText);
    boolean values = rows.stream().skip(count + 1L).anyMatch(row -> !isNames(row));
    if (count > 0 && lone && isNames(next) && !values) {
      CsvSource.Row above = rows.get(count - 1);
      if (above.line() + 1 == next.line() && !above.filled().get(0).startsWith("#")) {
        throw new InvalidException(
            "line %d may be a title or the names; give --skip %d or --skip 0, and for a single column --separator tab"
                .formatted(above.line(), above.line()));
      }
    }
    return (lone && numbers) || (isNames(next) && (values || lone)) ? count : 0;
  }

  private static boolean isNames(CsvSource.Row row) {
    return row.cells().stream().noneMatch(CsvNumbers::isNumber)
        && row.cells().stream().anyMatch(CsvNumbers::isText);
  }

  private static boolean isHeader(
      CsvSource.Row first, List<CsvSource.Row> rest, CsvOptions options) {
    List<String> cells =
        first.cells().stream()
            .filter(cell -> !options.missing.contains(cell) && !CsvColumn.isBoolean(cell))
            .toList();
    boolean text = cells.stream().anyMatch(CsvNumbers::isText);
    boolean numbers = cells.stream().anyMatch(CsvNumbers::isNumber);
    // As pandas writes a frame whose columns have no names: an empty corner, and 0, 1, 2.
    boolean corner =
        first.cell(0).isEmpty()
            && !rest.isEmpty()
            && rest.stream().noneMatch(row -> row.cell(0).isEmpty())
            && IntStream.range(1, first.width())
                .allMatch(i -> first.cell(i).equals(Integer.toString(i - 1)));
    if (numbers && (text || corner)) {
      throw new InvalidException(
          "line %d may be names or values, as it has numbers and %s; give --header or --no-header, or --skip N for the lines above the table"
              .formatted(
                  first.line(),
                  cells.stream()
                      .filter(CsvNumbers::isText)
                      .map(CsvColumn.Example::quoted)
                      .findFirst()
                      .orElse("an empty corner")));
    }
    return text;
  }
}
