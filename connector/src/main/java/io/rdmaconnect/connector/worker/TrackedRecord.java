package io.rdmaconnect.connector.worker;

import java.util.Map;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A source record that is told its own outcome, on the producer's thread or the task's.
 *
 * <p>Assumes that {@code commitRecord} gets the same object that {@code poll} returned, not the
 * copy that a transform made. {@link RecordOutcomes} tells it.
 */
public abstract class TrackedRecord extends SourceRecord {
  /** What became of a record. */
  public enum Outcome {
    WRITTEN,
    /** A transform left it out, as its user meant. */
    FILTERED,
    /** Kafka will never have it. */
    REFUSED,
    /** Kafka does not have it, but may take it later. */
    UNSENT
  }

  protected TrackedRecord(
      Map<String, ?> partition,
      @Nullable Map<String, ?> offset,
      String topic,
      SchemaAndValue key,
      SchemaAndValue value,
      long millis,
      Headers headers) {
    super(
        partition,
        offset,
        topic,
        null,
        key.schema(),
        key.value(),
        value.schema(),
        value.value(),
        millis,
        headers);
  }

  /** Is told where Kafka has put it, before it is confirmed. */
  protected abstract void locate(RecordMetadata metadata);

  protected abstract void confirm(Outcome outcome, String reason);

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
