package io.rdmaconnect.formats.text;

import io.rdmaconnect.common.Formulas;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One cell of a header. Either part may be empty. */
record Heading(String name, String unit) {
  /**
   * A heading that is named like time.
   *
   * @param isSure false for a short name, such as t, that another quantity may have
   * @param unit as the heading spells it, and empty if it gives none
   */
  record Time(boolean isSure, String unit) {}

  static final Heading NONE = new Heading("", "");

  private static final int MAX_CHARS = 1024;
  private static final Pattern BRACKETS = Pattern.compile("\\[([^\\[\\]]*+)]$");
  private static final Pattern PARENTHESES = Pattern.compile("(..+?)\\s*+\\(([^()]++)\\)");

  private static final Pattern TIME =
      Pattern.compile(
          "(?:(?<sure>_?(?:(?:sim|simulation|elapsed|rel|relative|abs|absolute|unix|epoch|utc|local"
              + "|sample|system|date)[ _.-]?)?(?:time[ _]?stamp|time|zeitstempel|zeit|temps|tiempo"
              + "|tempo)|date|datum)|(?:ts|t|epoch|utc|(?<axis>x-axis|x_value|x|source))(?![a-z]))"
              + "[ _.]*+(?:\\((?<any>.*)\\)|/(?<per>.*)|(?:in[ _])?(?<word>.*))");

  /** Reads {@code name[unit]}. */
  static Heading of(String cell) {
    String text = Formulas.unescape(cell);
    Matcher unit = BRACKETS.matcher(text);
    return text.length() <= MAX_CHARS && unit.find()
        ? new Heading(text.substring(0, unit.start()).strip(), unit.group(1).strip())
        : new Heading(text, "");
  }

  /** Reads {@code Voltage (kV)} too. The {@code V(out)} of a circuit simulator is all name. */
  Heading withUnitInParentheses() {
    Matcher parts = PARENTHESES.matcher(name);
    return unit.isEmpty()
            && name.length() <= MAX_CHARS
            && parts.matches()
            && Units.isCommon(parts.group(2))
        ? new Heading(parts.group(1).strip(), parts.group(2))
        : this;
  }

  Heading orUnit(String other) {
    return unit.isEmpty() ? new Heading(name, other) : this;
  }

  String lowerName() {
    return name.toLowerCase(Locale.ROOT);
  }

  boolean isDate() {
    return name.equalsIgnoreCase("date") || name.equalsIgnoreCase("datum");
  }

  boolean isSurelyTime() {
    Time time = asTime();
    return time != null && time.isSure();
  }

  /** Null unless it is named like time. */
  @Nullable Time asTime() {
    if (name.length() > 2 && Units.isTime(name)) {
      return new Time(false, Units.isTime(unit) ? unit : name);
    }
    Matcher parts = TIME.matcher(lowerName());
    if (name.length() > MAX_CHARS || !parts.matches()) {
      return null;
    }
    String word = parts.group("word");
    if (word != null && !word.isEmpty() && !word.equals("utc") && !Units.isTime(word)) {
      return null;
    }
    String own = word != null ? word : parts.group(parts.group("any") != null ? "any" : "per");
    String found = own.isBlank() ? unit : own.strip();
    if (parts.group("sure") != null) {
      return new Time(true, found);
    }
    // A capital T is as often a temperature.
    boolean needsUnit = parts.group("axis") != null || name.equals("T");
    return Units.isTime(found) || (found.isEmpty() && !needsUnit) ? new Time(false, found) : null;
  }

  /** The unit that it gives a column which the user has named as the time. */
  String timeUnit() {
    Time time = asTime();
    if (time != null) {
      return time.unit();
    }
    String last = name.substring(Math.max(name.lastIndexOf('_'), name.lastIndexOf(' ')) + 1);
    Heading parted = withUnitInParentheses();
    return parted.unit.isEmpty() && last.length() > 1 && Units.isTime(last) ? last : parted.unit;
  }
}
