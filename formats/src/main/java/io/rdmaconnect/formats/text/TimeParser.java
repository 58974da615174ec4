package io.rdmaconnect.formats.text;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FileOptions;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.codec.Nanos;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the cells of one time column: numbers in a unit, dates, or hours of a day. */
final class TimeParser {
  private static final int MAX_DATE_CHARS = 100;

  private static final Pattern DAY =
      Pattern.compile("\\d{1,4}([-/.])\\d{1,2}\\1\\d|\\d{1,2}[ -][A-Za-z]{3,9}[ -]\\d|\\d{8}T\\d");
  private static final Pattern HOUR = Pattern.compile("\\d{1,2}:\\d\\d");
  private static final Pattern ELAPSED =
      Pattern.compile("(\\d{1,6}):([0-5]\\d):([0-5]\\d(?:\\.\\d++)?)");

  /** Such as EST, which stands for different offsets in different countries. */
  private static final Pattern ZONE_LETTERS = Pattern.compile(" ?(UTC|[A-Z]{2,4}T)$");

  private static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("uuuu-M-d[['T'][ ]H:mm[:ss")
          .optionalStart()
          .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
          .optionalEnd()
          .appendPattern("]][ ]")
          .optionalStart()
          .parseLenient()
          .appendOffset("+HH", "Z")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private final String unit;
  private final @Nullable BigDecimal nanosPerUnit;
  private final FileOptions options;
  private final CellParser numbers;
  private final Set<String> warned = new HashSet<>();
  private @Nullable BigDecimal last;
  private @Nullable Boolean holdsNumbers;
  private String zoneLetters = "";
  private long wholeNumbers;
  private long rows;

  TimeParser(String unitOfHeader, FileOptions options, CellParser numbers) {
    this.unit = options.timeUnit().orElse(unitOfHeader);
    this.nanosPerUnit = unit.isEmpty() || isUtc(unit) ? Nanos.SECOND : Units.nanosIn(unit);
    this.options = options;
    this.numbers = numbers;
  }

  static boolean looksLikeDate(String cell) {
    return DAY.matcher(cell).lookingAt() || looksLikeHour(cell);
  }

  static boolean looksLikeHour(String cell) {
    return HOUR.matcher(cell).lookingAt();
  }

  private static boolean isUtc(String word) {
    return word.equalsIgnoreCase("utc") || word.equalsIgnoreCase("gmt");
  }

  /** The nearest nanosecond. */
  long parse(String cell) {
    BigDecimal number = options.timeFormat().isPresent() ? null : numbers.exact(cell);
    BigDecimal exact = number != null ? ofNumber(number, cell) : ofText(cell);
    if (holdsNumbers != null && holdsNumbers != (number != null)) {
      throw new FormatException(
          "The time is %s, and the column has both dates and numbers. Write all in one way."
              .formatted(SafeText.quote(cell)));
    }
    holdsNumbers = number != null;
    long nanos = Nanos.round(exact);
    if (last != null && exact.compareTo(last) < 0) {
      warnOnce("back", "The time steps back at " + SafeText.quote(cell) + ". The order is kept.");
    } else if (last != null && exact.compareTo(last) != 0 && Nanos.round(last) == nanos) {
      warnOnce("close", "Some rows are less than 1 ns apart, and get the same origin_ns.");
    }
    last = exact;
    return nanos;
  }

  private BigDecimal ofNumber(BigDecimal number, String cell) {
    if (nanosPerUnit == null) {
      throw new FormatException(
          "The header gives the time's unit as %s. Name it with --time-unit: s, ms, us or ns, for example."
              .formatted(SafeText.quote(unit)));
    }
    BigDecimal nanos = number.multiply(nanosPerUnit);
    if (!Nanos.fits(nanos)) {
      throw new FormatException(
          "The time %s is not between the years 1678 and 2262. If it has another unit, name that, as with --time-unit %s."
              .formatted(SafeText.quote(cell), Units.likelyFor(number)));
    }
    boolean isDate = nanos.doubleValue() > 1e18;
    if (isDate
        && number.ulp().multiply(nanosPerUnit).compareTo(Nanos.SECOND) > 0
        && number.scale() < 0) {
      throw new FormatException(
          "The time is %s, which a spreadsheet may have rounded. Write all its digits."
              .formatted(SafeText.quote(cell)));
    }
    rows++;
    wholeNumbers += number.scale() == 0 && !isDate ? 1 : 0;
    if (rows == 2 && wholeNumbers == 2 && unit.isEmpty()) {
      options.warn(
          "The times are whole numbers with no unit, and are read as seconds. For another unit, give --time-unit.");
    }
    return nanos;
  }

  private BigDecimal ofText(String cell) {
    if (cell.length() > MAX_DATE_CHARS) {
      throw unreadable(cell);
    }
    try {
      if (options.timeFormat().isPresent()) {
        return ofFields(options.timeFormat().get().parse(cell), cell, "");
      }
      String text = cell.replace(',', '.').replace('/', '-');
      Matcher elapsed = ELAPSED.matcher(text);
      if (elapsed.matches()) {
        long minutes = 60 * Long.parseLong(elapsed.group(1)) + Long.parseLong(elapsed.group(2));
        return new BigDecimal(elapsed.group(3))
            .add(BigDecimal.valueOf(60 * minutes))
            .multiply(Nanos.SECOND);
      }
      Matcher letters = ZONE_LETTERS.matcher(text);
      return letters.find()
          ? ofFields(ISO.parse(text.substring(0, letters.start())), cell, letters.group(1))
          : ofFields(ISO.parse(text), cell, "");
    } catch (DateTimeException fault) {
      throw unreadable(cell);
    }
  }

  private BigDecimal ofFields(TemporalAccessor fields, String cell, String letters) {
    LocalDate day = fields.query(TemporalQueries.localDate());
    LocalTime hour = fields.query(TemporalQueries.localTime());
    // A pattern may leave a part open, as hh does with no AM or PM.
    if ((hour == null && (day == null || fields.isSupported(ChronoField.HOUR_OF_AMPM)))
        || (hour == null && fields.isSupported(ChronoField.MINUTE_OF_HOUR))
        || (day == null && fields.isSupported(ChronoField.DAY_OF_MONTH))) {
      throw unreadable(cell);
    }
    LocalTime time = Objects.requireNonNullElse(hour, LocalTime.MIDNIGHT);
    if (day == null) {
      return BigDecimal.valueOf(time.toNanoOfDay());
    }
    ZoneId zone = fields.query(TemporalQueries.zone());
    return Nanos.of(day.atTime(time), zone != null ? zone : zoneOf(cell, letters));
  }

  private ZoneId zoneOf(String cell, String letters) {
    if (isUtc(letters) || (letters.isEmpty() && isUtc(unit))) {
      return ZoneOffset.UTC;
    }
    ZoneId zone =
        options
            .timeZone()
            .orElseThrow(
                () ->
                    new FormatException(
                        "The time %s has no offset from UTC. Give its zone, as with --time-zone UTC, +01:00 or Europe/Berlin."
                            .formatted(SafeText.quote(cell))));
    if (rows++ > 0 && !letters.equals(zoneLetters) && zone.getRules().isFixedOffset()) {
      throw new FormatException(
          "The zone changes at %s. Give --time-zone a region, such as America/New_York."
              .formatted(SafeText.quote(cell)));
    }
    zoneLetters = letters;
    return zone;
  }

  private FormatException unreadable(String cell) {
    String remedy;
    if (options.timeFormat().isPresent()) {
      remedy = "It does not fit --time-format. Mend one of them.";
    } else if (looksLikeDate(cell)) {
      remedy =
          "Write it as 2024-03-01T12:00:00.020Z, or give its pattern, as with --time-format 'dd/MM/yyyy HH:mm:ss'.";
    } else {
      remedy =
          "Write a number or a date such as 2024-03-01T12:00:00.020Z, or remove the row. --time-column names another column.";
    }
    return new FormatException(
        "The time is %s. %s".formatted(cell.isEmpty() ? "empty" : SafeText.quote(cell), remedy));
  }

  private void warnOnce(String kind, String message) {
    if (warned.add(kind)) {
      options.warn(message);
    }
  }
}
