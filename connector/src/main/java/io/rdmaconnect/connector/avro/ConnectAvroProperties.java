package io.rdmaconnect.connector.avro;

import io.rdmaconnect.formats.AvroNames;
import java.util.List;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** The names and properties, shared with Confluent, that keep Connect's details in Avro schemas. */
final class ConnectAvroProperties {
  static final String NAME = "connect.name";
  static final String VERSION = "connect.version";
  static final String DOC = "connect.doc";
  static final String PARAMETERS = "connect.parameters";
  static final String TYPE = "connect.type";
  static final String PRECISION = "connect.decimal.precision";
  static final int USUAL_PRECISION = 64;
  static final String DEFAULT = "connect.default";
  static final String INTERNAL_TYPE = "connect.internal.type";
  static final String INTERNAL_MAP_ENTRY = "MapEntry";
  static final String ENUM = "io.confluent.connect.avro.Enum";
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
    return item.getType() == Schema.Type.RECORD
        && item.getFields().size() == 2
        && (item.getFullName().startsWith(MAP_ENTRY)
            || INTERNAL_MAP_ENTRY.equals(item.getProp(INTERNAL_TYPE)));
  }

  /** The type of an optional value. Any other schema stays as it is. */
  static Schema withoutNull(Schema schema) {
    if (!schema.isUnion() || schema.getTypes().size() != 2 || !schema.isNullable()) {
      return schema;
    }
    List<Schema> types = schema.getTypes();
    return types.getFirst().getType() == Schema.Type.NULL ? types.getLast() : types.getFirst();
  }

  /** Whether a Struct stands for a union, with a field for each branch. */
  static boolean isUnion(org.apache.kafka.connect.data.Schema connect) {
    return UNION.equals(connect.name())
        && connect.type() == org.apache.kafka.connect.data.Schema.Type.STRUCT;
  }

  static @Nullable Field setBranch(Struct union) {
    return union.schema().fields().stream()
        .filter(field -> union.getWithoutDefault(field.name()) != null)
        .findFirst()
        .orElse(null);
  }
}
