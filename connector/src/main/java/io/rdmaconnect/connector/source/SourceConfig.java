package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.config.ConfigReader;
import io.rdmaconnect.connector.config.Keys;
import io.rdmaconnect.connector.config.Keys.Rule;
import io.rdmaconnect.connector.config.LinkConverter;
import io.rdmaconnect.connector.config.TaskId;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/**
 * A source task's settings, valid once made.
 *
 * @param errorTopic empty if rejected messages are not kept
 * @param producerLimitBytes the producer's {@code max.request.size}, as far as a task can see it
 */
record SourceConfig(
    TaskId id,
    LinkSettings link,
    FormatSettings format,
    LinkConverter.Settings converter,
    String topic,
    String errorTopic,
    int samplesPerRecord,
    Duration linger,
    boolean keysAsBytes,
    boolean headersAsBytes,
    int maxPollRecords,
    int maxUnconfirmedRecords,
    long producerLimitBytes) {

  private static final String GROUP = "Records";
  private static final String TOPIC = "topic";
  private static final String ERROR_TOPIC = "error.topic";
  private static final String SAMPLES_PER_RECORD = "samples.per.record";
  private static final String LINGER_MS = "samples.linger.ms";
  private static final String KEY_TYPE = "key.type";
  private static final String HEADER_TYPE = "header.type";
  private static final String MAX_POLL_RECORDS = "poll.max.records";
  private static final String MAX_UNCONFIRMED_RECORDS = "max.unconfirmed.records";
  private static final long DEFAULT_PRODUCER_LIMIT_BYTES = 1 << 20;

  static ConfigDef definition() {
    var topicName = new Rule("a topic's name", name -> TopicNames.faultIn(name.toString()));
    var stringOrBytes = Rule.oneOf("auto", "string", "bytes");
    return new Keys()
        .add(
            GROUP,
            TOPIC,
            ConfigDef.Type.STRING,
            "",
            topicName,
            Importance.HIGH,
            "The topic to write to. It must be set. ${stream} in it stands for the stream's name.")
        .add(
            GROUP,
            ERROR_TOPIC,
            ConfigDef.Type.STRING,
            "",
            topicName,
            Importance.MEDIUM,
            "A topic that keeps each rejected message with its reason. It may hold ${stream}."
                + " Without one, they are only counted and logged.")
        .add(
            GROUP,
            SAMPLES_PER_RECORD,
            ConfigDef.Type.INT,
            1,
            Rule.between(1, 100_000),
            Importance.MEDIUM,
            "Above 1, a record's value is an array of up to this many samples.")
        .add(
            GROUP,
            LINGER_MS,
            ConfigDef.Type.INT,
            100,
            Rule.between(0, 60_000),
            Importance.LOW,
            "How long a record with fewer than samples.per.record samples waits for more.")
        .add(
            GROUP,
            KEY_TYPE,
            ConfigDef.Type.STRING,
            "auto",
            stringOrBytes,
            Importance.LOW,
            "What key.converter is given. auto is bytes if this connector sets key.converter to"
                + " ByteArrayConverter, and else string.")
        .add(
            GROUP,
            HEADER_TYPE,
            ConfigDef.Type.STRING,
            "auto",
            stringOrBytes,
            Importance.LOW,
            "The same for header.converter.")
        .add(
            GROUP,
            MAX_POLL_RECORDS,
            ConfigDef.Type.INT,
            4096,
            Rule.between(1, 1_000_000),
            Importance.LOW,
            "About how many records the worker gets at once, and so the size of a transaction. A"
                + " record of several samples counts as that many.")
        .add(
            GROUP,
            MAX_UNCONFIRMED_RECORDS,
            ConfigDef.Type.INT,
            250_000,
            Rule.between(1, 100_000_000),
            Importance.LOW,
            "The task takes no more from the link while this many records, counted in the same way,"
                + " wait for Kafka to confirm them.")
        .addFormat()
        .addLink(Direction.INBOUND)
        .build();
  }

  static ConfigReader read(Map<String, String> config) {
    var keys = new ConfigReader(definition(), config, Direction.INBOUND, Protocol.SEND);
    if (keys.workerKey(LinkKey.PROTOCOL.key()).filter("table"::equalsIgnoreCase).isPresent()) {
      keys.fault(
          LinkKey.PROTOCOL.key(),
          "A table keeps only the newest values, so a source cannot read one. Use ring or send.");
    }
    if (!keys.isFaulty(TOPIC) && keys.text(TOPIC).isEmpty()) {
      keys.fault(TOPIC, "The source has no topic. Set one, such as samples or lab.${stream}.");
    }
    if (!keys.text(ERROR_TOPIC).isEmpty() && keys.text(ERROR_TOPIC).equals(keys.text(TOPIC))) {
      keys.fault(ERROR_TOPIC, "Rejected messages would mix with samples. Name another topic.");
    }
    String format = keys.word(FormatKey.FORMAT.key());
    boolean holdsSamples = !format.equals(Formats.BYTES) && !format.equals(Formats.CONVERTER);
    if (!holdsSamples && keys.number(SAMPLES_PER_RECORD) > 1) {
      keys.fault(
          SAMPLES_PER_RECORD,
          "format=" + format + " makes one record of each message. Use 1, or a format of samples.");
    }
    return keys;
  }

  static SourceConfig parse(Map<String, String> config) {
    ConfigReader keys = read(config).throwAnyFaults();
    return new SourceConfig(
        keys.taskId(),
        keys.link(),
        keys.format(),
        keys.converter(),
        keys.text(TOPIC),
        keys.text(ERROR_TOPIC),
        keys.number(SAMPLES_PER_RECORD),
        Duration.ofMillis(keys.number(LINGER_MS)),
        wantsBytes(keys, KEY_TYPE, "key.converter"),
        wantsBytes(keys, HEADER_TYPE, "header.converter"),
        keys.number(MAX_POLL_RECORDS),
        keys.number(MAX_UNCONFIRMED_RECORDS),
        keys.workerKey("producer.override.max.request.size")
            .filter(size -> size.matches("[0-9]{1,10}"))
            .map(Long::parseLong)
            .orElse(DEFAULT_PRODUCER_LIMIT_BYTES));
  }

  private static boolean wantsBytes(ConfigReader keys, String typeKey, String converterKey) {
    return keys.word(typeKey).equals("auto")
        ? keys.workerKey(converterKey).orElse("").matches("(.*\\.)?ByteArray(Converter)?")
        : keys.word(typeKey).equals("bytes");
  }

  boolean isRing() {
    return link.protocol() == Protocol.RING;
  }
}
