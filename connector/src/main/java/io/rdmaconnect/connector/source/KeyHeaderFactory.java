package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.records.RecordNames;
import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.OutboundRecord;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/** Makes keys and headers of the type that their converters take: text, or bytes. */
final class KeyHeaderFactory {
  private final boolean keysAsBytes;
  private final boolean headersAsBytes;
  private final CharsetDecoder strictUtf8 = StandardCharsets.UTF_8.newDecoder();

  KeyHeaderFactory(SourceConfig config) {
    keysAsBytes = config.keysAsBytes();
    headersAsBytes = config.headersAsBytes();
  }

  SchemaAndValue key(String stream) {
    return keysAsBytes ? bytes(utf8(stream)) : new SchemaAndValue(Schema.STRING_SCHEMA, stream);
  }

  /** Throws a {@link DataException} if the key has to be text and is not. */
  SchemaAndValue key(byte[] key) {
    if (keysAsBytes) {
      return bytes(key);
    }
    String text = textOf(key);
    if (text == null) {
      throw new DataException(
          "The key is not UTF-8 text. Set key.converter to ByteArrayConverter, or key.type=bytes.");
    }
    return new SchemaAndValue(Schema.STRING_SCHEMA, text);
  }

  /** Adds a header whose value is a string, a long or a boolean. */
  void add(Headers headers, String name, Object value) {
    switch (headersAsBytes ? utf8(value.toString()) : value) {
      case byte[] bytes -> headers.add(name, bytes, Schema.BYTES_SCHEMA);
      case Long number -> headers.add(name, number, Schema.INT64_SCHEMA);
      case Boolean flag -> headers.add(name, flag, Schema.BOOLEAN_SCHEMA);
      default -> headers.add(name, value, Schema.STRING_SCHEMA);
    }
  }

  /** Adds a ring record's time and headers, except those with the connector's own prefix. */
  void addPeerHeaders(ConnectHeaders headers, InboundRecord record) {
    if (record.timestampNanos() != OutboundRecord.NO_TIMESTAMP) {
      add(headers, RecordNames.ORIGIN_HEADER, record.timestampNanos());
    }
    for (Header header : record.headers()) {
      if (!header.name().startsWith(RecordNames.HEADER_PREFIX)) {
        headers.add(header.name(), valueOf(header.value()));
      }
    }
  }

  private SchemaAndValue valueOf(byte @Nullable [] header) {
    if (header == null) {
      return SchemaAndValue.NULL;
    }
    String text = headersAsBytes ? null : textOf(header);
    return text == null ? bytes(header) : new SchemaAndValue(Schema.STRING_SCHEMA, text);
  }

  private @Nullable String textOf(byte[] bytes) {
    try {
      return strictUtf8.decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return null;
    }
  }

  private static SchemaAndValue bytes(byte[] value) {
    return new SchemaAndValue(Schema.BYTES_SCHEMA, value);
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
