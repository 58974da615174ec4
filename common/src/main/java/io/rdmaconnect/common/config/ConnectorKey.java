package io.rdmaconnect.common.config;

import static io.rdmaconnect.common.config.ConfigKey.Importance.HIGH;
import static io.rdmaconnect.common.config.ConfigKey.Importance.LOW;
import static io.rdmaconnect.common.config.ConfigKey.Importance.MEDIUM;

import io.rdmaconnect.common.config.ConfigKey.Importance;
import org.jspecify.annotations.Nullable;

/**
 * The keys of the connectors' Kafka side. They are declared here because the command line reads
 * connector configs too, and does not depend on Kafka Connect.
 */
public enum ConnectorKey implements Declared {
  TOPIC(
      Scope.SOURCE,
      declare("topic", topicName(), "", HIGH),
      "The topic to write to. It must be set. ${stream} in it stands for the stream's name."),
  ERROR_TOPIC(
      Scope.SOURCE,
      declare("error.topic", topicName(), "", MEDIUM),
      "A topic that keeps each rejected message with its reason. It may hold ${stream}."
          + " Without one, they are only counted and logged."),
  RUNS_TOPIC(
      Scope.SOURCE,
      declare("runs.topic", topicName(), "", MEDIUM),
      "A topic that gets a record when each run starts and ends, which says whether all its samples"
          + " are in Kafka. The commands that read recordings look in rdma-runs."),
  SAMPLES_PER_RECORD(
      Scope.SOURCE,
      declare("samples.per.record", Rule.integer(1, 100_000), "1", MEDIUM),
      "Above 1, a record holds up to this many samples, as samples.layout says. It has fewer if it would pass Kafka's limit."),
  SAMPLES_LAYOUT(
      Scope.SOURCE,
      declare("samples.layout", Rule.oneOf("rows", "columns"), "rows", MEDIUM),
      "The value of a record if samples.per.record is above 1. rows is an array of samples. columns"
          + " is a Struct with an array for each signal, for transforms and sinks that need a Struct."),
  SAMPLES_LINGER_MS(
      Scope.SOURCE,
      declare("samples.linger.ms", Rule.integer(0, 60_000), "100", LOW),
      "How long a record with fewer than samples.per.record samples waits for more."),
  SAMPLES_KEY(
      Scope.SOURCE,
      declare("samples.key", Rule.oneOf("stream", "peer"), "stream", LOW),
      "The key of a record of samples. stream is the stream's name. peer is the key that a ring"
          + " sender gives its message, if any, and keeps the message's headers too."),
  KEY_TYPE(
      Scope.SOURCE,
      declare("key.type", Rule.oneOf("auto", "string", "bytes"), "auto", LOW),
      "What key.converter is given. auto is bytes if this connector sets key.converter to"
          + " ByteArrayConverter, and else string."),
  HEADER_TYPE(
      Scope.SOURCE,
      declare("header.type", Rule.oneOf("auto", "string", "bytes"), "auto", LOW),
      "The same for header.converter."),
  POLL_MAX_RECORDS(
      Scope.SOURCE,
      declare("poll.max.records", Rule.integer(1, 1_000_000), "4096", LOW),
      "About how many records the worker gets at once, and so the size of a transaction. A"
          + " record of several samples counts as that many."),
  MAX_UNCONFIRMED_RECORDS(
      Scope.SOURCE,
      declare("max.unconfirmed.records", Rule.integer(1, 100_000_000), "250000", LOW),
      "The task takes no more from the link while this many records, counted in the same way,"
          + " wait for Kafka to confirm them."),
  MAX_UNCONFIRMED_BYTES(
      Scope.SOURCE,
      declare("max.unconfirmed.bytes", Rule.integer(1 << 20, Integer.MAX_VALUE), null, LOW),
      "The same for the heap that those records take. Unset, it is a sixteenth of the worker's heap."),
  KAFKA_MAX_RECORD_BYTES(
      Scope.SOURCE,
      declare("kafka.max.record.bytes", Rule.integer(1024, Integer.MAX_VALUE), null, LOW),
      "A message that would make a larger record is rejected, and a record of several samples"
          + " closes below this. Unset, it is the lower of the producer's max.request.size and the"
          + " topic's max.message.bytes. Set it if a transform changes a record's size much."),
  SINK_RESUME(
      Scope.SINK,
      declare("sink.resume", Rule.oneOf("kafka", "peer"), "kafka", MEDIUM),
      "Where a ring peer that connects begins. kafka is the first record that was not"
          + " acknowledged: at least once. peer is the positions that the peer reports:"
          + " exactly once, with consumer.override.isolation.level=read_committed."),
  REPLAY_CLOCK(
      Scope.SINK,
      declare("replay.clock", Rule.oneOf("timestamp", "origin"), "timestamp", LOW),
      "What replay.speed paces by, and merges partitions by. timestamp is the record's, which a"
          + " source sets to the time of arrival. origin is each sample's origin_ns."),
  FORMAT_CONVERTER(
      Scope.BOTH,
      declare(
          "format.converter",
          Rule.of(Rule.Type.TEXT, "a Converter class", name -> name),
          "",
          MEDIUM),
      "With format=converter, the class of any Connect converter on the worker. Its own keys take"
          + " the prefix format.converter., as in format.converter.schemas.enable.");

  /** The connectors that take a key. */
  public enum Scope {
    SOURCE,
    SINK,
    BOTH
  }

  /** Stands for the stream's name in a topic's name. */
  public static final String STREAM_PLACEHOLDER = "${stream}";

  /** Kafka's limit on the length of a topic's name. */
  public static final int MAX_TOPIC_LENGTH = 249;

  private final Scope scope;

  @SuppressWarnings("ImmutableEnumChecker") // A declaration never changes.
  private final ConfigKey declaration;

  ConnectorKey(Scope scope, ConfigKey key, String help) {
    this.scope = scope;
    this.declaration = key.withHelp(help);
  }

  private static ConfigKey declare(
      String name, Rule rule, @Nullable String defaultValue, Importance grade) {
    String group = name.startsWith("format.") ? "Format" : "Records";
    return new ConfigKey(name, rule, defaultValue, group, grade, "");
  }

  @Override
  public ConfigKey declaration() {
    return declaration;
  }

  /** The key as users write it. */
  public String key() {
    return declaration.name();
  }

  public boolean appliesTo(Scope connector) {
    return scope == Scope.BOTH || scope == connector;
  }

  private static Rule topicName() {
    return Rule.of(Rule.Type.TEXT, "a topic's name", ConnectorKey::checkTopicName);
  }

  private static String checkTopicName(String template) {
    String example = template.replace(STREAM_PLACEHOLDER, "x");
    if (!example.matches("[a-zA-Z0-9._-]*") || example.equals(".") || example.equals("..")) {
      throw new IllegalArgumentException(
          "A topic's name has only letters, digits, '.', '_', '-' and ${stream}.");
    }
    if (example.length() > MAX_TOPIC_LENGTH) {
      throw new IllegalArgumentException("A topic's name has at most 249 characters.");
    }
    return template;
  }
}
