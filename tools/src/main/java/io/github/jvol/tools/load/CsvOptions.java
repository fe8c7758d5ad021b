package io.github.jvol.tools.load;

import io.github.jvol.error.InvalidException;
import io.github.jvol.tools.cli.TypeNames;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.IntegerType;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** What a user can say of a CSV file. Whatever is null is taken from the file. */
final class CsvOptions {
  enum Form {
    TABLE,
    ARRAY
  }

  enum EmptyRows {
    SKIP,
    MISSING
  }

  @CommandLine.Option(
      names = "--as",
      order = 10,
      paramLabel = "table|array",
      description = "CSV: one compound for each row, or an array of one type.")
  @Nullable Form form;

  @CommandLine.Option(
      names = "--type",
      order = 11,
      paramLabel = "T",
      description = "CSV: the type of all numbers, or of an array: " + TypeNames.CHOICES + ".")
  @Nullable String type;

  @CommandLine.Option(
      names = "--column",
      order = 12,
      paramLabel = "NAME=T",
      description = "CSV: the type of a table's column. Repeat it for more.")
  List<String> columns = new ArrayList<>();

  @CommandLine.Option(
      names = "--header",
      order = 13,
      negatable = true,
      description = "CSV: whether the first row has the columns' names.")
  @Nullable Boolean header;

  @CommandLine.Option(
      names = "--separator",
      order = 14,
      paramLabel = "C",
      description = "CSV: the character between cells, or 'tab' or 'space'.")
  @Nullable String separator;

  @CommandLine.Option(
      names = "--decimal",
      order = 15,
      paramLabel = ".|,",
      description = "CSV: the decimal mark.")
  @Nullable Character decimal;

  @CommandLine.Option(
      names = "--skip",
      order = 16,
      paramLabel = "N",
      description = "CSV: the number of lines above the table.")
  @Nullable Integer skip;

  @CommandLine.Option(
      names = "--missing",
      order = 17,
      paramLabel = "TEXT",
      description = "CSV: one more spelling of a missing number, which is stored as NaN.")
  List<String> missing = new ArrayList<>();

  @CommandLine.Option(
      names = "--empty-rows",
      order = 18,
      paramLabel = "skip|missing",
      description = "CSV: what an empty row between others is.")
  @Nullable EmptyRows emptyRows;

  @CommandLine.Option(
      names = "--encoding",
      order = 19,
      paramLabel = "NAME",
      description = "CSV: such as windows-1252 (UTF-8, or what a byte-order mark says).")
  @Nullable Charset encoding;

  @CommandLine.Option(
      names = "--units",
      order = 20,
      description = "CSV: the row below the names has units, which become attributes.")
  boolean units;

  boolean isMissing(String cell) {
    return CsvNumbers.isMissing(cell) || missing.contains(cell);
  }

  boolean rulesOutDecimalCommas() {
    return separator != null
        || decimal != null
        || (type != null && TypeNames.parse(type) instanceof IntegerType);
  }

  boolean isGiven() {
    return units
        || !columns.isEmpty()
        || !missing.isEmpty()
        || Stream.of(form, type, header, separator, decimal, skip, emptyRows, encoding)
            .anyMatch(Objects::nonNull);
  }

  @Nullable Character separator() {
    if (decimal != null && decimal != '.' && decimal != ',') {
      throw new InvalidException("--decimal takes . or , and not " + decimal);
    } else if (separator == null) {
      return null;
    } else if (separator.equals("tab") || separator.equals("\\t")) {
      return '\t';
    } else if (separator.equals("space")) {
      return ' ';
    } else if (separator.length() != 1 || "\"\r\n".contains(separator)) {
      throw new InvalidException("--separator takes one character, 'tab' or 'space'");
    }
    return separator.charAt(0);
  }

  /** Returns the types that were given for columns, by name. */
  Map<String, Datatype> columnTypes() {
    Map<String, Datatype> types = new LinkedHashMap<>();
    for (String column : columns) {
      int split = column.lastIndexOf('=');
      if (split < 0) {
        throw new InvalidException("--column takes NAME=T, not " + column);
      }
      types.put(column.substring(0, split), TypeNames.parse(column.substring(split + 1)));
    }
    return types;
  }
}
