package io.rdmaconnect.connector.avro;

import io.rdmaconnect.connector.PluginVersion;
import io.rdmaconnect.connector.worker.Java25;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.storage.Converter;
import org.jspecify.annotations.Nullable;

/** Writes and reads Avro in Confluent's wire format, and takes Confluent's config keys. */
public final class RegistryAvroConverter implements Converter, Versioned {
  private static final String IMPLEMENTATION = "io.rdmaconnect.connector.avro.RegistryConversion";

  private @Nullable AvroConversion conversion;

  @Override
  public String version() {
    return PluginVersion.get();
  }

  @Override
  public ConfigDef config() {
    return Java25.load(IMPLEMENTATION, AvroConversion.class)
        .map(AvroConversion::config)
        .orElseGet(() -> Java25.refusingKey("schema.registry.url"));
  }

  @Override
  public void configure(Map<String, ?> config, boolean isKey) {
    close();
    AvroConversion configured = Java25.require(IMPLEMENTATION, AvroConversion.class);
    configured.configure(config, isKey);
    conversion = configured;
  }

  @Override
  public byte @Nullable [] fromConnectData(
      String topic, @Nullable Schema schema, @Nullable Object value) {
    return value == null ? null : configured().write(topic, schema, value);
  }

  @Override
  public SchemaAndValue toConnectData(String topic, byte @Nullable [] value) {
    return toConnectData(topic, null, value);
  }

  @Override
  public SchemaAndValue toConnectData(
      String topic, @Nullable Headers headers, byte @Nullable [] value) {
    return value == null ? SchemaAndValue.NULL : configured().read(topic, headers, value);
  }

  private AvroConversion configured() {
    return Objects.requireNonNull(conversion, "Call configure first.");
  }

  @Override
  public void close() {
    if (conversion != null) {
      conversion.close();
      conversion = null;
    }
  }
}
