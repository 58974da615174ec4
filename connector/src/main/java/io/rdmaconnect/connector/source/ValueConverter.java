package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.worker.PluginConverter;
import io.rdmaconnect.connector.worker.RecordHeldError;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** A copy of the task's {@code value.converter}, to learn beforehand what it makes of a value. */
final class ValueConverter implements AutoCloseable {
  enum Kind {
    /** Kafka's JsonConverter, which asks no registry and so can be tried at will. */
    JSON,
    STRING,
    BYTE_ARRAY,
    /** Avro or Protobuf. */
    BINARY,
    OTHER
  }

  private final PluginConverter.@Nullable Settings settings;
  private final Kind kind;
  private @Nullable PluginConverter opened;

  ValueConverter(Optional<PluginConverter.Settings> settings) {
    this.settings = settings.orElse(null);
    String name = settings.map(PluginConverter.Settings::className).orElse("");
    kind =
        switch (name.replaceFirst("^org\\.apache\\.kafka\\..*\\.", "").replace("Converter", "")) {
          case "Json" -> Kind.JSON;
          case "String" -> Kind.STRING;
          case "ByteArray" -> Kind.BYTE_ARRAY;
          default -> name.matches(".*(Avro|Protobuf).*") ? Kind.BINARY : Kind.OTHER;
        };
  }

  Kind kind() {
    return kind;
  }

  /**
   * How many bytes the value becomes. Empty if the converter fails on it.
   *
   * @throws RetriableException if the converter is not known, or cannot tell yet
   */
  Optional<Integer> convertedBytes(String topic, SchemaAndValue value) {
    if (settings == null) {
      throw new RetriableException("The worker's value.converter is not known.");
    }
    try {
      opened = opened == null ? settings.open() : opened;
      byte[] bytes = opened.write(topic, new RecordHeaders(), value.schema(), value.value());
      return Optional.of(bytes == null ? 0 : bytes.length);
    } catch (RetriableException e) {
      throw e;
    } catch (RuntimeException | RecordHeldError e) {
      return Optional.empty();
    }
  }

  /** Reads back a value that it wrote. Bytes come as text. */
  @Nullable Object read(String topic, byte[] bytes) {
    if (settings == null || kind == Kind.BYTE_ARRAY) {
      return new String(bytes, StandardCharsets.UTF_8);
    }
    opened = opened == null ? settings.open() : opened;
    return opened.read(topic, new RecordHeaders(), bytes).value();
  }

  @Override
  public void close() {
    if (opened != null) {
      opened.close();
    }
  }
}
