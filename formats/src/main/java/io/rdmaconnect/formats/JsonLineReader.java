package io.rdmaconnect.formats;

import java.io.IOException;
import java.io.InputStream;

/** Reads a {@code jsonl} file with all its fields. The caller closes the stream. */
public final class JsonLineReader {
  /** Room for a 16 MiB record in Base64. */
  private static final int DEFAULT_MAX_LINE_BYTES = 24 << 20;

  private final FormatProvider.LineSource lines;

  public JsonLineReader(InputStream in, Signals signals) {
    this(in, signals, DEFAULT_MAX_LINE_BYTES);
  }

  public JsonLineReader(InputStream in, Signals signals, int maxLineBytes) {
    lines = FormatProvider.INSTANCE.openLines(in, signals, maxLineBytes);
  }

  /**
   * Fills the line with the next one, or returns false at the end. Blank lines and lines that start
   * with # are passed over.
   *
   * @throws FormatException with the line's number and the cause
   */
  public boolean read(JsonLine into) throws IOException {
    try {
      return lines.read(into);
    } catch (FormatException fault) {
      throw fault.at(position());
    }
  }

  /** Where the last line stood, for messages: such as "Line 7". */
  public String position() {
    return lines.position();
  }
}
