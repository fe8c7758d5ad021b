package io.github.jvol.tools.load;

import io.github.jvol.Dataset;
import io.github.jvol.Memory;
import io.github.jvol.Progress;
import io.github.jvol.convert.NumberCodec;
import io.github.jvol.convert.Strings;
import io.github.jvol.error.InvalidException;
import io.github.jvol.error.UnsupportedException;
import io.github.jvol.model.Elements;
import io.github.jvol.space.Selection;
import io.github.jvol.space.Shape;
import io.github.jvol.spi.Limits;
import io.github.jvol.tools.cli.TypeNames;
import io.github.jvol.type.CompoundType;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Datatypes;
import io.github.jvol.type.EnumType;
import io.github.jvol.type.FloatType;
import io.github.jvol.type.StringType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A CSV file as a dataset. One pass finds the types and the shape, and a second one the values. */
final class CsvTable {
  private static final int BATCH_BYTES = 1 << 20;

  /** Where the cells of a column go in a row of elements. */
  private record Field(
      int column, String name, Datatype type, int offset, @Nullable NumberCodec codec) {}

  private final CsvSource source;
  private final CsvOptions options;
  private final Progress progress;
  private final CsvLayout layout;
  private final List<Field> fields = new ArrayList<>();
  private final boolean table;
  private final char decimal;
  private final Datatype type;
  private long rows;
  private long skippedRows;
  private int rowBytes;

  CsvTable(CsvSource source, CsvOptions options, Limits limits, Progress progress) {
    this.source = source;
    this.options = options;
    this.progress = progress;
    layout = new CsvLayout(source, options);
    List<CsvColumn> columns = survey();
    int[] used = usedColumns(columns);
    Map<String, Datatype> given = options.columnTypes();
    Datatype ofNumbers = options.type == null ? null : TypeNames.parse(options.type);
    List<CsvColumn> kept = IntStream.of(used).mapToObj(columns::get).toList();
    table =
        options.form != null
            ? options.form == CsvOptions.Form.TABLE
            : !layout.names.isEmpty()
                || !given.isEmpty()
                || (kept.stream().anyMatch(CsvColumn::isNumeric)
                    && kept.stream().anyMatch(column -> column.firstText() != null)
                    && !(ofNumbers instanceof StringType));
    for (String name : given.keySet()) {
      if (!table || kept.stream().noneMatch(column -> column.name.equals(name))) {
        throw new InvalidException(
            table
                ? "it has no column '%s', only %s"
                    .formatted(name, kept.stream().map(column -> column.name).toList())
                : "an array takes --type, not --column");
      }
    }
    decimal =
        decimalMark(
            kept.stream()
                .filter(
                    column ->
                        given.containsKey(column.name)
                            ? !(given.get(column.name) instanceof StringType)
                            : column.firstText() == null && !(ofNumbers instanceof StringType))
                .toList());
    Datatype common = table ? null : ofNumbers != null ? ofNumbers : commonType(kept);
    for (int index : used) {
      CsvColumn column = columns.get(index);
      Datatype each = common != null ? common : given.get(column.name);
      if (each == null) {
        each = storable(column.type(decimal, ofNumbers), column, limits);
      }
      fields.add(
          new Field(
              index,
              column.name,
              each,
              rowBytes,
              each instanceof StringType ? null : NumberCodec.of(each)));
      rowBytes += each.size();
    }
    type =
        common != null
            ? common
            : new CompoundType(
                rowBytes,
                fields.stream()
                    .map(field -> new CompoundType.Member(field.name, field.offset, field.type))
                    .toList());
  }

  private List<CsvColumn> survey() {
    List<CsvColumn> columns = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (int i = 0; i < layout.width; i++) {
      String name = hasName(i) ? layout.names.get(i) : "column" + (i + 1);
      if (!names.add(name) && options.form != CsvOptions.Form.ARRAY) {
        throw new InvalidException(
            "two columns are called '"
                + name
                + "'; rename one, or give --no-header if the first row holds values");
      }
      columns.add(new CsvColumn(name));
    }
    forEachRow(
        (done, total) -> progress.report(done / 2, total),
        row -> {
          rows++;
          for (int i = 0; i < layout.width; i++) {
            columns.get(i).see(row.cell(i), row.line(), options.isMissing(row.cell(i)));
          }
        });
    return columns;
  }

  private boolean hasName(int column) {
    return !layout.names.isEmpty() && !layout.names.get(column).isEmpty();
  }

  /** Spreadsheets leave empty columns on either side of a table. */
  private int[] usedColumns(List<CsvColumn> columns) {
    int[] used =
        IntStream.range(0, layout.width)
            .filter(i -> hasName(i) || !columns.get(i).isEmpty())
            .toArray();
    return layout.names.isEmpty()
        ? IntStream.rangeClosed(used[0], used[used.length - 1]).toArray()
        : used;
  }

  private void forEachRow(Progress reports, Consumer<CsvSource.Row> visitor) {

    // Empty rows count only between others.
    long[] empty = {layout.names.isEmpty() ? -1 : 0};
    skippedRows = 0;
    source.read(
        layout.separator,
        reports,
        row -> {
          if (row.line() < layout.firstLine) {
            return true;
          } else if (row.blank() || (row.width() == 0 && layout.width > 1)) {
            empty[0] += empty[0] < 0 ? 0 : isGap(row) ? 1 : 0;
            return true;
          } else if (row.width() > layout.width || row.cells().size() < layout.leastWidth) {
            throw new InvalidException(
                "line %d has %d cells separated by '%s', and the table has %d; mend it, or give --separator C, --decimal , for one column, or --skip N for the lines above the table"
                    .formatted(row.line(), row.cells().size(), layout.separator, layout.width));
          }
          for (long left = empty[0]; left > 0; left--) {
            emptyRow(row.line() - left, visitor);
          }
          empty[0] = 0;
          visitor.accept(row);
          return true;
        });
  }

  /** A line with nothing at all can stand for values only in a single column. */
  private boolean isGap(CsvSource.Row row) {
    return row.cells().size() > 1 || layout.width == 1;
  }

  private void emptyRow(long line, Consumer<CsvSource.Row> visitor) {
    if (options.emptyRows == CsvOptions.EmptyRows.MISSING) {
      visitor.accept(new CsvSource.Row(line, List.of(), true));
    } else if (options.emptyRows == null
        && (layout.names.isEmpty() || layout.width == 1 || options.form == CsvOptions.Form.ARRAY)) {
      throw new InvalidException(
          "line "
              + line
              + " is empty, and may stand for missing values; give --empty-rows skip or --empty-rows missing");
    } else {
      skippedRows++;
    }
  }

  /** One number that reads in only one way decides for the whole file. */
  private char decimalMark(List<CsvColumn> columns) {
    CsvColumn.Example point = first(columns, column -> column.point);
    CsvColumn.Example comma = first(columns, column -> column.comma);
    // Only where commas separate cells is a point sure to be a decimal point.
    boolean commas = layout.separator == ',' && layout.width > 1;
    CsvColumn.Example either =
        first(columns, column -> commas ? column.eitherWithComma : column.either);
    if (options.decimal != null) {
      return options.decimal;
    } else if (point != null && comma != null) {
      throw new InvalidException(
          "it has a decimal point in "
              + point
              + " and a decimal comma in "
              + comma
              + "; mend it, or give --column NAME=utf8");
    } else if (comma != null
        && layout.separator != ';'
        && columns.stream().noneMatch(column -> column.withCommas)) {
      throw new InvalidException(
          comma
              + " may be text, such as an address, or a number with points between its thousands; give --column NAME=utf8 or --decimal ,");
    } else if (point == null && comma == null && either != null) {
      throw new InvalidException(
          "the mark in "
              + either
              + " may be a decimal one or separate thousands; give --decimal . or --decimal ,");
    }
    return comma == null ? '.' : ',';
  }

  private static CsvColumn.@Nullable Example first(
      List<CsvColumn> columns, Function<CsvColumn, CsvColumn.@Nullable Example> kind) {
    return columns.stream().map(kind).filter(Objects::nonNull).findFirst().orElse(null);
  }

  private Datatype commonType(List<CsvColumn> columns) {
    Set<Datatype> types =
        columns.stream().map(column -> column.type(decimal, null)).collect(Collectors.toSet());
    if (types.size() == 1) {
      return types.iterator().next();
    }
    for (CsvColumn column : columns) {
      if (!column.isNumeric()) {
        throw new InvalidException(
            "column '"
                + column.name
                + "' has text or digits with a zero in front, unlike others; give --as table, the array's --type, or for decimal commas --decimal ,");
      }
      column.asFloats();
    }
    return Datatypes.FLOAT64;
  }

  /** Some formats have no text of variable length inside a compound. */
  private static Datatype storable(Datatype type, CsvColumn column, Limits limits) {
    try {
      limits.checkType(CompoundType.of("member", type));
      return type;
    } catch (UnsupportedException e) {
      return type instanceof StringType ? Datatypes.string(Math.max(1, column.longest)) : type;
    }
  }

  Datatype type() {
    return type;
  }

  Shape shape() {
    return table || fields.size() == 1 ? Shape.of(rows) : Shape.of(rows, fields.size());
  }

  /** Says what was left out. */
  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (!layout.titles.isEmpty()) {
      notes.add(
          "left out the text above the table, down to line " + Collections.max(layout.titles));
    }
    if (fields.size() < layout.width) {
      notes.add(
          "left out "
              + (layout.width - fields.size())
              + " of "
              + layout.width
              + " columns, for being empty");
    }
    if (skippedRows > 0 && options.emptyRows == null) {
      notes.add("left out " + skippedRows + (skippedRows == 1 ? " empty row" : " empty rows"));
    }
    return notes;
  }

  void copyTo(Dataset dataset) {
    var batch =
        new Object() {
          final List<CsvSource.Row> waiting = new ArrayList<>();
          long bytes;
          long written;

          void add(CsvSource.Row row) {
            waiting.add(row);
            for (String cell : row.cells()) {
              bytes += 16L + cell.length();
            }
            if (bytes > BATCH_BYTES || (long) waiting.size() * rowBytes > BATCH_BYTES) {
              flush();
            }
          }

          void flush() {
            if (!waiting.isEmpty() && written + waiting.size() <= rows) {
              dataset.write(
                  Selection.rows(written, written + waiting.size()), Memory.of(encode(waiting)));
            }
            written += waiting.size();
            waiting.clear();
            bytes = 0;
          }
        };
    forEachRow((done, total) -> progress.report((total + done) / 2, total), batch::add);
    batch.flush();
    if (batch.written != rows) {
      throw new InvalidException("it changed while it was read");
    }
    storeUnits(dataset);
  }

  /** An array with one unit has it as {@code units}, and otherwise each column has its own. */
  private void storeUnits(Dataset dataset) {
    List<String> units =
        fields.stream()
            .map(field -> field.column < layout.units.size() ? layout.units.get(field.column) : "")
            .map(unit -> unit.replaceFirst("^\\[(.*)]$", "$1"))
            .toList();
    boolean shared = !table && Set.copyOf(units).size() == 1;
    for (int i = 0; i < (shared ? 1 : units.size()); i++) {
      if (!units.get(i).isEmpty()) {
        dataset.attributes().put(shared ? "units" : "units:" + fields.get(i).name, units.get(i));
      }
    }
  }

  private Elements encode(List<CsvSource.Row> batch) {
    Elements elements = Elements.allocate(type, (long) batch.size() * (table ? 1 : fields.size()));
    int at = 0;
    for (CsvSource.Row row : batch) {
      for (Field field : fields) {
        String cell = row.cell(field.column);
        try {
          if (field.codec == null) {
            Strings.put((StringType) field.type, elements, at + field.offset, cell);
          } else {
            field.codec.put(elements.bytes(), at + field.offset, number(cell, field.type));
          }
        } catch (InvalidException e) {
          throw new InvalidException(
              "line " + row.line() + ", column '" + field.name + "': " + e.reason(), e);
        }
      }
      at += rowBytes;
    }
    return elements;
  }

  private Number number(String cell, Datatype of) {
    if (of instanceof EnumType) {
      if (!CsvColumn.isBoolean(cell) && !cell.equals("0") && !cell.equals("1")) {
        throw new InvalidException("'" + cell + "' is neither true nor false");
      }
      return cell.equals("1") || cell.equalsIgnoreCase("true") ? 1 : 0;
    } else if (options.isMissing(cell)) {
      if (!(of instanceof FloatType)) {
        throw new InvalidException("the value is missing, which " + of + " cannot say");
      }
      return Double.NaN;
    }
    String plain = CsvNumbers.plain(cell, decimal);
    if (plain == null && !CsvNumbers.isInfinite(cell)) {
      throw new InvalidException(
          "'" + cell + "' is not a number with the decimal mark '" + decimal + "'");
    }
    return plain == null ? TypeNames.number(cell, of) : TypeNames.decimal(plain, of);
  }
}
