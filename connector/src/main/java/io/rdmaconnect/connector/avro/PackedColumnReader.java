package io.rdmaconnect.connector.avro;

import io.rdmaconnect.connector.records.PackedColumn;
import io.rdmaconnect.formats.SignalType;
import java.io.EOFException;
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
    var column = new PackedColumn(type, field.schema().valueSchema(), 0);
    block.put(field, column);
    in.readBlocks(count -> readValues(in, column, count));
  }

  private void readValues(AvroInput in, PackedColumn column, int count) throws IOException {
    // No value takes less than a byte.
    if (count > in.remaining()) {
      throw new EOFException();
    }
    if (type == SignalType.INTEGER || type == SignalType.BOOLEAN) {
      column.reserve(count);
    }
    switch (type) {
      case FLOAT, COMPLEX ->
          column.packWords(in.readDoubles((long) count * PackedColumn.wordsPerValue(type)));
      case INTEGER -> {
        for (int i = 0; i < count; i++) {
          column.packWord(in.decoder.readLong());
        }
      }
      case BOOLEAN -> {
        for (int i = 0; i < count; i++) {
          column.packWord(in.decoder.readBoolean() ? 1 : 0);
        }
      }
    }
  }
}
