package io.rdmaconnect.cli.receive;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.JsonLine;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Whole lines that wait to be written. It adds, and reads back, their last field {@code more}. */
final class LineBuffer {
  private static final int FULL_BYTES = 1 << 16;
  private static final byte[] MORE = ",\"more\":".getBytes(US_ASCII);
  private static final int MAX_MORE_DIGITS = 18;

  private final ByteSink line = new ByteSink();
  private final ByteArrayOutputStream lines = new ByteArrayOutputStream(2 * FULL_BYTES);

  /** The {@code more} of a line without its line feed, or 0 if it has none. */
  static long moreOf(byte[] line, int length) {
    int end = length - 1;
    int start = end;
    while (start > 0 && end - start < MAX_MORE_DIGITS && Character.isDigit(line[start - 1])) {
      start--;
    }
    boolean found =
        start < end
            && start >= MORE.length
            && Arrays.equals(line, start - MORE.length, start, MORE, 0, MORE.length);
    return found ? Long.parseLong(new String(line, start, end - start, US_ASCII)) : 0;
  }

  void add(JsonLine json, long more) {
    json.writeTo(line.clear());
    if (more == 0) {
      lines.write(line.array(), 0, line.size());
    } else {
      lines.write(line.array(), 0, line.size() - "}\n".length());
      lines.writeBytes(MORE);
      lines.writeBytes((more + "}\n").getBytes(US_ASCII));
    }
  }

  int size() {
    return lines.size();
  }

  boolean isFull() {
    return size() >= FULL_BYTES;
  }

  void drainTo(OutputStream out) throws IOException {
    if (size() > 0) {
      lines.writeTo(out);
      lines.reset();
    }
  }
}
