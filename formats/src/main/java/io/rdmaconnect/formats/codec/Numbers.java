package io.rdmaconnect.formats.codec;

import com.fasterxml.jackson.core.io.NumberInput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers in text, read strictly: Java's own parsers also take 1d, 0x1p3 and 1e999. */
public final class Numbers {
  private static final int MAX_CHARS = 1100;

  private Numbers() {}

  /** Reads a decimal number, or C's or Java's word for one that is not finite. */
  public static double parseFloat(String text) {
    if (isDecimal(text)) {
      double value = NumberInput.parseDouble(text, true);
      if (Double.isInfinite(value)) {
        throw new NumberFormatException();
      }
      return value;
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan", "+nan", "-nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> throw new NumberFormatException();
    };
  }

  /** Reads a whole number however it is spelt, such as 7, 7.0 or 7e0. Anything else is null. */
  public static @Nullable BigInteger parseWhole(@Nullable String text) {
    BigDecimal value = parseExact(text);
    return value == null || value.scale() > 0 ? null : value.toBigIntegerExact();
  }

  /** Reads a number of a modest size with no rounding. Anything else is null. */
  public static @Nullable BigDecimal parseExact(@Nullable String text) {
    if (text == null || !isDecimal(text)) {
      return null;
    }
    try {
      BigDecimal value = new BigDecimal(text).stripTrailingZeros();
      // An exponent such as 1e999999999 would take all memory to write out.
      return value.scale() < -20 || value.scale() > MAX_CHARS ? null : value;
    } catch (NumberFormatException | ArithmeticException notANumber) {
      return null;
    }
  }

  private static boolean isDecimal(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if ((c < '0' || c > '9') && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E') {
        return false;
      }
    }
    return !text.isEmpty() && text.length() <= MAX_CHARS;
  }
}
