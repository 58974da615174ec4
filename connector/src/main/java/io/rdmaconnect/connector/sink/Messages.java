package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.records.RecordNames;
import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.Protocol;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Values;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** The messages of the record that is being sent, and how far the link has taken them. */
final class Messages implements AutoCloseable {
  private final Payloads payloads;
  private final Protocol protocol;
  private final LinkHeaders linkHeaders = new LinkHeaders();
  private final OutboundRecord message = new OutboundRecord();
  private List<Header> recordHeaders = List.of();
  private boolean tombstone;
  private int count;
  private int sent;

  Messages(SinkConfig config) {
    payloads = Payloads.of(config);
    protocol = config.link().protocol();
  }

  /** Encodes all of a record, or throws as {@link Payloads#encode} does and leaves none. */
  void load(SinkRecord record) {
    clear();
    Long millis = record.timestamp();
    long nanos =
        millis == null ? OutboundRecord.NO_TIMESTAMP : TimeUnit.MILLISECONDS.toNanos(millis);
    tombstone = record.value() == null;
    int messages;
    if (tombstone) {
      // A bare frame has no way to say null.
      messages = protocol == Protocol.SEND ? 0 : 1;
    } else {
      messages = payloads.encode(record, nanos);
    }
    message
        .timestampNanos(nanos)
        .origin(
            record.originalTopic(), record.originalKafkaPartition(), record.originalKafkaOffset());
    if (protocol != Protocol.SEND) {
      message.key(bytesOf(record.keySchema(), record.key()));
    }
    if (protocol == Protocol.RING) {
      recordHeaders = headersOf(record);
    }
    count = messages;
  }

  private List<Header> headersOf(SinkRecord record) {
    List<Header> ofFormat = tombstone ? List.of() : payloads.headers();
    List<Header> own = linkHeaders.of(record);
    if (ofFormat.isEmpty()) {
      return own;
    }
    List<Header> headers = new ArrayList<>(own);
    headers.addAll(ofFormat);
    return headers;
  }

  static byte @Nullable [] bytesOf(@Nullable Schema schema, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    byte[] plain = Payloads.plainBytes(value);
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

  /** The next message, the same one until {@link #advance}. */
  OutboundRecord peek() {
    if (tombstone) {
      message.value(null);
    } else {
      payloads.fill(sent, message);
    }
    List<Header> headers = sent == 0 ? recordHeaders : List.of();
    int more = count - sent - 1;
    if (more > 0 && protocol == Protocol.RING) {
      // A peer that keeps positions must not take the offset for done before its last message.
      headers = new ArrayList<>(headers);
      headers.add(new Header(RecordNames.MORE_HEADER, utf8(Integer.toString(more))));
    }
    return message.headers(headers);
  }

  void advance() {
    sent++;
  }

  void clear() {
    count = 0;
    sent = 0;
  }

  @Override
  public void close() {
    payloads.close();
  }
}
