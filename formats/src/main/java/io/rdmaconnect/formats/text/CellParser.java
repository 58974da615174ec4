package io.rdmaconnect.formats.text;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.codec.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of one file, which has either decimal points or decimal commas. */
final class CellParser {
  private static final Pattern MAYBE_GROUPED = Pattern.compile("[-+]?[1-9]\\d{0,2}[.,]\\d{3}");

  private static final Pattern WORD = Pattern.compile("(?i)[-+]?(nan|inf|infinity)|true|false");

  private final Signals signals;
  private char separator = ',';
  private boolean sawPoint;
  private boolean sawComma;

  CellParser(Signals signals) {
    this.signals = signals;
  }

  void setSeparator(char separator) {
    this.separator = separator;
  }

  /** Whether a cell is more like a number than like a word. */
  static boolean looksNumeric(String cell) {
    boolean digit = false;
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (c >= '0' && c <= '9') {
        digit = true;
      } else if ((digit ? "+-.,eEiIjF()" : "+-.").indexOf(c) < 0) {
        return WORD.matcher(cell).matches();
      }
    }
    return digit;
  }

  static boolean isNan(String cell) {
    return cell.equalsIgnoreCase("nan") || cell.equalsIgnoreCase("-nan");
  }

  /** Reads a signed 64-bit number, or an unsigned one. */
  static long whole(String cell, String what, boolean unsigned) {
    if (isShortInteger(cell)) {
      return Long.parseLong(cell);
    }
    String text = cell.replace(',', '.');
    BigInteger value = Numbers.parseWhole(text);
    if (value == null || value.bitLength() > (unsigned && value.signum() > 0 ? 64 : 63)) {
      throw new FormatException(
          "%s is %s, and must be a whole number of at most 64 bits."
              .formatted(what, SafeText.quote(cell)));
    }
    if (MAYBE_GROUPED.matcher(cell).matches() || new BigDecimal(text).scale() < 0) {
      throw new FormatException(
          "%s is %s, which may have been grouped or rounded by a spreadsheet. Write all its digits and nothing else."
              .formatted(what, SafeText.quote(cell)));
    }
    return value.longValue();
  }

  private static boolean isShortInteger(String cell) {
    return cell.length() <= 18 && isInteger(cell);
  }

  private static boolean isInteger(String cell) {
    int start = cell.startsWith("-") || cell.startsWith("+") ? 1 : 0;
    for (int i = start; i < cell.length(); i++) {
      if (cell.charAt(i) < '0' || cell.charAt(i) > '9') {
        return false;
      }
    }
    return cell.length() > start;
  }

  /**
   * Adds the cell's value, for the signal at an index.
   *
   * @throws NumberFormatException if it has none
   */
  void addValue(String cell, int signal, Sample into) {
    if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
      into.addBoolean(cell.equalsIgnoreCase("true"));
    } else if (cell.length() > 1 && "iIjJ".indexOf(cell.charAt(cell.length() - 1)) >= 0) {
      addComplex(cell.substring(0, cell.length() - 1), into);
    } else if (signals.type(signal) == SignalType.INTEGER) {
      into.addInteger(whole(cell, "Value " + signal, false));
    } else if (needsAllItsDigits(cell)) {
      into.addInteger(Long.parseLong(cell));
    } else {
      into.addFloat(decimal(cell));
    }
  }

  /** The number with all the digits that were written, or null if the cell is none. */
  @Nullable BigDecimal exact(String cell) {
    String text = cell.replace(',', '.');
    BigDecimal value = Numbers.parseExact(text);
    if (value == null) {
      return null;
    }
    checkMark(cell);
    // A zero may have any exponent, and so no bound on its scale.
    return value.signum() == 0 && text.length() > 1
        ? BigDecimal.valueOf(0, 1)
        : new BigDecimal(text);
  }

  /** Whether the cell is a 64-bit integer that a float would round. */
  private static boolean needsAllItsDigits(String cell) {
    if (cell.length() < 16 || cell.length() > 20 || !isInteger(cell)) {
      return false;
    }
    BigInteger value = new BigInteger(cell);
    return value.bitLength() <= 63
        && !new BigDecimal(value.doubleValue()).toBigInteger().equals(value);
  }

  private void addComplex(String parts, Sample into) {
    int sign = parts.length() - 1;
    while (sign > 0
        && ("+-".indexOf(parts.charAt(sign)) < 0 || "eE".indexOf(parts.charAt(sign - 1)) >= 0)) {
      sign--;
    }
    into.addComplex(
        sign == 0 ? 0 : decimal(parts.substring(0, sign)), decimal(parts.substring(sign)));
  }

  private double decimal(String text) {
    double value = Numbers.parseFloat(text.replace(',', '.'));
    checkMark(text);
    return value;
  }

  private void checkMark(String text) {
    boolean comma = text.indexOf(',') >= 0;
    // Semicolons are what a spreadsheet writes where the comma is the decimal mark.
    boolean doubtful =
        comma && !sawComma && separator != ';' && MAYBE_GROUPED.matcher(text).matches();
    sawComma |= comma;
    sawPoint |= text.indexOf('.') >= 0;
    if (sawComma && sawPoint) {
      throw new FormatException(
          "With %s the file has both points and commas in its numbers. Save it with one decimal mark and no grouping."
              .formatted(SafeText.quote(text)));
    }
    if (doubtful) {
      throw new FormatException(
          "In %s the mark may be decimal or may group thousands. Save the file with decimal points and no grouping."
              .formatted(SafeText.quote(text)));
    }
  }
}
