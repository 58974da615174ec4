package io.rdmaconnect.connector.avro;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads what Confluent's converter writes for a value with no schema: a record with an optional
 * field for each type, whose lists and maps hold more of the same record.
 */
final class SchemalessReader {
  private static final String RECORD_NAME = "io.confluent.connect.avro.Anything";
  private static final int MAX_DEPTH = 64;

  private SchemalessReader() {}

  static boolean reads(Schema schema) {
    return schema.getType() == Schema.Type.RECORD && schema.getFullName().equals(RECORD_NAME);
  }

  static @Nullable Object read(Schema type, AvroInput in) throws IOException {
    return setField(type, in, 0);
  }

  private static @Nullable Object read(Schema type, AvroInput in, int depth) throws IOException {
    return switch (type.getType()) {
      case NULL -> null;
      case BOOLEAN -> Boolean.valueOf(in.decoder.readBoolean());
      case INT -> Integer.valueOf(in.decoder.readInt());
      case LONG -> Long.valueOf(in.decoder.readLong());
      case FLOAT -> Float.valueOf(in.decoder.readFloat());
      case DOUBLE -> Double.valueOf(in.decoder.readDouble());
      case STRING -> in.readString();
      case BYTES -> in.readBytes(in.decoder.readLong());
      case UNION -> read(type.getTypes().get(in.readChoice(type.getTypes().size())), in, depth);
      case ARRAY -> items(type, in, depth);
      case RECORD, ENUM, FIXED, MAP -> throw notConfluents();
    };
  }

  private static @Nullable Object setField(Schema record, AvroInput in, int depth)
      throws IOException {
    if (!reads(record)) {
      throw notConfluents();
    }
    if (depth > MAX_DEPTH) {
      throw new IOException("they are nested more than " + MAX_DEPTH + " levels deep");
    }
    Object set = null;
    for (Schema.Field field : record.getFields()) {
      Object value = read(field.schema(), in, depth + 1);
      set = set == null ? value : set;
    }
    return set;
  }

  private static Object items(Schema array, AvroInput in, int depth) throws IOException {
    Schema item = array.getElementType();
    if (ConnectAvroProperties.isEntryArray(array)) {
      Schema key = item.getFields().get(0).schema();
      Schema value = item.getFields().get(1).schema();
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      in.readItems(() -> map.put(setField(key, in, depth), setField(value, in, depth)));
      return map;
    }
    List<@Nullable Object> list = new ArrayList<>();
    in.readItems(() -> list.add(setField(item, in, depth)));
    return list;
  }

  private static IOException notConfluents() {
    return new IOException("its schema is not the one that Confluent's converter gives that name");
  }
}
