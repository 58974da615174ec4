package io.rdmaconnect.transport.buffer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.Description;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A description's bytes: fields back to back. A reader skips a kind that it does not know.
 *
 * <pre>
 * 0      1        5
 * | kind | length | text, or for the rate a 64-bit float ...
 * </pre>
 */
public final class DescriptionLayout {
  /** The signals at their longest, and room for all other fields. */
  public static final int MAX_BYTES = Description.MAX_SIGNALS_BYTES + (256 << 10);

  private static final int FIELD_HEADER_BYTES = 5;
  private static final int FORMAT = 1;
  private static final int FORMAT_OPTION = 2;
  private static final int SIGNALS = 3;
  private static final int NAMES_ONLY = 4;
  private static final int RATE = 5;
  private static final int RUN_NAME = 6;
  private static final int TAG = 7;
  private static final int KEY = 8;

  /** Ends the reading of a flood of pairs early. A description has fewer. */
  private static final int MAX_PAIRS_READ = 1000;

  private DescriptionLayout() {}

  public static byte[] encode(Description description) {
    var out = new ByteArrayOutputStream();
    putText(FORMAT, description.format(), out);
    description
        .formatOptions()
        .forEach((name, value) -> putText(FORMAT_OPTION, name + "=" + value, out));
    putText(SIGNALS, description.signals(), out);
    if (description.namesOnly()) {
      put(NAMES_ONLY, new byte[0], out);
    }
    if (description.rateHz() > 0) {
      byte[] rate = new byte[Double.BYTES];
      Bytes.putLong(rate, 0, Double.doubleToLongBits(description.rateHz()));
      put(RATE, rate, out);
    }
    putText(RUN_NAME, description.runName(), out);
    description.tags().forEach((name, value) -> putText(TAG, name + "=" + value, out));
    putText(KEY, description.key(), out);
    return out.toByteArray();
  }

  private static void putText(int kind, String text, ByteArrayOutputStream out) {
    if (!text.isEmpty()) {
      put(kind, text.getBytes(UTF_8), out);
    }
  }

  private static void put(int kind, byte[] value, ByteArrayOutputStream out) {
    byte[] header = {(byte) kind, 0, 0, 0, 0};
    Bytes.putInt(header, 1, value.length);
    out.writeBytes(header);
    out.writeBytes(value);
  }

  /** Throws an {@link IllegalArgumentException} with the cause if the bytes are no description. */
  public static Description decode(byte[] bytes) {
    Map<Integer, String> texts = new LinkedHashMap<>();
    Map<String, String> options = new LinkedHashMap<>();
    Map<String, String> tags = new LinkedHashMap<>();
    double rate = 0;
    for (int at = 0; at < bytes.length && options.size() + tags.size() < MAX_PAIRS_READ; ) {
      int value = at + FIELD_HEADER_BYTES;
      int length = value > bytes.length ? -1 : Bytes.getInt(bytes, at + 1);
      if (length < 0
          || length > bytes.length - value
          || (bytes[at] == RATE && length != Double.BYTES)) {
        throw new IllegalArgumentException("A field has the wrong length.");
      }
      switch (bytes[at]) {
        case RATE -> rate = Double.longBitsToDouble(Bytes.getLong(bytes, value));
        case FORMAT_OPTION -> putPair(text(bytes, value, length), options);
        case TAG -> putPair(text(bytes, value, length), tags);
        case FORMAT, SIGNALS, NAMES_ONLY, RUN_NAME, KEY ->
            texts.put((int) bytes[at], text(bytes, value, length));
        default -> {}
      }
      at = value + length;
    }
    return new Description(
        texts.getOrDefault(FORMAT, ""),
        options,
        texts.getOrDefault(SIGNALS, ""),
        texts.containsKey(NAMES_ONLY),
        rate,
        texts.getOrDefault(RUN_NAME, ""),
        tags,
        texts.getOrDefault(KEY, ""));
  }

  private static String text(byte[] bytes, int from, int length) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, from, length)).toString();
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException("A text is not UTF-8. Encode it so.", e);
    }
  }

  private static void putPair(String pair, Map<String, String> into) {
    int equals = pair.indexOf('=');
    into.put(
        equals < 0 ? pair : pair.substring(0, equals),
        equals < 0 ? "" : pair.substring(equals + 1));
  }
}
