package io.rdmaconnect.connector.avro;

import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.kafka.connect.errors.DataException;

/** Confluent's three strategies for naming a record's subject. */
enum SubjectStrategy {
  TOPIC("TopicNameStrategy"),
  RECORD("RecordNameStrategy"),
  TOPIC_RECORD("TopicRecordNameStrategy");

  static final String CLASS_NAMES =
      "TopicNameStrategy, RecordNameStrategy, TopicRecordNameStrategy";

  private static final String PACKAGE = "io.confluent.kafka.serializers.subject.";

  private final String className;

  SubjectStrategy(String className) {
    this.className = className;
  }

  /** Takes Confluent's class name, with or without its package. */
  static SubjectStrategy named(String name) {
    return Arrays.stream(values())
        .filter(
            strategy ->
                name.equals(strategy.className) || name.equals(PACKAGE + strategy.className))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("Use one of " + CLASS_NAMES + "."));
  }

  String subject(String topic, boolean isKey, Supplier<Schema> schema) {
    return switch (this) {
      case TOPIC -> topic + (isKey ? "-key" : "-value");
      case RECORD -> recordName(schema.get());
      case TOPIC_RECORD -> topic + "-" + recordName(schema.get());
    };
  }

  private String recordName(Schema schema) {
    if (schema.getType() != Schema.Type.RECORD) {
      throw new DataException(
          "%s needs a record, and this is of the type %s. Use TopicNameStrategy."
              .formatted(className, schema.getType().getName()));
    }
    return schema.getFullName();
  }
}
