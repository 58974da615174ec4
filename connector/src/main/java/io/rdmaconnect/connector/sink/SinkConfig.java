package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.config.ConfigReader;
import io.rdmaconnect.connector.config.Keys;
import io.rdmaconnect.connector.config.Keys.Rule;
import io.rdmaconnect.connector.config.LinkConverter;
import io.rdmaconnect.connector.config.TaskId;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.Protocol;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/**
 * A sink task's settings, valid once made.
 *
 * @param toleratesErrors whether {@code errors.tolerance} is {@code all}
 */
record SinkConfig(
    TaskId id,
    LinkSettings link,
    FormatSettings format,
    LinkConverter.Settings converter,
    Resume resume,
    boolean toleratesErrors) {

  private static final String RESUME = "sink.resume";
  private static final String OFFSET_RESET = "consumer.override.auto.offset.reset";

  /** Where a peer that connects begins. */
  enum Resume {
    /** At the first record that was not acknowledged. */
    KAFKA,
    /** At the positions that it reports. */
    PEER,
    /** At the start of each partition, to fill its table. */
    BEGINNING
  }

  static ConfigDef definition() {
    return new Keys()
        .add(
            "Records",
            RESUME,
            ConfigDef.Type.STRING,
            "kafka",
            Rule.oneOf("kafka", "peer"),
            Importance.MEDIUM,
            "Where a ring peer that connects begins. kafka is the first record that was not"
                + " acknowledged: at least once. peer is the positions that the peer reports:"
                + " exactly once, with consumer.override.isolation.level=read_committed.")
        .addFormat()
        .addLink(Direction.OUTBOUND)
        .build();
  }

  static ConfigReader read(Map<String, String> config) {
    var keys = new ConfigReader(definition(), config, Direction.OUTBOUND, Protocol.RING);
    if (keys.word(RESUME).equals("peer") && keys.protocol() != Protocol.RING) {
      keys.fault(RESUME, "Only a ring peer reports positions. Use kafka, or rdma.protocol=ring.");
    }
    if (keys.word(RESUME).equals("peer") && keys.hasSeveralTasks()) {
      keys.fault(
          RESUME,
          "Partitions move between tasks, and each task's peer knows only its own positions. Use tasks.max=1, and a connector for each peer.");
    }
    if (keys.protocol() == Protocol.TABLE
        && !keys.workerKey(OFFSET_RESET).orElse("earliest").equalsIgnoreCase("earliest")) {
      keys.fault(
          LinkKey.PROTOCOL.key(),
          "A table is filled from the start of the topic. Remove " + OFFSET_RESET + ".");
    }
    return keys;
  }

  static SinkConfig parse(Map<String, String> config) {
    ConfigReader keys = read(config).throwAnyFaults();
    Resume resume = keys.word(RESUME).equals("peer") ? Resume.PEER : Resume.KAFKA;
    return new SinkConfig(
        keys.taskId(),
        keys.link(),
        keys.format(),
        keys.converter(),
        keys.protocol() == Protocol.TABLE ? Resume.BEGINNING : resume,
        keys.workerKey("errors.tolerance").orElse("none").equalsIgnoreCase("all"));
  }

  Outbound.Reconnect reconnect() {
    return resume == Resume.KAFKA ? Outbound.Reconnect.RESEND : Outbound.Reconnect.ASK;
  }
}
