package io.rdmaconnect.connector.avro;

import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.jspecify.annotations.Nullable;

/**
 * The part of the converter that needs Java 25. It does not extend Converter, because the worker's
 * plugin scan loads every class that does.
 */
interface AvroConversion {
  ConfigDef config();

  void configure(Map<String, ?> config, boolean isKey);

  byte[] write(String topic, @Nullable Schema schema, Object value);

  SchemaAndValue read(String topic, @Nullable Headers headers, byte[] bytes);

  void close();
}
