package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.records.RecordNames;
import java.util.Base64;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Puts a rejected message's bytes in a shape that {@code value.converter} takes for one error
 * topic. A record that the converter failed on would fail the task, and again after each restart.
 */
final class ErrorValues {
  private static final Schema STRUCT_SCHEMA =
      SchemaBuilder.struct()
          .name("io.rdmaconnect.Rejected")
          .field("value", Schema.BYTES_SCHEMA)
          .build();

  private enum Shape {
    BYTES,
    BASE64,
    STRUCT,
    /** Every converter takes a null value. */
    HEADER
  }

  private final String topic;
  private final ValueConverter converter;
  private @Nullable Shape known;

  ErrorValues(String topic, ValueConverter converter) {
    this.topic = topic;
    this.converter = converter;
  }

  /** The record's value. The bytes may go in its headers instead. */
  SchemaAndValue valueOf(byte[] message, Headers headers) {
    Shape shape = shape();
    if (shape == Shape.HEADER) {
      headers.addBytes(RecordNames.VALUE_HEADER, message);
    }
    return valueOf(message, shape);
  }

  private static SchemaAndValue valueOf(byte[] message, Shape shape) {
    return switch (shape) {
      case BYTES -> new SchemaAndValue(Schema.OPTIONAL_BYTES_SCHEMA, message);
      case BASE64 ->
          new SchemaAndValue(Schema.STRING_SCHEMA, Base64.getEncoder().encodeToString(message));
      case STRUCT ->
          new SchemaAndValue(STRUCT_SCHEMA, new Struct(STRUCT_SCHEMA).put("value", message));
      case HEADER -> SchemaAndValue.NULL;
    };
  }

  private Shape shape() {
    try {
      known = known != null ? known : choose();
      return known;
    } catch (RetriableException cannotTell) {
      return Shape.BYTES;
    }
  }

  private Shape choose() {
    return switch (converter.kind()) {
      case JSON, BYTE_ARRAY -> Shape.BYTES;
      case STRING -> Shape.BASE64;
      case BINARY, OTHER ->
          takes(Shape.BYTES) ? Shape.BYTES : takes(Shape.STRUCT) ? Shape.STRUCT : Shape.HEADER;
    };
  }

  private boolean takes(Shape shape) {
    return converter.convertedBytes(topic, valueOf(new byte[1], shape)).isPresent();
  }
}
