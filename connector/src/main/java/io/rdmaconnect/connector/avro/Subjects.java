package io.rdmaconnect.connector.avro;

import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Names the subjects of a converter's records.
 *
 * @param fallback for a topic that the registry associates with no subject, or null to refuse it
 * @param cluster the Kafka cluster whose associations count
 */
record Subjects(
    SubjectStrategy strategy, @Nullable SubjectStrategy fallback, String cluster, boolean isKey) {

  String forWriting(String topic, Supplier<Schema> schema, RetryingRegistryClient registry) {
    String known = ofTopic(topic, fallback == null, registry);
    if (known != null) {
      return known;
    }
    Schema record = ConnectAvroProperties.withoutNull(schema.get());
    if (record.getType() != Schema.Type.RECORD) {
      throw new DataException(
          "A subject that is named after the record needs a record, and this is of the type %s. Use TopicNameStrategy."
              .formatted(record.getType().getName()));
    }
    return (byName() == SubjectStrategy.TOPIC_RECORD ? topic + "-" : "") + record.getFullName();
  }

  /** Null if the subject follows from the schema, which a reader does not have yet. */
  @Nullable String forReading(String topic, RetryingRegistryClient registry) {
    return ofTopic(topic, false, registry);
  }

  private @Nullable String ofTopic(
      String topic, boolean needsAssociation, RetryingRegistryClient registry) {
    String part = isKey ? "key" : "value";
    String byTopic = byName() == SubjectStrategy.TOPIC ? topic + "-" + part : null;
    return strategy == SubjectStrategy.ASSOCIATED
        ? registry
            .call(client -> client.associatedSubject(cluster, topic, part, needsAssociation))
            .orElse(byTopic)
        : byTopic;
  }

  private @Nullable SubjectStrategy byName() {
    return strategy == SubjectStrategy.ASSOCIATED ? fallback : strategy;
  }
}
