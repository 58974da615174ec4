package io.rdmaconnect.transport.spi;

import io.rdmaconnect.common.SafeText;
import java.nio.charset.StandardCharsets;

/** Text that crosses a link, made safe for logs and cut to fit a message. */
public final class PeerText {
  private PeerText() {}

  /** Reads up to the first zero byte, with control characters replaced. */
  public static String read(byte[] bytes, int from, int to) {
    int end = from;
    while (end < to && bytes[end] != 0) {
      end++;
    }
    return SafeText.oneLine(new String(bytes, from, end - from, StandardCharsets.UTF_8));
  }

  /** Writes as much as fits, and returns the index after it. */
  public static int write(String text, byte[] bytes, int from) {
    byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
    int length = Math.min(encoded.length, bytes.length - from);
    System.arraycopy(encoded, 0, bytes, from, length);
    return from + length;
  }
}
