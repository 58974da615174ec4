package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.worker.PluginConverter;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.OutboundRecord;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Writes one record's value in the link's format, as one message or several. */
interface ValueEncoder extends AutoCloseable {
  static ValueEncoder of(SinkConfig config, @Nullable OriginClock clock) {
    return switch (config.format().format()) {
      case Formats.BYTES -> new Bytes();
      case Formats.CONVERTER -> new Converted(config.converter().open());
      default -> new SampleEncoder(config.format(), clock);
    };
  }

  /**
   * Encodes a record, replacing the previous one. It is never a tombstone.
   *
   * @param timestampNanos the record's timestamp, or {@link OutboundRecord#NO_TIMESTAMP}
   * @return how many messages it makes
   * @throws FormatException if the format cannot hold the value
   * @throws DataException if the value has the wrong shape
   * @throws RetriableException if a converter cannot write it yet
   */
  int encode(SinkRecord record, long timestampNanos);

  /** Sets a message's value, and its time if it has one of its own. */
  void fill(int index, OutboundRecord message);

  /** A message's time, given that of its record. */
  default long nanosOf(int index, long recordNanos) {
    return recordNanos;
  }

  /** Notes that the link has taken a message. */
  default void onSent(int index) {}

  /** The headers that a reader needs to make sense of the value. */
  default List<Header> headers() {
    return List.of();
  }

  @Override
  default void close() {}

  /** The bytes of a value that is bytes or text, or null for any other value. */
  static byte @Nullable [] plainBytes(Object value) {
    // A switch on types would cost a call for each record.
    if (value instanceof byte[] bytes) {
      return bytes;
    }
    if (value instanceof String text) {
      return text.getBytes(StandardCharsets.UTF_8);
    }
    return value instanceof ByteBuffer buffer ? Utils.toArray(buffer) : null;
  }

  /** {@code format=bytes}. */
  final class Bytes implements ValueEncoder {
    private byte @Nullable [] value;

    @Override
    public int encode(SinkRecord record, long timestampNanos) {
      value = plainBytes(record.value());
      if (value == null) {
        throw new DataException(
            "format=bytes sends bytes or text, but the value is a "
                + record.value().getClass().getSimpleName()
                + ". Set value.converter to ByteArrayConverter, or use a format of samples.");
      }
      return 1;
    }

    @Override
    public void fill(int index, OutboundRecord message) {
      message.value(value);
    }
  }

  /** {@code format=converter}. */
  final class Converted implements ValueEncoder {
    private final PluginConverter converter;
    private byte @Nullable [] value;
    private List<Header> headers = List.of();

    Converted(PluginConverter converter) {
      this.converter = converter;
    }

    @Override
    public int encode(SinkRecord record, long timestampNanos) {
      var added = new RecordHeaders();
      value = converter.write(record.topic(), added, record.valueSchema(), record.value());
      headers = Arrays.stream(added.toArray()).map(it -> new Header(it.key(), it.value())).toList();
      return 1;
    }

    @Override
    public void fill(int index, OutboundRecord message) {
      message.value(value);
    }

    @Override
    public List<Header> headers() {
      return headers;
    }

    @Override
    public void close() {
      converter.close();
    }
  }
}
