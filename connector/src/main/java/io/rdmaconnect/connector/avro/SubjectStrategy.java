package io.rdmaconnect.connector.avro;

import java.util.Arrays;

/** Confluent's strategies for naming a record's subject. */
enum SubjectStrategy {
  TOPIC("TopicNameStrategy"),
  RECORD("RecordNameStrategy"),
  TOPIC_RECORD("TopicRecordNameStrategy"),
  ASSOCIATED("AssociatedNameStrategy");

  static final String CLASS_NAMES =
      "TopicNameStrategy, RecordNameStrategy, TopicRecordNameStrategy, AssociatedNameStrategy";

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
}
