package io.rdmaconnect.formats.comtrade;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rdmaconnect.formats.FormatException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text of a {@code .cff} before its data. It is cut as bytes, since the data may be binary.
 *
 * @param config the CFG section, under a blank line so that its lines keep their numbers
 * @param lines how many lines stand before the data
 */
record CombinedFile(InputStream config, long lines) {
  private static final int MARK_BYTES = 128;
  private static final Pattern MARK =
      Pattern.compile("(?i)(?:\u00EF\u00BB\u00BF)?\\s*+---\\s*+file type\\s*+:\\s*+(\\w++)");

  static boolean isAt(BufferedInputStream in) throws IOException {
    in.mark(MARK_BYTES);
    String start = new String(in.readNBytes(MARK_BYTES), ISO_8859_1);
    in.reset();
    return MARK.matcher(start).lookingAt();
  }

  /** Leaves the stream at the first byte of the data. */
  static CombinedFile read(InputStream in) throws IOException {
    var config = new ByteArrayOutputStream();
    var line = new ByteArrayOutputStream();
    boolean isConfig = false;
    long lines = 0;
    for (int bytes = 0, next; (next = in.read()) >= 0; bytes++) {
      if (bytes > ConfigParser.MAX_CHARS) {
        throw ConfigParser.tooLarge();
      }
      line.write(next);
      if (next == '\n') {
        lines++;
        Matcher mark = MARK.matcher(line.size() > MARK_BYTES ? "" : line.toString(ISO_8859_1));
        if (!mark.lookingAt()) {
          line.writeTo(isConfig ? config : OutputStream.nullOutputStream());
        } else if (mark.group(1).equalsIgnoreCase("DAT")) {
          return new CombinedFile(new ByteArrayInputStream(config.toByteArray()), lines);
        } else {
          isConfig = mark.group(1).equalsIgnoreCase("CFG");
          config.write('\n');
        }
        line.reset();
      }
    }
    throw new FormatException("The .cff has no DAT section. Check that it was not cut short.");
  }
}
