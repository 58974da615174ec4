package io.rdmaconnect.connector.worker;

import java.util.Map;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A source record that is told its own outcome, on the producer's thread or the task's.
 *
 * <p>Assumes that {@code commitRecord} gets the same object that {@code poll} returned, not the
 * copy that a transform made, and that null metadata means the worker dropped it on purpose.
 */
public abstract class TrackedRecord extends SourceRecord {
  /** What became of a record. */
  public enum Outcome {
    WRITTEN,
    /** A transform filtered it, or the worker passed over it under {@code errors.tolerance}. */
    SKIPPED
  }

  protected TrackedRecord(
      Map<String, ?> partition,
      Map<String, ?> offset,
      String topic,
      SchemaAndValue key,
      @Nullable Schema schema,
      @Nullable Object value,
      long millis,
      Headers headers) {
    super(
        partition, offset, topic, null, key.schema(), key.value(), schema, value, millis, headers);
  }

  /** Passes on a call of {@code commitRecord}. */
  public static void commit(SourceRecord record, @Nullable RecordMetadata metadata) {
    ((TrackedRecord) record).confirm(metadata == null ? Outcome.SKIPPED : Outcome.WRITTEN);
  }

  protected abstract void confirm(Outcome outcome);

  /**
   * Compares by identity, because an exactly-once worker keeps a transaction's records as the keys
   * of a map. By content, two equal records would get one confirmation between them.
   */
  @Override
  public final boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public final int hashCode() {
    return System.identityHashCode(this);
  }
}
