package io.rdmaconnect.formats;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Cuts a file or a message into lines that end in LF, CRLF or CR, and passes over blank ones. */
final class Lines {
  /** Room for the most values that a sample can have. */
  static final int MAX_SAMPLE_BYTES = 4 << 20;

  private final @Nullable InputStream in;
  private final byte delimiter;
  private final int maxLineBytes;
  private byte[] bytes;
  private int limit;
  private int next;
  private int from;
  private int to;
  private long number;
  private boolean afterCarriageReturn;
  private boolean ended;

  private Lines(@Nullable InputStream in, byte[] bytes, char delimiter, int maxLineBytes) {
    this.in = in;
    this.bytes = bytes;
    this.delimiter = (byte) delimiter;
    this.maxLineBytes = maxLineBytes;
  }

  static Lines ofFile(InputStream in, char delimiter, int maxLineBytes) {
    return new Lines(new TextInput(in), new byte[1 << 16], delimiter, maxLineBytes);
  }

  static Lines ofMessage(byte[] bytes, int from, int to, char delimiter) {
    Lines lines = new Lines(null, bytes, delimiter, MAX_SAMPLE_BYTES);
    lines.next = from;
    lines.limit = to;
    return lines;
  }

  byte[] bytes() {
    return bytes;
  }

  int from() {
    return from;
  }

  int to() {
    return to;
  }

  String position() {
    return "Line " + number;
  }

  /** Moves to the next line that is not blank. */
  boolean advance() throws IOException {
    while (cutLine()) {
      for (int i = from; i < to; i++) {
        if (bytes[i] != ' ' && bytes[i] != '\t') {
          return true;
        }
      }
    }
    return false;
  }

  private boolean cutLine() throws IOException {
    if (afterCarriageReturn && (next < limit || refill()) && bytes[next] == '\n') {
      next++;
    }
    int length = 0;
    do {
      length = findEnd(next + length) - next;
      if (length > maxLineBytes) {
        throw new FormatException(
            "Line %d: It is longer than %d bytes. Check the format, and the character that ends a line."
                .formatted(number + 1, maxLineBytes));
      }
    } while (next + length == limit && refill());
    if (next == limit) {
      return false;
    }
    from = next;
    to = next + length;
    afterCarriageReturn = to < limit && bytes[to] == '\r';
    next = Math.min(to + 1, limit);
    number++;
    skipByteOrderMark();
    return true;
  }

  private int findEnd(int start) {
    int at = start;
    while (at < limit && bytes[at] != '\n' && bytes[at] != '\r' && bytes[at] != delimiter) {
      at++;
    }
    return at;
  }

  // Files that were joined end to end have a mark in the middle.
  private void skipByteOrderMark() {
    if (to - from >= 3
        && bytes[from] == (byte) 0xEF
        && bytes[from + 1] == (byte) 0xBB
        && bytes[from + 2] == (byte) 0xBF) {
      from += 3;
    }
  }

  private boolean refill() throws IOException {
    if (in == null || ended) {
      return false;
    }
    if (next > 0) {
      System.arraycopy(bytes, next, bytes, 0, limit - next);
      limit -= next;
      next = 0;
    }
    if (limit == bytes.length) {
      bytes = Arrays.copyOf(bytes, (int) Math.min(2L * limit, maxLineBytes + 1L));
    }
    int count = in.read(bytes, limit, bytes.length - limit);
    ended = count < 0;
    limit += Math.max(count, 0);
    return !ended;
  }
}
