package io.rdmaconnect.cli.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.connector.avro.RegistryConversion;
import io.rdmaconnect.connector.avro.registry.RegistryException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Reads what a converter wrote: JSON with or without a schema, or Avro with a registry's id. */
final class ValueReader implements AutoCloseable {
  static final String REGISTRY_KEY = "schema.registry.url";

  private static final JsonMapper JSON =
      JsonMapper.builder().enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER).build();
  private static final ObjectReader ANY = JSON.readerFor(Object.class);
  private static final byte[] ENVELOPE = "{\"schema\":".getBytes(UTF_8);

  private final Map<String, String> settings;
  private @Nullable RegistryConversion avro;

  /**
   * The last envelope up to its payload. Nearly all that follow have the same, which is not parsed
   * again.
   */
  private byte[] envelope = {};

  private JsonNode envelopeSchema = MissingNode.getInstance();

  /** A Struct, map, list or plain value. The schema is a missing node unless JSON came with one. */
  record Value(@Nullable Object data, JsonNode jsonSchema) {}

  ValueReader(Map<String, String> settings) {
    this.settings = settings;
  }

  /** Throws a {@link DataException} if the record's value is neither. */
  Value read(ConsumerRecord<byte[], byte[]> record) {
    byte[] bytes = record.value();
    if ((bytes.length > 0 && bytes[0] <= 1 && bytes[0] >= 0)
        || record.headers().lastHeader("__value_schema_id") != null) {
      return new Value(
          readAvro(record.topic(), record.headers(), bytes), MissingNode.getInstance());
    }
    return readJson(bytes);
  }

  /** A key or a header as the text that was given to its converter. */
  String text(String topic, byte @Nullable [] bytes) {
    if (bytes == null || bytes.length == 0) {
      return "";
    }
    try {
      if (bytes[0] == '"' || startsWith(bytes, ENVELOPE)) {
        return String.valueOf(readJson(bytes).data());
      }
      if (bytes[0] == 0 && settings.containsKey(REGISTRY_KEY)) {
        return String.valueOf(readAvro(topic, null, bytes));
      }
      return new String(bytes, UTF_8);
    } catch (DataException plainTextAfterAll) {
      return new String(bytes, UTF_8);
    }
  }

  private Value readJson(byte[] bytes) {
    try {
      boolean isWrapped =
          startsWith(bytes, ENVELOPE)
              && ((envelope.length > 0 && startsWith(bytes, envelope)) || readEnvelope(bytes));
      int start = isWrapped ? envelope.length : 0;
      // A payload is followed by the envelope's closing brace.
      int end = isWrapped ? bytes.length - 1 : bytes.length;
      return new Value(
          ANY.readValue(bytes, start, end - start),
          isWrapped ? envelopeSchema : MissingNode.getInstance());
    } catch (IOException e) {
      throw new DataException(
          "It is neither JSON nor Avro of a registry. These commands read what JsonConverter and the Avro converters write.",
          e);
    }
  }

  private boolean readEnvelope(byte[] bytes) throws IOException {
    try (JsonParser json = JSON.createParser(bytes)) {
      json.nextToken();
      json.nextValue();
      JsonNode schema = JSON.readTree(json);
      if (json.nextValue() == null || !"payload".equals(json.currentName())) {
        return false;
      }
      envelope = Arrays.copyOf(bytes, (int) json.currentTokenLocation().getByteOffset());
      envelopeSchema = schema;
      return true;
    }
  }

  private static boolean startsWith(byte[] bytes, byte[] start) {
    return bytes.length > start.length
        && Arrays.equals(bytes, 0, start.length, start, 0, start.length);
  }

  private @Nullable Object readAvro(String topic, @Nullable Headers headers, byte[] bytes) {
    if (!settings.containsKey(REGISTRY_KEY)) {
      throw Failure.of(
          "The records of "
              + topic
              + " are binary, as Avro is. Name their schema registry with --registry URL.");
    }
    try {
      if (avro == null) {
        avro = new RegistryConversion(false);
        avro.configure(settings, false);
      }
      return avro.read(topic, headers, bytes).value();
    } catch (RegistryException | ConfigException e) {
      throw Failure.of(
          e.getMessage() + "\nCheck --registry. Its credentials go in --command-config.", e);
    }
  }

  @Override
  public void close() {
    if (avro != null) {
      avro.close();
    }
  }
}
