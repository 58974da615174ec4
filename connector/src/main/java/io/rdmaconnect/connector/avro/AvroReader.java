package io.rdmaconnect.connector.avro;

import io.rdmaconnect.formats.AvroNames;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Makes the Connect schema for an Avro schema, and reads values of it. */
final class AvroReader {
  private interface Step {
    @Nullable Object read(AvroInput in) throws IOException;
  }

  private record Node(org.apache.kafka.connect.data.Schema schema, Step step) {}

  /** Where a type stands, which adds to what the type itself says. */
  private record Place(boolean optional, Schema.@Nullable Field field, @Nullable Object fallback) {
    static final Place PLAIN = new Place(false, null, null);

    Place asOptional() {
      return new Place(true, field, fallback);
    }
  }

  private final String name;
  private final Node root;

  AvroReader(Schema schema) {
    name = schema.getFullName();
    // Confluent's serializers write top-level bytes with no length before them.
    root =
        schema.getType() == Schema.Type.BYTES
            ? bytes(schema, Place.PLAIN, in -> in.readBytes(in.remaining()))
            : node(schema, Place.PLAIN);
  }

  SchemaAndValue read(byte[] bytes, int from) {
    AvroInput in = new AvroInput(bytes, from);
    try {
      Object value = root.step().read(in);
      if (in.remaining() > 0) {
        throw new IOException(in.remaining() + " bytes are left over");
      }
      return new SchemaAndValue(root.schema(), value);
    } catch (IOException | AvroRuntimeException | NumberFormatException fault) {
      String cause = fault instanceof EOFException ? "they end too soon" : fault.getMessage();
      throw new DataException(
          "The bytes are not an Avro "
              + name
              + ": "
              + cause
              + ". Check that the writer used this registry.");
    }
  }

  private static Node node(Schema type, Place place) {
    return switch (type.getType()) {
      case NULL -> finish(SchemaBuilder.string(), type, place.asOptional(), in -> null);
      case BOOLEAN -> finish(SchemaBuilder.bool(), type, place, in -> in.decoder.readBoolean());
      case INT -> integer(type, place);
      case LONG ->
          type.getLogicalType() instanceof LogicalTypes.TimestampMillis
              ? finish(
                  Timestamp.builder(),
                  type,
                  place,
                  in -> Timestamp.toLogical(Timestamp.SCHEMA, in.decoder.readLong()))
              : finish(SchemaBuilder.int64(), type, place, in -> in.decoder.readLong());
      case FLOAT -> finish(SchemaBuilder.float32(), type, place, in -> in.decoder.readFloat());
      case DOUBLE -> finish(SchemaBuilder.float64(), type, place, in -> in.decoder.readDouble());
      case STRING -> finish(SchemaBuilder.string(), type, place, AvroInput::readString);
      case ENUM ->
          finish(
              SchemaBuilder.string(),
              type,
              place,
              in -> type.getEnumSymbols().get(in.readChoice(type.getEnumSymbols().size())));
      case BYTES -> bytes(type, place, in -> in.readBytes(in.decoder.readLong()));
      case FIXED -> bytes(type, place, in -> in.readBytes(type.getFixedSize()));
      case ARRAY ->
          Marks.isEntryArray(type)
              ? map(
                  type,
                  type.getElementType().getFields().get(0).schema(),
                  type.getElementType().getFields().get(1).schema(),
                  place)
              : array(type, place);
      case MAP -> map(type, Schema.create(Schema.Type.STRING), type.getValueType(), place);
      case RECORD -> record(type, place);
      case UNION -> union(type, place);
    };
  }

  private static Node integer(Schema type, Place place) {
    if (type.getLogicalType() instanceof LogicalTypes.Date) {
      return finish(
          org.apache.kafka.connect.data.Date.builder(),
          type,
          place,
          in ->
              org.apache.kafka.connect.data.Date.toLogical(
                  org.apache.kafka.connect.data.Date.SCHEMA, in.decoder.readInt()));
    } else if (type.getLogicalType() instanceof LogicalTypes.TimeMillis) {
      return finish(
          Time.builder(), type, place, in -> Time.toLogical(Time.SCHEMA, in.decoder.readInt()));
    }
    return switch (String.valueOf(type.getProp(Marks.TYPE))) {
      case "int8" ->
          finish(SchemaBuilder.int8(), type, place, in -> (byte) narrow(in, Byte.MAX_VALUE));
      case "int16" ->
          finish(SchemaBuilder.int16(), type, place, in -> (short) narrow(in, Short.MAX_VALUE));
      default -> finish(SchemaBuilder.int32(), type, place, in -> in.decoder.readInt());
    };
  }

  private static int narrow(AvroInput in, int max) throws IOException {
    int value = in.decoder.readInt();
    if (value > max || value < -max - 1) {
      throw new IOException(value + " is too large for its connect.type");
    }
    return value;
  }

  private static Node bytes(Schema type, Place place, Step raw) {
    String scale =
        type.getLogicalType() instanceof LogicalTypes.Decimal decimal
            ? Integer.toString(decimal.getScale())
            : Decimal.LOGICAL_NAME.equals(type.getProp(Marks.NAME))
                ? parameters(type).get(Decimal.SCALE_FIELD)
                : null;
    if (scale == null) {
      return finish(SchemaBuilder.bytes(), type, place, raw);
    }
    org.apache.kafka.connect.data.Schema decimal = Decimal.schema(Integer.parseInt(scale));
    return finish(
        Decimal.builder(Integer.parseInt(scale)),
        type,
        place,
        in -> Decimal.toLogical(decimal, (byte[]) raw.read(in)));
  }

  private static Node array(Schema type, Place place) {
    Node item = node(type.getElementType(), Place.PLAIN);
    return finish(
        SchemaBuilder.array(item.schema()),
        type,
        place,
        in -> {
          List<@Nullable Object> list = new ArrayList<>();
          in.readItems(() -> list.add(item.step().read(in)));
          return list;
        });
  }

  private static Node map(Schema type, Schema keyType, Schema valueType, Place place) {
    Node key = node(keyType, Place.PLAIN);
    Node value = node(valueType, Place.PLAIN);
    return finish(
        SchemaBuilder.map(key.schema(), value.schema()),
        type,
        place,
        in -> {
          Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
          in.readItems(() -> map.put(key.step().read(in), value.step().read(in)));
          return map;
        });
  }

  private static Node record(Schema type, Place place) {
    SchemaBuilder builder = SchemaBuilder.struct();
    List<Step> steps = new ArrayList<>();
    for (Schema.Field field : type.getFields()) {
      Node node = node(field.schema(), new Place(false, field, defaultOf(field)));
      builder.field(Marks.connectName(field), node.schema());
      steps.add(node.step());
    }
    org.apache.kafka.connect.data.Schema schema = build(builder, type, place);
    List<Field> fields = schema.fields();
    return new Node(
        schema,
        in -> {
          Struct struct = new Struct(schema);
          for (int i = 0; i < steps.size(); i++) {
            struct.put(fields.get(i), steps.get(i).read(in));
          }
          return struct;
        });
  }

  /** A field's default, where it is a plain value. Reading never needs one, so others are left. */
  private static @Nullable Object defaultOf(Schema.Field field) {
    Schema type =
        field.schema().isUnion()
                && field.schema().getTypes().size() == 2
                && field.schema().isNullable()
            ? field.schema().getTypes().getFirst()
            : field.schema();
    if (!field.hasDefaultValue()
        || Set.of(
                Schema.Type.NULL,
                Schema.Type.RECORD,
                Schema.Type.UNION,
                Schema.Type.ARRAY,
                Schema.Type.MAP)
            .contains(type.getType())) {
      return null;
    }
    try {
      return node(field.schema(), Place.PLAIN)
          .step()
          .read(new AvroInput(RecordStep.encodedDefault(field), 0));
    } catch (IOException | AvroRuntimeException | NumberFormatException invalidDefault) {
      // Registries accept schemas whose defaults do not fit their types.
      return null;
    }
  }

  private static Node union(Schema union, Place given) {
    Place place = union.isNullable() ? given.asOptional() : given;
    List<Schema> types = union.getTypes();
    List<Schema> present =
        types.stream().filter(type -> type.getType() != Schema.Type.NULL).toList();
    if (present.size() == 1) {
      Node only = node(present.getFirst(), place);
      int branch = types.indexOf(present.getFirst());
      return new Node(
          only.schema(), in -> in.readChoice(types.size()) == branch ? only.step().read(in) : null);
    }
    SchemaBuilder builder = SchemaBuilder.struct().name(Marks.UNION);
    List<Node> branches = types.stream().map(type -> node(type, Place.PLAIN.asOptional())).toList();
    present.forEach(
        type -> builder.field(type.getFullName(), branches.get(types.indexOf(type)).schema()));
    org.apache.kafka.connect.data.Schema schema = build(builder, union, place);
    return new Node(
        schema,
        in -> {
          int branch = in.readChoice(types.size());
          Object value = branches.get(branch).step().read(in);
          return value == null
              ? null
              : new Struct(schema).put(types.get(branch).getFullName(), value);
        });
  }

  private static Node finish(SchemaBuilder builder, Schema type, Place place, Step step) {
    return new Node(build(builder, type, place), step);
  }

  private static org.apache.kafka.connect.data.Schema build(
      SchemaBuilder builder, Schema type, Place place) {
    String name = type.getProp(Marks.NAME);
    if (name == null
        && type.getType() == Schema.Type.RECORD
        && !type.getFullName().startsWith(Marks.NAMELESS_RECORD)) {
      name = type.getFullName();
    }
    if (builder.name() == null && name != null) {
      builder.name(name);
    }
    if (builder.version() == null && type.getObjectProp(Marks.VERSION) instanceof Integer version) {
      builder.version(version);
    }
    Schema.Field field = place.field();
    Stream.of(field == null ? null : field.doc(), type.getDoc(), type.getProp(Marks.DOC))
        .filter(Objects::nonNull)
        .findFirst()
        .ifPresent(builder::doc);
    builder.parameters(parameters(type));
    if (field != null) {
      builder.parameters(parameters(field));
    }
    if (place.optional()) {
      builder.optional();
    }
    return (place.fallback() == null ? builder : builder.defaultValue(place.fallback())).build();
  }

  private static Map<String, String> parameters(JsonProperties source) {
    Map<String, String> parameters = new LinkedHashMap<>();
    if (source.getObjectProp(Marks.PARAMETERS) instanceof Map<?, ?> given) {
      given.forEach((key, value) -> parameters.put(String.valueOf(key), String.valueOf(value)));
    }
    if (source.getProp(AvroNames.UNIT) != null) {
      parameters.put(AvroNames.UNIT, source.getProp(AvroNames.UNIT));
    }
    return parameters;
  }
}
