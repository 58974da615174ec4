package io.rdmaconnect.formats.text;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The words that headers use for units. */
final class Units {
  private static final Pattern COMMON =
      Pattern.compile(
          "[pnuµμmkMG]?(V|A|W|VA|(?i:var)|Wh|Hz|Ω|(?i:ohm)|N|Nm|Pa|bar|rad|rad/s|m/s)"
              + "|%|°|°C|K|dB|(?i:p\\.?u\\.?|rpm|deg|degrees?|volts?|amps?|amperes?|watts?)");

  private Units() {}

  /** The nanoseconds in a unit of time, or null for any other word. */
  static @Nullable BigDecimal nanosIn(String unit) {
    return switch (unit.toLowerCase(Locale.ROOT).replace('µ', 'u').replace('μ', 'u')) {
      case "ps", "psec", "picosecond", "picoseconds" -> BigDecimal.valueOf(1, 3);
      case "ns", "nsec", "nsecs", "nanos", "nanosecond", "nanoseconds" -> BigDecimal.ONE;
      case "us", "usec", "usecs", "micros", "microsec", "microsecond", "microseconds" ->
          BigDecimal.valueOf(1_000);
      case "ms", "msec", "msecs", "millis", "millisec", "millisecond", "milliseconds" ->
          BigDecimal.valueOf(1_000_000);
      case "s", "sec", "secs", "second", "seconds" -> BigDecimal.valueOf(1_000_000_000);
      case "min", "mins", "minute", "minutes" -> BigDecimal.valueOf(60_000_000_000L);
      case "h", "hr", "hrs", "hour", "hours" -> BigDecimal.valueOf(3_600_000_000_000L);
      case "d", "day", "days" -> BigDecimal.valueOf(86_400_000_000_000L);
      default -> null;
    };
  }

  static boolean isTime(String unit) {
    return nanosIn(unit) != null;
  }

  /** Whether a word is surely a unit. Many units are not on this short list. */
  static boolean isCommon(String word) {
    return isTime(word) || COMMON.matcher(word).matches();
  }

  /** A cell of a row of units, without its brackets. A dash is no unit. */
  static String bare(String cell) {
    if (cell.equals("-")) {
      return "";
    }
    boolean wrapped =
        (cell.startsWith("[") && cell.endsWith("]"))
            || (cell.startsWith("(") && cell.endsWith(")"));
    return wrapped ? cell.substring(1, cell.length() - 1).strip() : cell;
  }

  /** The unit in which a number would be a date of our age, or seconds for a small one. */
  static String likelyFor(BigDecimal time) {
    double size = Math.abs(time.doubleValue());
    return size >= 1e16 ? "ns" : size >= 1e13 ? "us" : size >= 9e9 ? "ms" : "s";
  }
}
