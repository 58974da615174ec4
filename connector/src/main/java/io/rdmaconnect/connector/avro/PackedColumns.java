package io.rdmaconnect.connector.avro;

import io.rdmaconnect.connector.records.RecordNames;
import io.rdmaconnect.formats.SignalType;
import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Knows which Avro arrays hold just what a packed column does. */
final class PackedColumns {
  private static final List<String> COMPLEX_PARTS =
      List.of(RecordNames.REAL, RecordNames.IMAGINARY);

  private PackedColumns() {}

  /** The type of an array's values, or null if it is no such array. */
  static @Nullable SignalType typeOf(Schema array) {
    if (array.getType() != Schema.Type.ARRAY || ConnectAvroProperties.isEntryArray(array)) {
      return null;
    }
    Schema element = array.getElementType();
    return switch (element.getType()) {
      case DOUBLE -> SignalType.FLOAT;
      case LONG -> element.getLogicalType() == null ? SignalType.INTEGER : null;
      case BOOLEAN -> SignalType.BOOLEAN;
      case RECORD -> isComplex(element.getFields()) ? SignalType.COMPLEX : null;
      default -> null;
    };
  }

  private static boolean isComplex(List<Schema.Field> fields) {
    return fields.stream().map(ConnectAvroProperties::connectName).toList().equals(COMPLEX_PARTS)
        && fields.stream().allMatch(field -> field.schema().getType() == Schema.Type.DOUBLE);
  }
}
