package io.rdmaconnect.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.SimpleHeaderConverter;

/**
 * The records of one shape as a converter stores them in Kafka.
 *
 * @param sent the messages that a sink makes of them, as text
 */
record Topic(Shape shape, Encoding encoding, List<Stored> records, List<String> sent) {
  enum Encoding {
    JSON,
    JSON_WITH_SCHEMA,
    AVRO;

    Converter converter(Registry registry) {
      Converter converter =
          this == AVRO
              ? Plugins.create(Plugins.AVRO_CONVERTER, Converter.class)
              : new JsonConverter();
      converter.configure(
          Map.of("schemas.enable", this != JSON, "schema.registry.url", registry.url()), false);
      return converter;
    }

    /** JSON stays readable in the fixture. */
    String toText(byte[] value) {
      return this == AVRO ? Base64.getEncoder().encodeToString(value) : new String(value, UTF_8);
    }

    byte[] toBytes(String value) {
      return this == AVRO ? Base64.getDecoder().decode(value) : value.getBytes(UTF_8);
    }
  }

  /** One record, with the source offset that the worker stores beside it. */
  record Stored(
      String topic,
      String key,
      Map<String, String> headers,
      String value,
      Map<String, ?> partition,
      Map<String, Object> offset) {}

  static List<Stored> store(List<SourceRecord> records, Encoding encoding, Registry registry) {
    Converter converter = encoding.converter(registry);
    List<Stored> stored = new ArrayList<>();
    for (SourceRecord record : records) {
      Map<String, String> headers = new TreeMap<>();
      for (Header header : record.headers()) {
        byte[] text =
            new SimpleHeaderConverter()
                .fromConnectHeader(record.topic(), header.key(), header.schema(), header.value());
        headers.put(header.key(), new String(text, UTF_8));
      }
      byte[] value =
          converter.fromConnectData(record.topic(), record.valueSchema(), record.value());
      stored.add(
          new Stored(
              record.topic(),
              (String) record.key(),
              headers,
              value == null ? null : encoding.toText(value),
              record.sourcePartition(),
              new TreeMap<>(record.sourceOffset())));
    }
    return stored;
  }

  /** What the converter on this class path reads from the records. */
  List<SchemaAndValue> read(Registry registry) {
    Converter converter = encoding.converter(registry);
    return records.stream()
        .map(it -> it.value() == null ? null : encoding.toBytes(it.value()))
        .map(value -> converter.toConnectData("rig", value))
        .toList();
  }

  /** What the sink on this class path sends for the records. */
  List<String> send(Registry registry, Path socket) {
    List<SinkRecord> pending = new ArrayList<>();
    int messages = 0;
    for (SchemaAndValue each : read(registry)) {
      pending.add(
          new SinkRecord("rig", 0, null, null, each.schema(), each.value(), pending.size()));
      messages += each.value() instanceof List<?> samples ? samples.size() : 1;
    }
    try (var sink = new SinkWorker(shape.sinkConfig(socket), "rig")) {
      sink.put(pending);
      return Peer.receive(socket, messages, () -> sink.put(List.of())).stream()
          .map(value -> value == null ? "(tombstone)" : new String(value, UTF_8))
          .toList();
    }
  }
}
