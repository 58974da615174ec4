package io.rdmaconnect.connector.source;

import io.rdmaconnect.common.config.ConfigValues;
import io.rdmaconnect.common.config.ConnectorKey;
import io.rdmaconnect.connector.config.ConfigReader;
import io.rdmaconnect.connector.config.TaskId;
import io.rdmaconnect.connector.worker.PluginConverter;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import java.time.Duration;
import java.util.Map;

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
    PluginConverter.Settings converter,
    String topic,
    String errorTopic,
    int samplesPerRecord,
    Duration linger,
    boolean keysAsBytes,
    boolean headersAsBytes,
    int maxPollRecords,
    int maxUnconfirmedRecords,
    long producerLimitBytes) {

  private static final long DEFAULT_PRODUCER_LIMIT_BYTES = 1 << 20;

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
    return keys;
  }

  static SourceConfig parse(Map<String, String> config) {
    ConfigReader keys = read(config).throwAnyFaults();
    ConfigValues values = keys.values();
    return new SourceConfig(
        keys.taskId(),
        keys.link(),
        keys.format(),
        keys.converter(),
        values.text(ConnectorKey.TOPIC),
        values.text(ConnectorKey.ERROR_TOPIC),
        values.number(ConnectorKey.SAMPLES_PER_RECORD),
        values.millis(ConnectorKey.SAMPLES_LINGER_MS),
        wantsBytes(keys, ConnectorKey.KEY_TYPE, "key.converter"),
        wantsBytes(keys, ConnectorKey.HEADER_TYPE, "header.converter"),
        values.number(ConnectorKey.POLL_MAX_RECORDS),
        values.number(ConnectorKey.MAX_UNCONFIRMED_RECORDS),
        keys.workerKey("producer.override.max.request.size")
            .filter(size -> size.matches("[0-9]{1,10}"))
            .map(Long::parseLong)
            .orElse(DEFAULT_PRODUCER_LIMIT_BYTES));
  }

  private static boolean wantsBytes(ConfigReader keys, ConnectorKey typeKey, String converterKey) {
    String type = keys.values().text(typeKey);
    return type.equals("auto")
        ? keys.workerKey(converterKey).orElse("").matches("(.*\\.)?ByteArray(Converter)?")
        : type.equals("bytes");
  }
}
