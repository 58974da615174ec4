package io.rdmaconnect.formats;

import io.rdmaconnect.common.SafeText;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a user says of a file that does not say it itself. These are no connector keys, since only
 * files have them, so each goes by its flag on the command line.
 */
public final class FileOptions {
  public static final String TIME_COLUMN = "--time-column";
  public static final String TIME_UNIT = "--time-unit";
  public static final String TIME_ZONE = "--time-zone";
  public static final String TIME_FORMAT = "--time-format";
  public static final String SAMPLE_RATE = "--sample-rate";
  public static final String COLUMNS = "--columns";
  public static final String SKIP_LINES = "--skip-lines";
  public static final String MISSING = "--missing";
  public static final String ENCODING = "--encoding";

  private static final List<String> UNITS = List.of("ps", "ns", "us", "ms", "s", "min", "h", "d");

  /** No options, and nobody to warn. */
  public static final FileOptions NONE = parse(Map.of(), _ -> {});

  private final Map<String, String> given;
  private final Consumer<String> warnings;
  private final Optional<String> timeUnit;
  private final Optional<ZoneId> timeZone;
  private final Optional<DateTimeFormatter> timeFormat;
  private final Optional<BigDecimal> sampleRate;
  private final Optional<Charset> encoding;
  private final List<String> columns;
  private final int skipLines;

  private FileOptions(Map<String, String> given, Consumer<String> warnings) {
    this.given = Map.copyOf(given);
    this.warnings = warnings;
    timeUnit = read(TIME_UNIT, FileOptions::unit, "one of " + String.join(", ", UNITS));
    timeZone = read(TIME_ZONE, ZoneId::of, "a zone such as UTC, +01:00 or Europe/Berlin");
    timeFormat = read(TIME_FORMAT, FileOptions::pattern, "a pattern such as 'dd/MM/yyyy HH:mm:ss'");
    sampleRate = read(SAMPLE_RATE, FileOptions::rate, "the samples a second, such as 10000");
    encoding = read(ENCODING, Charset::forName, "an encoding such as windows-1252 or GBK");
    columns =
        Stream.of(given.getOrDefault(COLUMNS, "").split(",", -1))
            .map(String::strip)
            .filter(entry -> !entry.isEmpty())
            .toList();
    skipLines = read(SKIP_LINES, FileOptions::count, "a number of lines").orElse(0);
  }

  /**
   * Reads the options, by their flags. A reader tells {@code warnings} what it has assumed.
   *
   * @throws FormatException that names a faulty one
   */
  public static FileOptions parse(Map<String, String> given, Consumer<String> warnings) {
    return new FileOptions(given, warnings);
  }

  private <T> Optional<T> read(String flag, Function<String, T> parser, String wanted) {
    String text = given.get(flag);
    try {
      return text == null ? Optional.empty() : Optional.of(parser.apply(text.strip()));
    } catch (IllegalArgumentException | DateTimeException fault) {
      throw new FormatException(
          "%s is %s. Give %s.".formatted(flag, SafeText.quote(String.valueOf(text)), wanted));
    }
  }

  private static String unit(String text) {
    if (!UNITS.contains(text)) {
      throw new IllegalArgumentException();
    }
    return text;
  }

  private static DateTimeFormatter pattern(String text) {
    // Strict, or 31 February would become the 28th. A strict yyyy needs an era.
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(text)
        .optionalStart()
        .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
        .optionalEnd()
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  private static BigDecimal rate(String text) {
    var rate = new BigDecimal(text);
    if (rate.doubleValue() < 1e-9 || rate.doubleValue() > 1e12) {
      throw new IllegalArgumentException();
    }
    return rate;
  }

  private static int count(String text) {
    int count = Integer.parseInt(text);
    if (count < 0) {
      throw new IllegalArgumentException();
    }
    return count;
  }

  /** The flags that were given, in order of name. */
  public Set<String> flags() {
    return new LinkedHashSet<>(given.keySet().stream().sorted().toList());
  }

  /** A column's name, its number from 1, {@code none} or {@code villas}. Empty if not given. */
  public String timeColumn() {
    return given.getOrDefault(TIME_COLUMN, "").strip();
  }

  public Optional<String> timeUnit() {
    return timeUnit;
  }

  /** The zone of dates that name none. */
  public Optional<ZoneId> timeZone() {
    return timeZone;
  }

  public Optional<DateTimeFormatter> timeFormat() {
    return timeFormat;
  }

  /** The samples a second of a file that has no time. */
  public Optional<BigDecimal> sampleRate() {
    return sampleRate;
  }

  /** The columns to read as values: names, numbers, ranges such as 2-5, or prefixes with a star. */
  public List<String> columns() {
    return columns;
  }

  /** How many lines at the start are passed over, blank ones included. */
  public int skipLines() {
    return skipLines;
  }

  /** The text that stands for a missing value. It may be empty. */
  public Optional<String> missing() {
    return Optional.ofNullable(given.get(MISSING));
  }

  /** The encoding of a file that is not Unicode. */
  public Optional<Charset> encoding() {
    return encoding;
  }

  public void warn(String message) {
    warnings.accept(message);
  }
}
