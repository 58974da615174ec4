package io.rdmaconnect.connector.sink;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.connector.records.RecordNames;
import io.rdmaconnect.connector.records.WrittenValues;
import io.rdmaconnect.connector.worker.PluginConverter;
import java.nio.ByteBuffer;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.header.Header;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Warns once of each way in which the worker's converters may have changed records. The sink never
 * sees the bytes in Kafka, so it cannot tell which records they did change.
 */
final class ConverterWarnings {
  private static final Logger LOG = LoggerFactory.getLogger(ConverterWarnings.class);
  private static final String REPLACE_NULL = "replace.null.with.default";

  /** What a UTF-8 decoder puts in place of bytes that are not text. */
  private static final int REPLACEMENT = 0xFFFD;

  private boolean watchesDefaults;
  private boolean watchesKeys = true;
  private boolean watchesHeaders = true;
  private @Nullable Schema checked;

  ConverterWarnings(boolean nullsBecomeDefaults) {
    watchesDefaults = nullsBecomeDefaults;
  }

  static boolean replacesNulls(PluginConverter.Settings converter) {
    return converter
            .className()
            .matches("(org\\.apache\\.kafka\\.connect\\.json\\.)?Json(Converter)?")
        && !"false".equalsIgnoreCase(String.valueOf(converter.options().get(REPLACE_NULL)).strip());
  }

  @SuppressWarnings("ReferenceEquality") // Converters reuse schemas, and equals walks every field.
  void checkValue(@Nullable Schema schema) {
    if (watchesDefaults && schema != null && schema != checked) {
      checked = schema;
      if (hidesNulls(schema)) {
        watchesDefaults = false;
        LOG.warn(
            "The records' schema has a default such as 0 or false. JsonConverter puts it in place of"
                + " a null, and the sink would send it to the peer. To refuse such records, set"
                + " value.converter.{}=false.",
            REPLACE_NULL);
      }
    }
  }

  private static boolean hidesNulls(Schema schema) {
    return switch (schema.type()) {
      case STRUCT -> schema.fields().stream().anyMatch(field -> hidesNulls(field.schema()));
      case ARRAY -> schema.valueSchema() != null && hidesNulls(schema.valueSchema());
      case STRING, MAP -> false;
      default -> schema.defaultValue() != null && WrittenValues.isShared(schema.defaultValue());
    };
  }

  void checkKey(@Nullable Object key) {
    if (watchesKeys && key instanceof String text && text.indexOf(REPLACEMENT) >= 0) {
      watchesKeys = false;
      LOG.warn(
          "A record's key is not UTF-8 text, so the peer gets other bytes than Kafka holds. Set"
              + " key.converter to ByteArrayConverter.");
    }
  }

  void checkHeader(Header header) {
    if (watchesHeaders
        && !header.key().startsWith(RecordNames.HEADER_PREFIX)
        && mayHaveChanged(header.value())) {
      watchesHeaders = false;
      LOG.warn(
          "The header {} was parsed or is not UTF-8 text, so the peer may get other bytes than Kafka"
              + " holds, such as 7 for 007. Set header.converter to ByteArrayConverter.",
          SafeText.quote(header.key()));
    }
  }

  private static boolean mayHaveChanged(@Nullable Object value) {
    return value instanceof String text
        ? text.indexOf(REPLACEMENT) >= 0
        : !(value == null || value instanceof byte[] || value instanceof ByteBuffer);
  }
}
