package io.rdmaconnect.formats.comtrade;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FileOptions;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.codec.Lines;
import io.rdmaconnect.formats.codec.Nanos;
import io.rdmaconnect.formats.codec.Numbers;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a {@code .cfg}, in the order of its lines. */
final class ConfigParser {
  static final int MAX_CHARS = 8 << 20;
  static final int MAX_LINE_CHARS = 4096;

  /** Old programs end a text file with this character. */
  static final String END_OF_TEXT = "\u001A";

  private static final int MAX_RATES = 999;

  private static final Pattern COUNTS =
      Pattern.compile(
          "(?i)\\s*+(\\d{1,7})\\s*+,\\s*+(\\d{1,7})\\s*+A\\s*+,\\s*+(\\d{1,7})\\s*+D[\\s,]*+");
  private static final Pattern START =
      Pattern.compile(
          "\\s*+(\\d{1,4})[/.-] ?(\\d{1,2})[/.-] ?(\\d{1,4})\\s*+,"
              + "\\s*+(\\d{1,2}): ?(\\d{1,2}): ?(\\d{1,2})(?:\\.(\\d{0,9}))?[\\s,]*+");
  private static final Pattern TIME_CODE = Pattern.compile("([-+]?)(\\d{1,2})(?:[hH](\\d\\d)?)?");

  private final Lines lines;
  private final FileOptions options;
  private long chars;
  private String line = "";
  private int revision;

  ConfigParser(Lines lines, FileOptions options) {
    this.lines = lines;
    this.options = options;
  }

  Config parse() throws IOException {
    revision = revisionOf(at(next("the station's name"), 2));
    next("the counts of channels");
    Matcher counts = COUNTS.matcher(line);
    if (!counts.matches()) {
      throw isNot("a count of channels, such as 8,4A,4D");
    }
    int analogCount = Integer.parseInt(counts.group(2));
    int statusCount = Integer.parseInt(counts.group(3));
    if (analogCount + statusCount != Integer.parseInt(counts.group(1))) {
      throw isNot("a total followed by its two parts");
    }
    if (analogCount + statusCount > Sample.MAX_VALUES) {
      throw new FormatException("It has more than 65535 channels. Split the recording.");
    }
    List<Config.Analog> analog = new ArrayList<>();
    while (analog.size() < analogCount) {
      analog.add(analog(next("an analog channel")));
    }
    List<String> status = new ArrayList<>();
    while (status.size() < statusCount) {
      status.add(status(next("a status channel")));
    }
    return withTimes(analog, status, rates());
  }

  /** Recorders also write years that are no revision. The layout is then that of 1999. */
  private static int revisionOf(String year) {
    if (year.isEmpty() || year.equals("1991")) {
      return 1991;
    }
    return year.matches("\\d{4}") && Integer.parseInt(year) >= 2013 ? 2013 : 1999;
  }

  private Config.Analog analog(List<String> fields) {
    if (fields.size() < 7 || fields.size() > 13) {
      throw isNot("an analog channel, which has 10 or 13 fields and no comma in a name");
    }
    BigDecimal highest = Numbers.parseExact(at(fields, 9));
    double limit = highest == null ? 0 : highest.doubleValue();
    // 2013 leaves a missing value empty, but its writers may still use the mark of 1999.
    boolean marks = revision == 1999 ? limit <= 99_999 : highest != null && limit < 99_999;
    return new Config.Analog(
        fields.get(1),
        fields.get(4).equalsIgnoreCase("none") ? "" : fields.get(4),
        finite(fields.get(5), "its factor"),
        finite(fields.get(6), "its offset"),
        revision == 1991 ? 999_999 : marks ? 99_999 : Double.NaN);
  }

  private String status(List<String> fields) {
    if (fields.size() < 2 || fields.size() > 5) {
      throw isNot("a status channel, which has 3 or 5 fields and no comma in a name");
    }
    return fields.get(1);
  }

  /**
   * Reads on to the start time. The line's frequency may be blank, so no line has a fixed place.
   */
  private List<Config.Rate> rates() throws IOException {
    List<String> fields = next("the sampling rates");
    String count = "";
    for (int alone = 0; alone < 2 && fields.size() < 2; alone++) {
      count = at(fields, 0);
      fields = next("the sampling rates");
    }
    BigInteger stated = Numbers.parseWhole(count);
    if (stated == null || stated.signum() < 0 || stated.doubleValue() > MAX_RATES) {
      throw new FormatException(
          "The number of sampling rates above it is %s, and must be from 0 to 999. Check it, and the counts in line 2."
              .formatted(SafeText.quote(count)));
    }
    List<Config.Rate> rates = new ArrayList<>();
    // With no rates, one line still gives the number of samples. Some recorders leave it out.
    int wanted = stated.signum() == 0 && !START.matcher(line).matches() ? 1 : stated.intValue();
    while (rates.size() < wanted) {
      rates.add(rate(fields, rates.isEmpty() ? 0 : rates.getLast().last()));
      fields = next("the start time");
    }
    return rates;
  }

  private Config.Rate rate(List<String> fields, long before) {
    BigDecimal hertz = Numbers.parseExact(at(fields, 0));
    BigInteger last = Numbers.parseWhole(at(fields, 1));
    if (fields.size() != 2
        || hertz == null
        || hertz.signum() < 0
        || last == null
        || last.bitLength() > 40
        || last.longValue() < before) {
      throw isNot("a rate and the number of its last sample, counted from the file's first");
    }
    return new Config.Rate(hertz, last.longValue());
  }

  private Config withTimes(List<Config.Analog> analog, List<String> status, List<Config.Rate> rates)
      throws IOException {
    Matcher start = START.matcher(line);
    if (!start.matches()) {
      throw isNot("the start time, such as 31/01/2024,12:00:00.000000");
    }
    String fraction = Objects.requireNonNullElse(start.group(7), "");
    LocalDateTime local = dateOf(start, fraction);
    next("the trigger's time");
    Config.DataType type = typeOf(at(next("the type of the data"), 0));
    BigDecimal multiplier = multiplierOf(nextIfAny());
    ZoneId zone = zoneOf(revision == 2013 ? nextIfAny() : List.of());
    // The timestamps count nanoseconds where the dates have them, and else microseconds.
    BigDecimal tick = fraction.length() > 6 ? multiplier : multiplier.movePointRight(3);
    return new Config(analog, status, rates, Nanos.of(local, zone), tick, type);
  }

  private LocalDateTime dateOf(Matcher start, String fraction) {
    int[] parts =
        Stream.of(1, 2, 3, 4, 5, 6).map(start::group).mapToInt(Integer::parseInt).toArray();
    boolean yearFirst = start.group(1).length() == 4;
    boolean monthFirst = !yearFirst && revision == 1991;
    if (!yearFirst && parts[monthFirst ? 0 : 1] > 12 && parts[monthFirst ? 1 : 0] <= 12) {
      monthFirst = !monthFirst;
      options.warn(
          "The date in %s can only have its %s first, against the standard, and is read so."
              .formatted(SafeText.quote(line), monthFirst ? "month" : "day"));
    }
    int year = parts[yearFirst ? 0 : 2];
    try {
      return LocalDate.of(
              year >= 100 ? year : year + (year < 70 ? 2000 : 1900),
              parts[monthFirst ? 0 : 1],
              parts[yearFirst ? 2 : monthFirst ? 1 : 0])
          .atTime(
              LocalTime.of(
                  parts[3],
                  parts[4],
                  parts[5],
                  Integer.parseInt(fraction + "0".repeat(9 - fraction.length()))));
    } catch (DateTimeException fault) {
      throw isNot("a date and time that exist");
    }
  }

  private Config.DataType typeOf(String word) {
    try {
      return Config.DataType.valueOf(word.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException unknown) {
      throw isNot("ASCII, BINARY, BINARY32 or FLOAT32");
    }
  }

  private BigDecimal multiplierOf(List<String> fields) {
    BigDecimal multiplier = fields.isEmpty() ? BigDecimal.ONE : Numbers.parseExact(at(fields, 0));
    if (multiplier == null || multiplier.signum() < 0 || fields.size() > 1) {
      throw isNot("the multiplier of the timestamps, such as 1");
    }
    return multiplier;
  }

  private ZoneId zoneOf(List<String> fields) {
    if (options.timeZone().isPresent()) {
      return options.timeZone().get();
    }
    if (at(fields, 0).isEmpty()) {
      options.warn(
          "The recording names no time zone, and is read as UTC. For another, give --time-zone.");
      return ZoneOffset.UTC;
    }
    Matcher code = TIME_CODE.matcher(fields.getFirst());
    if (code.matches()) {
      int minutes =
          60 * Integer.parseInt(code.group(2))
              + Integer.parseInt(Objects.requireNonNullElse(code.group(3), "0"));
      if (minutes <= 18 * 60) {
        return ZoneOffset.ofTotalSeconds((code.group(1).equals("-") ? -60 : 60) * minutes);
      }
    }
    throw new FormatException(
        "%s is not an offset from UTC, such as 0 or -5h30. Mend it, or give --time-zone."
            .formatted(SafeText.quote(fields.getFirst())));
  }

  private double finite(String field, String what) {
    BigDecimal value = Numbers.parseExact(field);
    if (value == null) {
      throw isNot("an analog channel with a number as " + what);
    }
    return value.doubleValue();
  }

  private List<String> next(String what) throws IOException {
    List<String> fields = read();
    if (fields == null) {
      throw new FormatException(
          "The file ends before " + what + ". Check that it is a whole .cfg or .cff.");
    }
    return fields;
  }

  private List<String> nextIfAny() throws IOException {
    return Objects.requireNonNullElse(read(), List.of());
  }

  /** The next line's fields, without empty ones at the end. */
  private @Nullable List<String> read() throws IOException {
    String text = lines.next();
    if (text == null) {
      return null;
    }
    chars += text.length();
    if (chars > MAX_CHARS) {
      throw tooLarge();
    }
    line = text.replace(END_OF_TEXT, "");
    List<String> fields =
        new ArrayList<>(Stream.of(line.split(",", -1)).map(String::strip).toList());
    while (!fields.isEmpty() && fields.getLast().isEmpty()) {
      fields.removeLast();
    }
    return fields;
  }

  static FormatException tooLarge() {
    return new FormatException(
        "The text before the data is over 8 MiB. Check that it is a .cfg or .cff, or shorten it.");
  }

  private static String at(List<String> fields, int index) {
    return index < fields.size() ? fields.get(index) : "";
  }

  private FormatException isNot(String what) {
    return new FormatException(
        "%s is not %s. Mend it, or check that the file is COMTRADE."
            .formatted(SafeText.quote(line), what));
  }
}
