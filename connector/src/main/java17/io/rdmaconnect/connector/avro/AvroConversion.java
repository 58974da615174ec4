package io.rdmaconnect.connector.avro;

import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.jspecify.annotations.Nullable;

/**
 * The converter's work, which needs Java 25. It is no Converter, since a worker loads all those.
 */
interface AvroConversion {
  ConfigDef config();

  void configure(Map<String, ?> config, boolean isKey);

  byte[] write(String topic, @Nullable Schema schema, Object value);

  SchemaAndValue read(String topic, @Nullable Headers headers, byte[] bytes);

  void close();
}
