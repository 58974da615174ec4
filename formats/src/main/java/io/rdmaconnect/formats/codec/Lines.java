package io.rdmaconnect.formats.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.formats.FileOptions;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleBatch;
import io.rdmaconnect.formats.SampleReader;
import io.rdmaconnect.formats.UnicodeReader;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts a file or a message into lines of a bounded length, which end in LF, CRLF or CR. */
public final class Lines {
  /** Room for the most values that a sample can have. */
  public static final int MAX_SAMPLE_CHARS = 4 << 20;

  private final @Nullable InputStream in;
  private final char[] chars;
  private final char delimiter;
  private final int maxChars;
  private @Nullable Reader reader;
  private int next;
  private int limit;
  private long number;
  private boolean afterCarriageReturn;

  private Lines(@Nullable InputStream in, char[] chars, char delimiter, int maxChars) {
    this.in = in;
    this.chars = chars;
    this.delimiter = delimiter;
    this.maxChars = maxChars;
    limit = in == null ? chars.length : 0;
  }

  public static Lines ofFile(InputStream in, char delimiter, int maxChars) {
    return new Lines(in, new char[1 << 13], delimiter, maxChars);
  }

  /** Reads the encoding that the user has named, if any. */
  public static Lines ofFile(InputStream in, char delimiter, int maxChars, FileOptions options) {
    Lines lines = ofFile(in, delimiter, maxChars);
    lines.reader =
        options.encoding().map(charset -> new InputStreamReader(in, charset)).orElse(null);
    return lines;
  }

  public static Lines ofMessage(byte[] bytes, int from, int to, char delimiter) {
    char[] chars = new String(bytes, from, to - from, UTF_8).toCharArray();
    return new Lines(null, chars, delimiter, MAX_SAMPLE_CHARS);
  }

  /** Reads a message's samples with a reader of its lines. */
  public static void readAll(SampleReader lines, Sample scratch, SampleBatch into) {
    try {
      while (lines.read(scratch.clear())) {
        into.add().copyFrom(scratch);
      }
    } catch (FormatException fault) {
      throw fault.at(lines.position());
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  /** The last line's number, from 1. */
  public long number() {
    return number;
  }

  public String position() {
    return "Line " + Math.max(number, 1);
  }

  /** The next line that is not blank, or null at the end. */
  public @Nullable String next() throws IOException {
    String line;
    do {
      line = cut();
    } while (line != null && line.isBlank());
    return line;
  }

  private @Nullable String cut() throws IOException {
    // U+FEFF has no width. It starts a line where two files were joined end to end.
    while (hasMore() && (chars[next] == '\uFEFF' || (afterCarriageReturn && chars[next] == '\n'))) {
      afterCarriageReturn = false;
      next++;
    }
    if (next == limit) {
      return null;
    }
    number++;
    // In pieces, since a growing buffer would take three times the limit before it got there.
    List<String> pieces = new ArrayList<>(1);
    long length = 0;
    do {
      int start = next;
      while (next < limit
          && chars[next] != '\n'
          && chars[next] != '\r'
          && chars[next] != delimiter) {
        next++;
      }
      length += next - start;
      if (length > maxChars) {
        throw new FormatException(
            "It is longer than %d characters. Check the format, and the character that ends a line."
                .formatted(maxChars));
      }
      pieces.add(new String(chars, start, next - start));
    } while (next == limit && hasMore());
    afterCarriageReturn = next < limit && chars[next++] == '\r';
    return pieces.size() == 1 ? pieces.getFirst() : String.join("", pieces);
  }

  private boolean hasMore() throws IOException {
    if (next == limit && in != null) {
      try {
        reader = reader == null ? UnicodeReader.open(in) : reader;
        limit = Math.max(0, reader.read(chars));
        next = 0;
      } catch (CharConversionException fault) {
        throw new FormatException("It is not text. Check the format.");
      }
    }
    return next < limit;
  }
}
