package io.rdmaconnect.connector.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.connector.source.ValueConverter.Kind;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import java.util.List;
import org.apache.kafka.connect.data.SchemaAndValue;

/**
 * How large a record is once converted. The bounds are cheap and never too low. Only a record whose
 * bound passes the limit is measured.
 */
final class RecordSizes {
  /** A batch's and a record's own header, the connector's headers, and a key's envelope. */
  static final int OVERHEAD_BYTES = 224;

  private static final int JSON_NUMBER_BYTES = 25;
  private static final int JSON_SAMPLE_BYTES = 120;
  private static final int JSON_FIELD_SCHEMA_BYTES = 100;
  private static final int JSON_ARRAY_SCHEMA_BYTES = 50;
  private static final int BINARY_NUMBER_BYTES = 11;
  private static final int BINARY_SAMPLE_BYTES = 40;

  /** Field names and a schema can make JSON this many times as long as the message it came as. */
  private static final int MOST_GROWTH = 32;

  private final ValueConverter converter;
  private final int numberBytes;

  /** All of a sample but one number for each value. */
  private final long sampleBytes;

  /** The schema, and all else that a record has only once. */
  private final long fixedBytes;

  private RecordSizes(ValueConverter converter, long sampleBytes, long fixedBytes) {
    this.converter = converter;
    numberBytes = numberBytes(converter);
    this.sampleBytes = sampleBytes;
    this.fixedBytes = fixedBytes;
  }

  static RecordSizes ofRows(Signals signals, ValueConverter converter) {
    boolean binary = converter.kind() == Kind.BINARY;
    long sample = binary ? BINARY_SAMPLE_BYTES : JSON_SAMPLE_BYTES;
    long schema = 6L * JSON_FIELD_SCHEMA_BYTES;
    for (Signal signal : signals.isFloatArray() ? List.<Signal>of() : signals.list()) {
      sample += extraBytes(signal, converter) + (binary ? 0 : jsonBytes(signal.name()));
      schema += schemaBytes(signal);
    }
    return new RecordSizes(converter, sample, binary ? 0 : schema);
  }

  /** A block has each name once, and for each sample only its values and the offset of its time. */
  static RecordSizes ofColumns(Signals signals, ValueConverter converter) {
    boolean binary = converter.kind() == Kind.BINARY;
    long sample = numberBytes(converter);
    long fixed =
        binary ? 2L * BINARY_SAMPLE_BYTES : 2L * JSON_SAMPLE_BYTES + 6L * JSON_FIELD_SCHEMA_BYTES;
    for (Signal signal : signals.list()) {
      sample += extraBytes(signal, converter);
      fixed +=
          binary
              ? BINARY_NUMBER_BYTES
              : schemaBytes(signal) + JSON_ARRAY_SCHEMA_BYTES + jsonBytes(signal.name());
    }
    return new RecordSizes(converter, sample, fixed);
  }

  private static int numberBytes(ValueConverter converter) {
    return converter.kind() == Kind.BINARY ? BINARY_NUMBER_BYTES : JSON_NUMBER_BYTES;
  }

  /** What a value takes beyond one number. */
  private static long extraBytes(Signal signal, ValueConverter converter) {
    return signal.type() == SignalType.COMPLEX ? 2L * numberBytes(converter) : 0;
  }

  private static long schemaBytes(Signal signal) {
    long fields = signal.type() == SignalType.COMPLEX ? 3 : 1;
    return fields * JSON_FIELD_SCHEMA_BYTES + jsonBytes(signal.name()) + jsonBytes(signal.unit());
  }

  private static long jsonBytes(String text) {
    long escapes =
        text.chars().filter(c -> c == '"' || c == '\\' || Character.isSurrogate((char) c)).count();
    return text.getBytes(UTF_8).length + 4 * escapes + 3;
  }

  /** The most that a record of samples takes besides them. */
  long emptyRecordBound() {
    return fixedBytes;
  }

  long sampleBound(int values) {
    return sampleBytes + (long) numberBytes * values;
  }

  /** The most that a value takes which came in a message of this length. */
  long valueBound(SchemaAndValue value, int messageBytes) {
    if (converter.kind() != Kind.JSON) {
      return messageBytes;
    }
    long growth =
        value.value() instanceof byte[] ? messageBytes / 3 : (long) messageBytes * MOST_GROWTH;
    return messageBytes + growth + JSON_FIELD_SCHEMA_BYTES;
  }

  /** The exact size for Kafka's JsonConverter. For another, the given size before conversion. */
  long measure(String topic, SchemaAndValue value, long plainBytes) {
    return converter.kind() == Kind.JSON
        ? converter.convertedBytes(topic, value).map(Long::valueOf).orElse(plainBytes)
        : plainBytes;
  }
}
