package io.rdmaconnect.formats.comtrade;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.codec.Lines;
import io.rdmaconnect.formats.codec.Numbers;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** ASCII data: a line for each sample, with its number, its timestamp and each channel. */
final class TextRows implements Rows {
  private static final int ANALOG_START = 2;

  private final Lines lines;
  private final Config config;
  private final long linesBefore;
  private String[] fields = {};

  /** In a .cff, other sections stand before the data. */
  TextRows(InputStream in, Config config, long linesBefore) {
    this.lines = Lines.ofFile(in, '\n', Lines.MAX_SAMPLE_CHARS);
    this.config = config;
    this.linesBefore = linesBefore;
  }

  @Override
  public boolean advance() throws IOException {
    String line = nextLine();
    if (line == null) {
      return false;
    }
    int wanted = ANALOG_START + config.channels();
    fields = line.split(",", wanted + 1);
    if (fields.length < wanted || (fields.length > wanted && !fields[wanted].isBlank())) {
      throw new FormatException(
          "It has %d fields, and the .cfg calls for %d. Check that the data is whole, is ASCII, and belongs to this .cfg."
              .formatted(line.chars().filter(c -> c == ',').count() + 1, wanted));
    }
    return true;
  }

  @Override
  public boolean hasMore() throws IOException {
    return nextLine() != null;
  }

  private @Nullable String nextLine() throws IOException {
    for (String line; (line = lines.next()) != null; ) {
      String text = line.replace(ConfigParser.END_OF_TEXT, "");
      if (!text.isBlank()) {
        return text;
      }
    }
    return null;
  }

  @Override
  public long number() {
    try {
      return Long.parseLong(fields[0].strip());
    } catch (NumberFormatException notWhole) {
      throw isNot(0, "a sample's number");
    }
  }

  @Override
  public @Nullable BigDecimal timestamp() {
    BigDecimal stamp = Numbers.parseExact(fields[1].strip());
    if (stamp == null && !fields[1].isBlank()) {
      throw isNot(1, "a timestamp");
    }
    return stamp;
  }

  @Override
  public double analog(int channel) {
    String field = fields[ANALOG_START + channel].strip();
    try {
      double stored = field.isEmpty() ? Double.NaN : Numbers.parseFloat(field);
      return stored == config.analog().get(channel).missingInText() ? Double.NaN : stored;
    } catch (NumberFormatException notANumber) {
      throw isNot(ANALOG_START + channel, "a number");
    }
  }

  @Override
  public boolean status(int channel) {
    int index = ANALOG_START + config.analog().size() + channel;
    return switch (fields[index].strip()) {
      case "0" -> false;
      case "1" -> true;
      default -> throw isNot(index, "the 0 or 1 of a status channel");
    };
  }

  private FormatException isNot(int index, String what) {
    return new FormatException(
        "Field %d is %s, which is not %s. Mend it."
            .formatted(index + 1, SafeText.quote(fields[index]), what));
  }

  @Override
  public String position() {
    return linesBefore == 0
        ? lines.position() + " of the data"
        : "Line " + (linesBefore + lines.number());
  }
}
