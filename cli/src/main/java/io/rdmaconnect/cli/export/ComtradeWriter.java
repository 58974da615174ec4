package io.rdmaconnect.cli.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.cli.options.FileKinds;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Consumer;

/**
 * One stream as IEEE C37.111-2013 with FLOAT32 data: a {@code .cfg} with a {@code .dat}, or one
 * {@code .cff}. The unit of the timestamps depends on the length, so rows go to a scratch file
 * first.
 *
 * <pre>
 * | number: u32 | timestamp: u32 | analog: f32 each | status: u16 for each 16 |   little-endian
 * </pre>
 */
final class ComtradeWriter implements Exporter {
  /** The standard's mark for a missing value is the type's most negative one. */
  private static final float MISSING = -Float.MAX_VALUE;

  /** The highest is the mark for a missing timestamp. */
  private static final long MAX_UNSIGNED = 0xFFFF_FFFEL;

  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern("dd/MM/uuuu,HH:mm:ss.SSSSSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final Streams.Stream stream;
  private final Path path;
  private final PendingFiles files;
  private final Consumer<String> say;
  private final List<Column> analog;
  private final List<Column> status;
  private final float[] lowest;
  private final float[] highest;
  private final ByteBuffer row;
  private final Path scratch;
  private final OutputStream rows;
  private long count;
  private long firstTime;
  private long lastTime;
  private long shortestStep = Long.MAX_VALUE;
  private long longestStep;
  private long missingValues;

  ComtradeWriter(Streams.Stream stream, Path path, PendingFiles files, Consumer<String> say)
      throws IOException {
    this.stream = stream;
    this.path = path;
    this.files = files;
    this.say = say;
    List<Column> columns = Column.of(stream.signals());
    analog = columns.stream().filter(column -> column.kind() != Column.Kind.BOOLEAN).toList();
    status = columns.stream().filter(column -> column.kind() == Column.Kind.BOOLEAN).toList();
    lowest = new float[analog.size()];
    highest = new float[analog.size()];
    row =
        ByteBuffer.allocate(
                Long.BYTES
                    + Float.BYTES * analog.size()
                    + Short.BYTES * Math.ceilDiv(status.size(), Short.SIZE))
            .order(ByteOrder.LITTLE_ENDIAN);
    scratch = files.scratch();
    rows = files.open(scratch);
  }

  @Override
  public void write(int unused, long time, Sample sample) throws IOException {
    follow(time);
    row.clear().putLong(time - firstTime);
    for (int i = 0; i < analog.size(); i++) {
      float value = (float) analog.get(i).number(sample);
      if (Float.isFinite(value)) {
        lowest[i] = Math.min(lowest[i], value);
        highest[i] = Math.max(highest[i], value);
      } else {
        missingValues++;
      }
      row.putFloat(Float.isFinite(value) ? value : MISSING);
    }
    for (int first = 0; first < status.size(); first += Short.SIZE) {
      long word = 0;
      for (int bit = 0; bit < Math.min(Short.SIZE, status.size() - first); bit++) {
        word |= status.get(first + bit).whole(sample) << bit;
      }
      row.putShort((short) word);
    }
    rows.write(row.array());
  }

  private void follow(long time) {
    if (count++ == 0) {
      firstTime = time;
    } else if (time < lastTime || count > MAX_UNSIGNED) {
      throw new FormatException(
          "COMTRADE holds up to 4 billion samples whose time goes forward, and those of %s do not fit. Export a part, or write .csv."
              .formatted(SafeText.quote(stream.name())));
    } else {
      shortestStep = Math.min(shortestStep, time - lastTime);
      longestStep = Math.max(longestStep, time - lastTime);
    }
    lastTime = time;
  }

  @Override
  public void finish() throws IOException {
    rows.close();
    long tickNanos = 1;
    while ((lastTime - firstTime) / tickNanos >= MAX_UNSIGNED) {
      tickNanos *= 10;
    }
    byte[] config = config(tickNanos).getBytes(UTF_8);
    if (FileKinds.extensionOf(path).equals("cff")) {
      OutputStream out = files.create(path);
      out.write(section("CFG"));
      out.write(config);
      out.write(section("INF"));
      out.write(section("HDR"));
      out.write(section("DAT FLOAT32: " + count * row.capacity()));
      copyRows(tickNanos, out);
    } else {
      // The data comes first, so that a reader who finds the .cfg finds both.
      String name = String.valueOf(path.getFileName());
      copyRows(
          tickNanos,
          files.create(
              path.resolveSibling(
                  name.substring(0, name.length() - 3) + (name.endsWith("CFG") ? "DAT" : "dat"))));
      files.create(path).write(config);
    }
    if (missingValues > 0) {
      say.accept(
          "%d values of %s are NaN or beyond a 32-bit float, and are marked as missing."
              .formatted(missingValues, SafeText.quote(stream.name())));
    }
  }

  private static byte[] section(String type) {
    return ("--- file type: " + type + " ---\r\n").getBytes(UTF_8);
  }

  private void copyRows(long tickNanos, OutputStream out) throws IOException {
    try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(scratch)))) {
      for (long number = 1; number <= count; number++) {
        in.readFully(row.array());
        long ticks = (row.getLong(0) + tickNanos / 2) / tickNanos;
        out.write(row.putInt(0, (int) number).putInt(Integer.BYTES, (int) ticks).array());
      }
    }
  }

  private String config(long tickNanos) {
    var text = new StringJoiner("\r\n", "", "\r\n");
    text.add(
        field(stream.runName().isEmpty() ? stream.name() : stream.runName(), 64)
            + ","
            + field(stream.name(), 64)
            + ",2013");
    text.add((analog.size() + status.size()) + "," + analog.size() + "A," + status.size() + "D");
    for (int i = 0; i < analog.size(); i++) {
      String unit = analog.get(i).unit().isEmpty() ? "NONE" : field(analog.get(i).unit(), 32);
      text.add(
          (i + 1)
              + ","
              + field(analog.get(i).name(), 128)
              + ",,,"
              + unit
              + ",1,0,0,"
              + bound(lowest[i], RoundingMode.FLOOR)
              + ","
              + bound(highest[i], RoundingMode.CEILING)
              + ",1,1,P");
    }
    for (int i = 0; i < status.size(); i++) {
      text.add((i + 1) + "," + field(status.get(i).name(), 128) + ",,,0");
    }
    // The line's frequency is not known.
    text.add("0");
    // With a rate of 0, a reader goes by the timestamps. Steps of a rate like 3 kHz differ by 1 ns.
    boolean hasRate = count > 1 && shortestStep > 0 && longestStep - shortestStep <= 1;
    text.add(hasRate ? "1" : "0");
    text.add(
        (hasRate ? plain((double) (count - 1) * 1e9 / (double) (lastTime - firstTime)) : "0")
            + ","
            + count);
    String start = DATE.format(Instant.EPOCH.plusNanos(firstTime));
    text.add(start).add(start).add("FLOAT32").add(plain((double) tickNanos / 1000));
    // The times are in UTC, and nothing is known of the clock's quality or of leap seconds.
    return text.add("0,0").add("F,3").toString();
  }

  private static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }

  /** The field has room for 13 characters. */
  private static String bound(float value, RoundingMode outward) {
    return new BigDecimal(value).round(new MathContext(5, outward)).toString();
  }

  /** The format has no way to quote a comma. */
  private static String field(String text, int maxChars) {
    String line = SafeText.oneLine(text).replace(',', '_');
    return line.substring(0, Math.min(line.length(), maxChars));
  }
}
