package io.rdmaconnect.connector.avro;

import io.rdmaconnect.connector.records.PackedColumn;
import io.rdmaconnect.formats.SignalType;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Reads one array of a block into its Struct, with no object for a value. */
final class PackedColumnReader {
  private static final int NO_UNION = -1;

  private final SignalType type;

  /** The array's place in its union with null. */
  private final int branch;

  private int lastSize;

  private PackedColumnReader(SignalType type, int branch) {
    this.type = type;
    this.branch = branch;
  }

  /** Null if a packed column cannot hold a field of this type. */
  static @Nullable PackedColumnReader of(Schema field) {
    Schema array = ConnectAvroProperties.withoutNull(field);
    SignalType type = PackedColumns.typeOf(array);
    return type == null
        ? null
        : new PackedColumnReader(
            type, field.isUnion() ? field.getTypes().indexOf(array) : NO_UNION);
  }

  void read(AvroInput in, Struct block, Field field) throws IOException {
    if (branch != NO_UNION && in.readChoice(2) != branch) {
      return;
    }
    // Most blocks are as long as the last, and no value takes less than a byte.
    int expected = Math.min(lastSize, in.remaining());
    var column = new PackedColumn(type, field.schema().valueSchema(), expected);
    block.put(field, column);
    in.readItems(() -> readValue(in, column));
    lastSize = column.size();
  }

  private void readValue(AvroInput in, PackedColumn column) throws IOException {
    for (int left = PackedColumn.wordsPerValue(type); left > 0; left--) {
      column.packWord(
          switch (type) {
            case FLOAT, COMPLEX -> Double.doubleToRawLongBits(in.decoder.readDouble());
            case INTEGER -> in.decoder.readLong();
            case BOOLEAN -> in.decoder.readBoolean() ? 1 : 0;
          });
    }
  }
}
