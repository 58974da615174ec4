package io.rdmaconnect.connector.avro;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Writes a Struct, or a map with no schema, as an Avro record, matching fields by name. */
final class RecordWriter implements AvroWriter.FieldWriter {
  private final Schema record;
  private final List<String> names;
  private final Set<String> known;
  private final AvroWriter.FieldWriter[] writers;
  private org.apache.kafka.connect.data.@Nullable Schema matched;
  private final @Nullable Field[] sources;
  private final @Nullable TimeField[] times;

  RecordWriter(Schema record) {
    this.record = record;
    names = record.getFields().stream().map(ConnectAvroProperties::connectName).toList();
    known = Set.copyOf(names);
    writers =
        record.getFields().stream()
            .map(field -> AvroWriter.writerFor(field.schema()))
            .toArray(AvroWriter.FieldWriter[]::new);
    sources = new Field[writers.length];
    times = new TimeField[writers.length];
    for (int i = 0; i < times.length; i++) {
      times[i] = TimeField.of(record.getFields().get(i));
    }
  }

  @Override
  public void write(@Nullable Object value, Encoder out) throws IOException {
    switch (value) {
      case Struct struct -> {
        match(struct.schema());
        for (int i = 0; i < writers.length; i++) {
          Field source = sources[i];
          Object given =
              source == null ? null : inUnit(i, valueOf(struct, source), source.schema());
          writeField(i, source != null, given, out);
        }
      }
      case Map<?, ?> map -> {
        map.keySet().forEach(name -> checkKnown(String.valueOf(name)));
        for (int i = 0; i < writers.length; i++) {
          writeField(i, map.containsKey(names.get(i)), inUnit(i, map.get(names.get(i)), null), out);
        }
      }
      case null, default -> throw AvroWriter.mismatch(record, value);
    }
  }

  private @Nullable Object inUnit(
      int index, @Nullable Object value, org.apache.kafka.connect.data.@Nullable Schema source) {
    TimeField time = times[index];
    return time == null ? value : time.convert(value, source);
  }

  // Struct.get would turn an optional field's null into its default.
  private static @Nullable Object valueOf(Struct struct, Field field) {
    return field.schema().isOptional() && field.schema().defaultValue() != null
        ? struct.getWithoutDefault(field.name())
        : struct.get(field);
  }

  private void match(org.apache.kafka.connect.data.Schema struct) {
    if (!struct.equals(matched)) {
      struct.fields().forEach(field -> checkKnown(field.name()));
      for (int i = 0; i < sources.length; i++) {
        sources[i] = struct.field(names.get(i));
      }
      matched = struct;
    }
  }

  private void checkKnown(String name) {
    if (!known.contains(name)) {
      throw new DataException(
          "The schema has no field '"
              + name
              + "', which would be lost. Register a version that has it, or drop it with a transform.");
    }
  }

  private void writeField(int index, boolean present, @Nullable Object value, Encoder out)
      throws IOException {
    try {
      if (!present && record.getFields().get(index).hasDefaultValue()) {
        out.writeFixed(encodedDefault(record.getFields().get(index)));
      } else {
        writers[index].write(value, out);
      }
    } catch (DataException fault) {
      throw new DataException("Field '" + names.get(index) + "': " + fault.getMessage());
    }
  }

  /** A field's default, in Avro's binary encoding. */
  static byte[] encodedDefault(Schema.Field field) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new GenericDatumWriter<>(field.schema())
        .write(
            GenericData.get().getDefaultValue(field),
            EncoderFactory.get().directBinaryEncoder(bytes, null));
    return bytes.toByteArray();
  }
}
