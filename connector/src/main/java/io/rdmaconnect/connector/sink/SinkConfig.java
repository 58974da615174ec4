package io.rdmaconnect.connector.sink;

import io.rdmaconnect.common.config.ConnectorKey;
import io.rdmaconnect.connector.config.ConfigReader;
import io.rdmaconnect.connector.config.TaskConfigs;
import io.rdmaconnect.connector.config.TaskId;
import io.rdmaconnect.connector.worker.ClientSettings;
import io.rdmaconnect.connector.worker.PluginConverter;
import io.rdmaconnect.connector.worker.WorkerView;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.transport.Description;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.Protocol;
import java.util.List;
import java.util.Map;

/** A sink task's settings, valid once made. */
record SinkConfig(
    TaskId id,
    LinkSettings link,
    FormatSettings format,
    PluginConverter.Settings converter,
    Resume resume,
    boolean toleratesErrors,
    boolean startsAtLatest,
    boolean pacesByOrigin,
    boolean nullsBecomeDefaults) {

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

  static ConfigReader read(Map<String, String> config) {
    var keys = new ConfigReader(config, Direction.OUTBOUND, Protocol.RING);
    boolean byPeer = keys.values().choice(ConnectorKey.SINK_RESUME, Resume.class) == Resume.PEER;
    if (byPeer && keys.protocol() != Protocol.RING) {
      keys.fault(
          ConnectorKey.SINK_RESUME,
          "Only a ring peer reports positions. Use kafka, or rdma.protocol=ring.");
    } else if (byPeer && keys.hasSeveralTasks()) {
      keys.fault(
          ConnectorKey.SINK_RESUME,
          "Partitions move between tasks, and each task's peer knows only its own positions. Use tasks.max=1, and a connector for each peer.");
    }
    if (keys.protocol() == Protocol.TABLE
        && !keys.workerKey(OFFSET_RESET).orElse("earliest").equalsIgnoreCase("earliest")) {
      keys.fault(
          LinkKey.PROTOCOL,
          "A table is filled from the start of the topic. Remove " + OFFSET_RESET + ".");
    }
    if (keys.takesPeersSignals()) {
      keys.fault(
          FormatKey.SIGNALS,
          "A sink describes its signals to its peer. List them, or leave them to the records' schema.");
    }
    String format = keys.values().text(FormatKey.FORMAT);
    if (pacesByOrigin(keys) && (format.equals(Formats.BYTES) || format.equals(Formats.CONVERTER))) {
      keys.fault(
          ConnectorKey.REPLAY_CLOCK,
          "Only samples have origin_ns. Use timestamp, or a format of samples.");
    }
    return keys;
  }

  private static boolean pacesByOrigin(ConfigReader keys) {
    return keys.values().text(ConnectorKey.REPLAY_CLOCK).equals("origin");
  }

  /** What the handshake says of the messages. Of bytes, the sink knows nothing. */
  List<Description> descriptions() {
    return format.hasCodec() ? List.of(SampleEncoder.describe(format)) : List.of();
  }

  static SinkConfig parse(Map<String, String> config, WorkerView worker) {
    ConfigReader keys = read(TaskConfigs.ownShare(config)).throwAnyFaults();
    Resume resume = keys.values().choice(ConnectorKey.SINK_RESUME, Resume.class);
    var clients = new ClientSettings(worker, config);
    return new SinkConfig(
        keys.taskId(),
        keys.link(),
        keys.format(),
        keys.converter(),
        keys.protocol() == Protocol.TABLE ? Resume.BEGINNING : resume,
        keys.toleratesErrors(),
        "latest".equalsIgnoreCase(clients.consumer().get("auto.offset.reset")),
        pacesByOrigin(keys),
        clients.valueConverter().filter(ConverterWarnings::replacesNulls).isPresent());
  }

  Outbound.Reconnect reconnect() {
    return resume == Resume.KAFKA ? Outbound.Reconnect.RESEND_OR_ASK : Outbound.Reconnect.ASK;
  }
}
