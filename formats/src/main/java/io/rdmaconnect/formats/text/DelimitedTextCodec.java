package io.rdmaconnect.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.common.Formulas;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FileOptions;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleBatch;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.formats.SampleReader;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.codec.Lines;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A text format with a line for each sample: its time and sequence, then a cell for each value. */
abstract class DelimitedTextCodec extends SampleCodec {
  final char separator;

  private final Signals labels;
  private final char delimiter;
  private final boolean header;
  private final boolean skipFirstLine;
  private final int decimalPlaces;
  private final Layout layout;
  private final FileOptions fileOptions;
  private final Sample row = new Sample();
  private int valuesInHeader;

  DelimitedTextCodec(FormatSettings settings, char usualSeparator, List<Role> usual) {
    super(settings);
    Optional<Character> given = settings.text(FormatKey.SEPARATOR).map(text -> text.charAt(0));
    String commentPrefix = settings.text(FormatKey.COMMENT_PREFIX).orElseThrow();
    fileOptions = settings.fileOptions();
    labels = settings.labels();
    separator = given.orElse(usualSeparator);
    delimiter = settings.text(FormatKey.DELIMITER).orElse("\n").charAt(0);
    header = settings.flag(FormatKey.HEADER);
    skipFirstLine = settings.flag(FormatKey.SKIP_FIRST_LINE);
    decimalPlaces = settings.text(FormatKey.REAL_PRECISION).map(Integer::parseInt).orElse(-1);
    layout = new Layout(usual, given.orElse(null), commentPrefix, signals);
    String marks = separator + commentPrefix + delimiter;
    if (marks.chars().distinct().count() < 3
        || commentPrefix.isBlank()
        || separator == '\n'
        || separator == '\r'
        || delimiter == ' ') {
      throw new FormatException(
          "The separator, the delimiter and the comment prefix must differ. Only the separator may be a space, and only the delimiter a line end.");
    }
  }

  /** The names of the columns before the values. */
  abstract String headerStart();

  /** Writes the cells before the values. */
  abstract void writeStart(Sample sample, ByteSink out);

  @Override
  protected final void decodeMessage(byte[] bytes, int from, int to, SampleBatch into) {
    Lines lines = Lines.ofMessage(bytes, from, to, delimiter);
    Lines.readAll(DelimitedTextReader.ofMessage(lines, layout), row, into);
  }

  @Override
  protected final SampleReader openFile(InputStream in) {
    Lines lines = Lines.ofFile(in, delimiter, Lines.MAX_SAMPLE_CHARS, fileOptions);
    return DelimitedTextReader.ofFile(lines, layout, fileOptions, skipFirstLine);
  }

  @Override
  protected final void beginFile(@Nullable Sample first, ByteSink out) {
    writeHeader(first == null ? signals.size() : first.size(), out);
  }

  @Override
  protected final void encodeInFile(Sample sample, ByteSink out) {
    int start = out.size();
    encodeSample(sample, out);
    if (sample.size() != valuesInHeader) {
      if (!header) {
        throw new FormatException(
            "It has %d values, and the rows before it have %d. Only a new header can mark that: set format.header."
                .formatted(sample.size(), valuesInHeader));
      }
      out.truncate(start);
      writeHeader(sample.size(), out);
      encodeSample(sample, out);
    }
  }

  private void writeHeader(int values, ByteSink out) {
    valuesInHeader = values;
    if (!header) {
      return;
    }
    StringBuilder line =
        new StringBuilder(layout.commentPrefix()).append(' ').append(headerStart());
    for (int i = 0; i < values; i++) {
      String unit = i < labels.size() ? labels.list().get(i).unit() : "";
      String name = unit.isEmpty() ? labels.name(i) : labels.name(i) + "[" + unit + "]";
      String oneLine = name.replace('\n', ' ').replace('\r', ' ').replace(delimiter, ' ');
      line.append(separator)
          .append(Cells.quoteIfNeeded(Formulas.escape(SafeText.oneLine(oneLine)), separator));
    }
    out.put(line.append(delimiter).toString().getBytes(UTF_8));
  }

  @Override
  protected final void encodeSample(Sample sample, ByteSink out) {
    writeStart(sample, out);
    for (int i = 0; i < sample.size(); i++) {
      out.put(separator);
      switch (sample.type(i)) {
        case FLOAT -> out.putAscii(text(sample.getFloat(i)));
        case INTEGER, BOOLEAN -> out.putDecimal(sample.getInteger(i));
        case COMPLEX -> {
          String imaginary = text(sample.getImaginary(i));
          out.putAscii(text(sample.getReal(i))).putAscii(imaginary.startsWith("-") ? "" : "+");
          out.putAscii(imaginary).put('i');
        }
      }
    }
    out.put(delimiter);
  }

  private String text(double value) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
    }
    if (decimalPlaces < 0) {
      return Double.toString(value);
    }
    String sign = Double.doubleToRawLongBits(value) < 0 ? "-" : "";
    return sign
        + new BigDecimal(Math.abs(value))
            .setScale(decimalPlaces, RoundingMode.HALF_EVEN)
            .toPlainString();
  }

  static void writeNanos(Sample sample, ByteSink out) {
    int at = out.claim(9);
    for (int digit = 8, rest = sample.originNanoOfSecond(); digit >= 0; digit--, rest /= 10) {
      out.array()[at + digit] = (byte) ('0' + rest % 10);
    }
  }
}
