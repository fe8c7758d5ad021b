package io.github.jvol.tools.load;

import io.github.jvol.error.InvalidException;
import io.github.jvol.type.Datatype;
import io.github.jvol.type.Datatypes;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** What the cells of one column have been so far, and the type that holds them all. */
final class CsvColumn {

  /** A cell that an error can point to. */
  record Example(long line, String text) {
    @Override
    public String toString() {
      return quoted(text) + " in line " + line;
    }

    static String quoted(String text) {
      return "'" + (text.length() > 40 ? text.substring(0, 40) + "..." : text) + "'";
    }
  }

  final String name;

  /** The first number that needs a decimal point, a decimal comma, or differs by which it is. */
  @Nullable Example point;

  @Nullable Example comma;
  @Nullable Example either;

  /** The first of the last kind that has a comma. */
  @Nullable Example eitherWithComma;

  int longest;
  boolean withCommas;
  private long numbers;
  private long texts;
  private long booleans;
  private long missing;
  private long empty;

  /** Whether a number had an exponent or was infinite. */
  private boolean fractions;

  private boolean withPoints;

  private boolean negative;
  private boolean padded;
  private BigInteger largest = BigInteger.ZERO;

  /** The first integer that a double would round. */
  private @Nullable Example inexact;

  private @Nullable Example text;

  CsvColumn(String name) {
    this.name = name;
  }

  static boolean isBoolean(String cell) {
    return cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false");
  }

  void see(String cell, long line, boolean isMissing) {
    if (3 * cell.length() > longest) {
      longest = Math.max(longest, cell.getBytes(StandardCharsets.UTF_8).length);
    }
    if (isMissing) {
      missing++;
      empty += cell.isEmpty() ? 1 : 0;
      return;
    }
    String withPoint = CsvNumbers.plain(cell, '.');
    // Once a column has shown its mark, the other reading decides nothing.
    String withComma = withPoint != null && point != null ? null : CsvNumbers.plain(cell, ',');
    String plain = withPoint != null ? withPoint : withComma;
    if (plain == null) {
      boolean infinite = CsvNumbers.isInfinite(cell);
      fractions |= infinite;
      numbers += infinite ? 1 : 0;
      texts += infinite ? 0 : 1;
      booleans += isBoolean(cell) ? 1 : 0;
      text = text == null && !infinite ? new Example(line, cell) : text;
      return;
    }
    numbers++;
    if (withPoint == null) {
      comma = comma == null ? new Example(line, cell) : comma;
    } else if (withComma == null) {
      point = point == null ? new Example(line, cell) : point;
    } else if (!withPoint.equals(withComma)) {
      either = either == null ? new Example(line, cell) : either;
      eitherWithComma =
          eitherWithComma == null && cell.contains(",") ? new Example(line, cell) : eitherWithComma;
    }
    withPoints |= cell.indexOf('.') >= 0;
    withCommas |= cell.indexOf(',') >= 0;
    if (plain.indexOf('e') >= 0 || plain.indexOf('E') >= 0) {
      fractions = true;
    } else if (plain.indexOf('.') < 0) {
      seeInteger(plain, line);
    }
  }

  private void seeInteger(String digits, long line) {
    negative |= digits.startsWith("-");
    padded |= digits.length() > 1 && digits.startsWith("0");
    if (digits.length() > 15) {
      BigInteger value = new BigInteger(digits.substring(0, Math.min(400, digits.length())));
      BigInteger size = value.signum() < 0 ? value.not() : value;
      largest = largest.max(size);
      BigInteger magnitude = value.abs();
      if (inexact == null && magnitude.bitLength() - magnitude.getLowestSetBit() > 53) {
        inexact = new Example(line, digits);
      }
    }
  }

  boolean isEmpty() {
    return numbers + texts == 0 && missing == empty;
  }

  /** Digits with a zero in front, as in a postal code, are text that a number would spoil. */
  boolean isNumeric() {
    return texts == 0 && !padded;
  }

  /** Returns the type that loses nothing. */
  Datatype type(char decimal, @Nullable Datatype ofNumbers) {
    if (texts > 0 && numbers >= texts) {
      throw new InvalidException(
          "column '%s' has numbers, but also %s; give --missing TEXT, --column NAME=utf8, --units for a row of units, or --skip N for the lines above the table"
              .formatted(name, text));
    } else if (!isNumeric()) {
      return booleans == texts && numbers + missing == 0 ? Datatypes.BOOLEAN : Datatypes.STRING;
    } else if (ofNumbers != null) {
      return ofNumbers;
    } else if (fractions || (decimal == '.' ? withPoints : withCommas)) {
      return asFloats();
    } else if (missing == 0 && numbers > 0 && largest.bitLength() <= (negative ? 63 : 64)) {
      return largest.bitLength() < 64 ? Datatypes.INT64 : Datatypes.UINT64;
    }
    return asFloats();
  }

  /** Returns the type for these numbers beside fractions or missing values. */
  Datatype asFloats() {
    if (inexact != null) {
      throw new InvalidException(
          "column '%s' would lose digits of %s; give --type float64, or --column NAME=utf8"
              .formatted(name, inexact));
    }
    return Datatypes.FLOAT64;
  }

  @Nullable Example firstText() {
    return text;
  }
}
