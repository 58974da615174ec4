package io.rdmaconnect.formats;

import java.io.IOException;
import java.io.InputStream;

/**
 * Reads a {@code jsonl} file with all its fields, as people save it. The caller closes the stream.
 */
public final class JsonLineReader {
  /** Room for a 16 MiB record in Base64. */
  private static final int DEFAULT_MAX_LINE_BYTES = 24 << 20;

  private final Lines lines;
  private final Signals signals;

  public JsonLineReader(InputStream in, Signals signals) {
    this(in, signals, DEFAULT_MAX_LINE_BYTES);
  }

  public JsonLineReader(InputStream in, Signals signals, int maxLineBytes) {
    this(Lines.ofFile(in, '\n', maxLineBytes), signals);
  }

  JsonLineReader(Lines lines, Signals signals) {
    this.lines = lines;
    this.signals = signals;
  }

  /**
   * Fills the line with the next one, or returns false at the end. Blank lines and lines that start
   * with # are passed over.
   *
   * @throws FormatException with the line's number and the cause
   */
  public boolean read(JsonLine into) throws IOException {
    while (lines.advance()) {
      if (lines.bytes()[lines.from()] != '#') {
        try {
          into.parse(lines.bytes(), lines.from(), lines.to() - lines.from(), signals);
          return true;
        } catch (FormatException fault) {
          throw fault.at(position());
        }
      }
    }
    return false;
  }

  /** Where the last line stood, for messages: such as "Line 7". */
  public String position() {
    return lines.position();
  }
}
