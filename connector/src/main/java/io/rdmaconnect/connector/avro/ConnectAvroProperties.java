package io.rdmaconnect.connector.avro;

import io.rdmaconnect.formats.AvroNames;
import java.util.Objects;
import org.apache.avro.Schema;

/** The names and properties, shared with Confluent, that keep Connect's details in Avro schemas. */
final class ConnectAvroProperties {
  static final String NAME = "connect.name";
  static final String VERSION = "connect.version";
  static final String DOC = "connect.doc";
  static final String PARAMETERS = "connect.parameters";
  static final String TYPE = "connect.type";
  static final String PRECISION = "connect.decimal.precision";
  static final String NAMELESS_RECORD = "io.confluent.connect.avro.ConnectDefault";
  static final String MAP_ENTRY = "io.confluent.connect.avro.MapEntry";
  static final String UNION = "io.confluent.connect.avro.Union";

  private ConnectAvroProperties() {}

  /** The name that a field had in Connect. */
  static String connectName(Schema.Field field) {
    return Objects.requireNonNullElse(field.getProp(AvroNames.ORIGINAL_NAME), field.name());
  }

  /** Whether an array stands for a map whose keys are not plain strings. */
  static boolean isEntryArray(Schema array) {
    Schema item = array.getElementType();
    return item.getFullName().startsWith(MAP_ENTRY)
        && item.getType() == Schema.Type.RECORD
        && item.getFields().size() == 2;
  }
}
