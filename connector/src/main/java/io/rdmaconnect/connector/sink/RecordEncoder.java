package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.records.RecordNames;
import io.rdmaconnect.connector.records.WrittenValues;
import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.Protocol;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Values;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Turns one record at a time into messages, and remembers how many the link has taken. */
final class RecordEncoder implements AutoCloseable {
  private final ValueEncoder values;
  private final Protocol protocol;
  private final boolean byOrigin;
  private final ConverterWarnings warnings;
  private final HeaderEncoder headerEncoder;
  private final OutboundRecord message = new OutboundRecord();
  private List<Header> recordHeaders = List.of();
  private boolean tombstone;
  private long recordNanos;
  private int count;
  private int sent;

  RecordEncoder(SinkConfig config, @Nullable OriginClock clock) {
    values = ValueEncoder.of(config, clock);
    warnings = new ConverterWarnings(config.nullsBecomeDefaults());
    headerEncoder = new HeaderEncoder(warnings);
    byOrigin = clock != null;
    protocol = config.link().protocol();
  }

  /** Encodes a whole record, or throws as {@link ValueEncoder#encode} does and holds no message. */
  void load(SinkRecord record) {
    clear();
    Long millis = record.timestamp();
    long nanos =
        millis == null ? OutboundRecord.NO_TIMESTAMP : TimeUnit.MILLISECONDS.toNanos(millis);
    tombstone = record.value() == null;
    // A tombstone has no origin_ns, so in a replay by that it leaves as soon as it is next.
    recordNanos = tombstone && byOrigin ? OutboundRecord.NO_TIMESTAMP : nanos;
    int messages;
    if (tombstone) {
      // A frame on send cannot express null, so the tombstone is left out.
      messages = protocol == Protocol.SEND ? 0 : 1;
    } else {
      refuseDefault(record);
      messages = values.encode(record, nanos);
    }
    message
        .timestampNanos(recordNanos)
        .origin(
            record.originalTopic(), record.originalKafkaPartition(), record.originalKafkaOffset());
    if (protocol != Protocol.SEND) {
      warnings.checkKey(record.key());
      message.key(bytesOf(record.keySchema(), record.key()));
    }
    if (protocol == Protocol.RING) {
      recordHeaders = headersOf(record);
    }
    count = messages;
  }

  private void refuseDefault(SinkRecord record) {
    warnings.checkValue(record.valueSchema());
    if (WrittenValues.standsForNull(record.valueSchema(), record.value())) {
      throw new DataException(
          "The value is null, and a converter has put its schema's default there. Set value.converter.replace.null.with.default=false to send a tombstone.");
    }
  }

  /** Tells a ring peer which offset it had reason to expect in place of the loaded record's. */
  void markJump(long expectedOffset) {
    if (protocol == Protocol.RING) {
      recordHeaders = new ArrayList<>(recordHeaders);
      recordHeaders.add(
          new Header(RecordNames.EXPECTED_OFFSET_HEADER, utf8(Long.toString(expectedOffset))));
    }
  }

  /** Leaves out all samples of the loaded record but its newest. */
  void skipToLast() {
    sent = Math.max(0, count - 1);
  }

  private List<Header> headersOf(SinkRecord record) {
    List<Header> ofFormat = tombstone ? List.of() : values.headers();
    return joined(headerEncoder.of(record), ofFormat);
  }

  private static List<Header> joined(List<Header> first, List<Header> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return first.isEmpty() ? second : first;
    }
    List<Header> headers = new ArrayList<>(first);
    headers.addAll(second);
    return headers;
  }

  static byte @Nullable [] bytesOf(@Nullable Schema schema, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    byte[] plain = ValueEncoder.plainBytes(value);
    if (plain != null) {
      return plain;
    }
    return utf8(value instanceof Number ? value.toString() : Values.convertToString(schema, value));
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  boolean hasNext() {
    return sent < count;
  }

  /** Whether the link has taken some of the record's messages, but not all. */
  boolean isHalfSent() {
    return sent > 0 && hasNext();
  }

  /** The next message. It stays the same until {@link #advance} is called. */
  OutboundRecord peek() {
    if (tombstone) {
      message.value(null);
    } else {
      values.fill(sent, message);
    }
    List<Header> headers = sent == 0 ? recordHeaders : List.of();
    int more = count - sent - 1;
    if (more > 0 && protocol == Protocol.RING) {
      // This tells a peer that stores offsets that the record is not complete yet.
      headers = joined(headers, MoreHeaders.of(more));
    }
    return message.headers(headers);
  }

  /** The time of the next message. */
  long nextNanos() {
    return tombstone ? recordNanos : values.nanosOf(sent, recordNanos);
  }

  void advance() {
    if (!tombstone) {
      values.onSent(sent);
    }
    sent++;
  }

  void clear() {
    count = 0;
    sent = 0;
  }

  @Override
  public void close() {
    values.close();
  }
}
