package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.RecordRefusedException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record's bytes. They are the same in the ring and in both buffers, so a batch of records moves
 * with one copy. The origin is there only if the record has a topic.
 *
 * <pre>
 *  0 | length (4)     | kind (1) | topic length (1) | header count (2) |
 *  8 | position (8)                                                    |
 * 16 | timestamp (8)                                                   |
 * 24 | key length (4) | value length (4)                               |
 * 32 | origin: Kafka offset (8)                                        |
 * 40 | partition (4)  | description id (4)                             |
 * 48 | value, key, topic, headers, then zeros up to a multiple of 8 ...
 * </pre>
 */
public final class RecordLayout {
  public static final int LENGTH = 0;
  public static final int KIND = 4;
  public static final int TOPIC_LENGTH = 5;
  public static final int HEADER_COUNT = 6;
  public static final int POSITION = 8;
  public static final int TIMESTAMP = 16;
  public static final int KEY_LENGTH = 24;
  public static final int VALUE_LENGTH = 28;
  public static final int HEADER_BYTES = 32;

  public static final int ORIGIN_OFFSET = 32;
  public static final int ORIGIN_PARTITION = 40;
  public static final int ORIGIN_DESCRIPTION = 44;
  public static final int ORIGIN_BYTES = 16;

  public static final byte KIND_RECORD = 1;
  public static final int MAX_TOPIC_BYTES = 255;

  /** The most that a record's length can exceed its key, value and headers by. */
  public static final int MAX_OVERHEAD_BYTES = HEADER_BYTES + ORIGIN_BYTES + MAX_TOPIC_BYTES;

  /** Before each header: the length of its name in two bytes, and of its value in four. */
  static final int HEADER_PREFIX_BYTES = 6;

  private static final int MAX_UNSIGNED_SHORT = 0xffff;

  private RecordLayout() {}

  public static int length(byte[] bytes, int record) {
    return Bytes.getInt(bytes, record + LENGTH);
  }

  public static long position(byte[] bytes, int record) {
    return Bytes.getLong(bytes, record + POSITION);
  }

  public static long timestamp(byte[] bytes, int record) {
    return Bytes.getLong(bytes, record + TIMESTAMP);
  }

  public static int valueLength(byte[] bytes, int record) {
    return Bytes.getInt(bytes, record + VALUE_LENGTH);
  }

  public static int keyLength(byte[] bytes, int record) {
    return Bytes.getInt(bytes, record + KEY_LENGTH);
  }

  public static int topicLength(byte[] bytes, int record) {
    return Byte.toUnsignedInt(bytes[record + TOPIC_LENGTH]);
  }

  public static int valueStart(byte[] bytes, int record) {
    return record + fixedBytes(topicLength(bytes, record));
  }

  public static int keyStart(byte[] bytes, int record) {
    return valueStart(bytes, record) + Math.max(valueLength(bytes, record), 0);
  }

  static int topicStart(byte[] bytes, int record) {
    return keyStart(bytes, record) + Math.max(keyLength(bytes, record), 0);
  }

  /** The bytes that count against {@code rdma.max.record.bytes}. */
  public static int payloadBytes(byte[] bytes, int record) {
    return length(bytes, record) - overheadBytes(topicLength(bytes, record));
  }

  static int overheadBytes(int topicLength) {
    return fixedBytes(topicLength) + topicLength;
  }

  /**
   * Checks a peer's record, whose length is at least a header's and lies within the array.
   *
   * @return what is wrong with it, or null
   */
  public static @Nullable String fault(byte[] bytes, int record) {
    if (bytes[record + KIND] != KIND_RECORD) {
      return "an entry of unknown kind " + bytes[record + KIND];
    }
    int keyLength = keyLength(bytes, record);
    int valueLength = valueLength(bytes, record);
    if (keyLength < -1 || valueLength < -1) {
      return "a key or value of negative length";
    }
    int length = length(bytes, record);
    long used =
        (long) overheadBytes(topicLength(bytes, record))
            + Math.max(keyLength, 0)
            + Math.max(valueLength, 0);
    for (int left = Bytes.getUnsignedShort(bytes, record + HEADER_COUNT); left > 0; left--) {
      if (used + HEADER_PREFIX_BYTES > length) {
        return "a record whose headers pass its end";
      }
      int header = record + (int) used;
      int headerValueLength = Bytes.getInt(bytes, header + Short.BYTES);
      if (headerValueLength < -1) {
        return "a header of negative length";
      }
      used += HEADER_PREFIX_BYTES + Bytes.getUnsignedShort(bytes, header);
      used += Math.max(headerValueLength, 0);
    }
    return used == length ? null : "a record whose parts do not add up to its length";
  }

  /**
   * Finds the end of the records that follow this one with the same lengths, no headers and
   * consecutive positions. Each of them is valid if the first is, so they need no full check. A
   * stream of samples is mostly one such batch.
   */
  public static int endOfAlike(byte[] bytes, int record, int limit) {
    int stride = Bytes.align(length(bytes, record));
    int at = record + stride;
    if (Bytes.getUnsignedShort(bytes, record + HEADER_COUNT) > 0) {
      return at;
    }
    long lengthAndKind = Bytes.getLong(bytes, record + LENGTH);
    long keyAndValue = Bytes.getLong(bytes, record + KEY_LENGTH);
    long position = position(bytes, record);
    while (at <= limit - stride
        && Bytes.getLong(bytes, at + LENGTH) == lengthAndKind
        && Bytes.getLong(bytes, at + KEY_LENGTH) == keyAndValue
        && position(bytes, at) == ++position
        && position != Long.MAX_VALUE) {
      at += stride;
    }
    return at;
  }

  /** Writes the header of a record that has a key and a value at most. */
  public static void putHeader(
      byte[] bytes, int record, long position, long timestamp, int keyLength, int valueLength) {
    int length = HEADER_BYTES + Math.max(keyLength, 0) + Math.max(valueLength, 0);
    Bytes.putLong(bytes, record + LENGTH, pair(length, KIND_RECORD));
    Bytes.putLong(bytes, record + POSITION, position);
    Bytes.putLong(bytes, record + TIMESTAMP, timestamp);
    Bytes.putLong(bytes, record + KEY_LENGTH, pair(keyLength, valueLength));
  }

  private static long pair(int first, int second) {
    return Integer.toUnsignedLong(first) | (long) second << Integer.SIZE;
  }

  public static long payloadBytes(OutboundRecord record) {
    byte[] key = record.key();
    long bytes = (long) Math.max(record.valueLength(), 0) + (key == null ? 0 : key.length);
    return record.headers().isEmpty() ? bytes : bytes + headersBytes(record.headers());
  }

  static long headersBytes(List<Header> headers) {
    if (headers instanceof EncodedHeaders encoded) {
      return encoded.bytes.length;
    }
    long bytes = 0;
    for (int i = 0; i < headers.size(); i++) {
      int nameLength = headers.get(i).name().getBytes(StandardCharsets.UTF_8).length;
      if (nameLength > MAX_UNSIGNED_SHORT || i == MAX_UNSIGNED_SHORT) {
        throw new RecordRefusedException(
            "A record has at most 65535 headers, and a header's name at most 65535 bytes. Drop the"
                + " header with a transform.");
      }
      byte[] value = headers.get(i).value();
      bytes += (long) HEADER_PREFIX_BYTES + nameLength + (value == null ? 0 : value.length);
    }
    return bytes;
  }

  static void put(
      OutboundRecord record, byte[] topic, long position, byte[] bytes, int at, int length) {
    byte[] key = record.key();
    int keyLength = key == null ? -1 : key.length;
    putHeader(bytes, at, position, record.timestampNanos(), keyLength, record.valueLength());
    int end = at + fixedBytes(topic.length);
    record.writeValue(bytes, end);
    end += Math.max(record.valueLength(), 0);
    if (end < at + length) {
      Bytes.putInt(bytes, at + LENGTH, length);
      putAfterValue(record, topic, bytes, at, end);
    }
  }

  private static void putAfterValue(
      OutboundRecord record, byte[] topic, byte[] bytes, int at, int valueEnd) {
    int end = append(record.key(), bytes, valueEnd);
    if (topic.length > 0) {
      bytes[at + TOPIC_LENGTH] = (byte) topic.length;
      Bytes.putLong(bytes, at + ORIGIN_OFFSET, record.offset());
      Bytes.putLong(bytes, at + ORIGIN_PARTITION, Integer.toUnsignedLong(record.partition()));
      end = append(topic, bytes, end);
    }
    Bytes.putShort(bytes, at + HEADER_COUNT, record.headers().size());
    putHeaders(record.headers(), bytes, end);
  }

  static void putHeaders(List<Header> headers, byte[] bytes, int at) {
    if (headers instanceof EncodedHeaders encoded) {
      append(encoded.bytes, bytes, at);
      return;
    }
    int end = at;
    for (int i = 0; i < headers.size(); i++) {
      byte[] name = headers.get(i).name().getBytes(StandardCharsets.UTF_8);
      byte[] headerValue = headers.get(i).value();
      Bytes.putShort(bytes, end, name.length);
      Bytes.putInt(bytes, end + Short.BYTES, headerValue == null ? -1 : headerValue.length);
      end = append(headerValue, bytes, append(name, bytes, end + HEADER_PREFIX_BYTES));
    }
  }

  private static int append(byte @Nullable [] part, byte[] bytes, int at) {
    if (part == null) {
      return at;
    }
    System.arraycopy(part, 0, bytes, at, part.length);
    return at + part.length;
  }

  private static int fixedBytes(int topicLength) {
    return topicLength == 0 ? HEADER_BYTES : HEADER_BYTES + ORIGIN_BYTES;
  }
}
