package io.rdmaconnect.connector.source;

import io.rdmaconnect.common.config.ConfigValues;
import io.rdmaconnect.common.config.ConnectorKey;
import io.rdmaconnect.connector.config.ConfigReader;
import io.rdmaconnect.connector.config.TaskConfigs;
import io.rdmaconnect.connector.config.TaskId;
import io.rdmaconnect.connector.records.BlockStructs;
import io.rdmaconnect.connector.worker.ClientSettings;
import io.rdmaconnect.connector.worker.PluginConverter;
import io.rdmaconnect.connector.worker.WorkerView;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalInt;

/**
 * A source task's settings, valid once made.
 *
 * @param errorTopic empty if rejected messages are not kept
 * @param runsTopic empty if runs are not recorded
 * @param namesFormat whether the user has set {@code format}
 * @param maxRecordBytes empty to go by the producer's and the topic's limits
 */
record SourceConfig(
    TaskId id,
    LinkSettings link,
    FormatSettings format,
    PluginConverter.Settings converter,
    String topic,
    String errorTopic,
    String runsTopic,
    boolean namesFormat,
    int taskCount,
    int samplesPerRecord,
    boolean writesBlocks,
    Duration linger,
    boolean keysAsBytes,
    boolean headersAsBytes,
    int maxPollRecords,
    int maxUnconfirmedRecords,
    long maxUnconfirmedBytes,
    OptionalInt maxRecordBytes,
    boolean samplesKeepKey,
    boolean toleratesErrors,
    ClientSettings clients) {
  /** Leaves room for several busy tasks, their producers and the worker itself. */
  private static final int HEAP_SHARES = 16;

  static ConfigReader read(Map<String, String> config) {
    var keys = new ConfigReader(config, Direction.INBOUND, Protocol.SEND);
    ConfigValues values = keys.values();
    if (keys.protocol() == Protocol.TABLE) {
      keys.fault(
          LinkKey.PROTOCOL,
          "A table keeps only the newest values, so a source cannot read one. Use ring or send.");
    }
    String topic = values.text(ConnectorKey.TOPIC);
    if (topic.isEmpty() && !keys.isFaulty(ConnectorKey.TOPIC)) {
      keys.fault(
          ConnectorKey.TOPIC,
          "The source has no topic. Set one, such as samples or lab.${stream}.");
    } else if (!topic.isEmpty() && topic.equals(values.text(ConnectorKey.ERROR_TOPIC))) {
      keys.fault(
          ConnectorKey.ERROR_TOPIC,
          "Rejected messages would mix with samples. Name another topic.");
    }
    String format = values.text(FormatKey.FORMAT);
    boolean holdsSamples = !format.equals(Formats.BYTES) && !format.equals(Formats.CONVERTER);
    if (!holdsSamples && values.number(ConnectorKey.SAMPLES_PER_RECORD) > 1) {
      keys.fault(
          ConnectorKey.SAMPLES_PER_RECORD,
          "format=" + format + " makes one record of each message. Use 1, or a format of samples.");
    }
    if (keys.takesPeersSignals() && (keys.protocol() != Protocol.RING || !holdsSamples)) {
      keys.fault(
          FormatKey.SIGNALS,
          "Only a ring sender of samples describes itself. Use rdma.protocol=ring and a format of samples, or list the signals.");
    }
    if (writesBlocks(values) && !keys.takesPeersSignals() && !keys.isFaulty(FormatKey.SIGNALS)) {
      try {
        BlockStructs.checkNames(Signals.parse(values.text(FormatKey.SIGNALS)));
      } catch (FormatException e) {
        keys.fault(FormatKey.SIGNALS, String.valueOf(e.getMessage()));
      }
    }
    String runs = values.text(ConnectorKey.RUNS_TOPIC);
    if (runs.contains(ConnectorKey.STREAM_PLACEHOLDER)
        || (!runs.isEmpty()
            && (runs.equals(topic) || runs.equals(values.text(ConnectorKey.ERROR_TOPIC))))) {
      keys.fault(
          ConnectorKey.RUNS_TOPIC,
          "The runs of all streams need one topic of their own. Name one, such as rdma-runs.");
    }
    return keys;
  }

  static SourceConfig parse(Map<String, String> config, WorkerView worker) {
    ConfigReader keys = read(TaskConfigs.ownShare(config)).throwAnyFaults();
    ConfigValues values = keys.values();
    return new SourceConfig(
        keys.taskId(),
        keys.link(),
        keys.format(),
        keys.converter(),
        values.text(ConnectorKey.TOPIC),
        values.text(ConnectorKey.ERROR_TOPIC),
        values.text(ConnectorKey.RUNS_TOPIC),
        keys.workerKey(FormatKey.FORMAT.key()).isPresent(),
        keys.taskCount(),
        values.number(ConnectorKey.SAMPLES_PER_RECORD),
        writesBlocks(values),
        values.millis(ConnectorKey.SAMPLES_LINGER_MS),
        wantsBytes(keys, ConnectorKey.KEY_TYPE, "key.converter"),
        wantsBytes(keys, ConnectorKey.HEADER_TYPE, "header.converter"),
        values.number(ConnectorKey.POLL_MAX_RECORDS),
        values.number(ConnectorKey.MAX_UNCONFIRMED_RECORDS),
        values.isSet(ConnectorKey.MAX_UNCONFIRMED_BYTES)
            ? values.number(ConnectorKey.MAX_UNCONFIRMED_BYTES)
            : Runtime.getRuntime().maxMemory() / HEAP_SHARES,
        values.optionalNumber(ConnectorKey.KAFKA_MAX_RECORD_BYTES),
        values.text(ConnectorKey.SAMPLES_KEY).equals("peer"),
        keys.toleratesErrors(),
        new ClientSettings(worker, config));
  }

  private static boolean writesBlocks(ConfigValues values) {
    return values.number(ConnectorKey.SAMPLES_PER_RECORD) > 1
        && values.text(ConnectorKey.SAMPLES_LAYOUT).equals("columns");
  }

  private static boolean wantsBytes(ConfigReader keys, ConnectorKey typeKey, String converterKey) {
    String type = keys.values().text(typeKey);
    return type.equals("auto")
        ? keys.workerKey(converterKey).orElse("").matches("(.*\\.)?ByteArray(Converter)?")
        : type.equals("bytes");
  }
}
