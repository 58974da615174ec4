package io.rdmaconnect.connector.source;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A record that knows its chunk. The worker confirms the very object that it was given. */
final class LinkRecord extends SourceRecord {
  final Chunk chunk;

  /** How many of the link's messages end in this record. */
  final int messages;

  final int samples;

  /** Guarded by the chunk. */
  boolean confirmed;

  LinkRecord(
      Map<String, String> partition,
      StreamOffset offset,
      String topic,
      SchemaAndValue key,
      @Nullable Schema schema,
      @Nullable Object value,
      long arrivalNanos,
      ConnectHeaders headers,
      Chunk chunk,
      int messages,
      int samples) {
    super(
        partition,
        offset,
        topic,
        null,
        key.schema(),
        key.value(),
        schema,
        value,
        TimeUnit.NANOSECONDS.toMillis(arrivalNanos),
        headers);
    this.chunk = chunk;
    this.messages = messages;
    this.samples = samples;
  }

  /**
   * An exactly-once worker keeps a transaction's records as the keys of a map. By content, two
   * equal ones would get one confirmation, and hashing would walk every value.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }
}
