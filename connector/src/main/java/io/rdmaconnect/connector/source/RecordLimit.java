package io.rdmaconnect.connector.source;

import io.rdmaconnect.common.config.ConnectorKey;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.errors.DataException;

/**
 * The largest record that Kafka takes for one topic. A larger one would fail the task for every
 * peer, and again after each restart, so the task refuses it first.
 */
final class RecordLimit {
  private static final long DEFAULT_REQUEST_BYTES = 1 << 20;
  private static final long DEFAULT_BUFFER_BYTES = 32 << 20;

  /** A topic's own limit is looked up only for records above this, since that takes a request. */
  private static final long SMALL_BYTES = 256 << 10;

  private static final long LOOKUP_NANOS = Duration.ofSeconds(30).toNanos();

  private final String topic;
  private final TopicInspector inspector;
  private final long ownBytes;
  private final String remedy;
  private final boolean asksTopic;
  private final boolean missingGetsDefault;
  private long topicBytes = Long.MAX_VALUE;
  private long lookedUpNanos = System.nanoTime() - LOOKUP_NANOS;

  RecordLimit(String topic, SourceConfig config, TopicInspector inspector) {
    this.topic = topic;
    this.inspector = inspector;
    Map<String, String> producer = config.clients().producer();
    long request = number(producer, "max.request.size").orElse(DEFAULT_REQUEST_BYTES);
    long buffer = number(producer, "buffer.memory").orElse(DEFAULT_BUFFER_BYTES);
    boolean isGiven = config.maxRecordBytes().isPresent();
    ownBytes = isGiven ? config.maxRecordBytes().getAsInt() : Math.min(request, buffer);
    remedy =
        isGiven
            ? "Raise " + ConnectorKey.KAFKA_MAX_RECORD_BYTES.key()
            : "Raise producer.override.%s on the connector, and max.message.bytes on the topic"
                .formatted(buffer < request ? "buffer.memory" : "max.request.size");
    // A topic's limit is on compressed bytes, and a transform may pick another topic.
    asksTopic =
        !isGiven
            && producer.getOrDefault("compression.type", "none").equals("none")
            && !config.clients().hasTransforms();
    missingGetsDefault = !config.clients().createsTopics();
  }

  private static Optional<Long> number(Map<String, String> settings, String key) {
    return Optional.ofNullable(settings.get(key))
        .filter(text -> text.matches("[0-9]{1,18}"))
        .map(Long::parseLong);
  }

  boolean allows(long recordBytes) {
    if (recordBytes > ownBytes) {
      return false;
    }
    if (asksTopic
        && recordBytes > Math.min(SMALL_BYTES, topicBytes)
        && System.nanoTime() - lookedUpNanos >= LOOKUP_NANOS) {
      topicBytes = inspector.maxMessageBytes(topic, missingGetsDefault).orElse(topicBytes);
      lookedUpNanos = System.nanoTime();
    }
    return recordBytes <= topicBytes;
  }

  /** As far as it is known now. */
  long bytes() {
    return Math.min(ownBytes, topicBytes);
  }

  /** Throws a {@link DataException} if the record is too large. */
  void check(long recordBytes) {
    if (!allows(recordBytes)) {
      throw new DataException(
          "It makes a record of about %d bytes, and Kafka takes %d. %s, or send smaller records."
              .formatted(
                  recordBytes,
                  bytes(),
                  recordBytes > ownBytes
                      ? remedy
                      : "Raise max.message.bytes on the topic " + topic));
    }
  }
}
