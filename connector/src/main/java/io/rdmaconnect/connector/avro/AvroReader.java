package io.rdmaconnect.connector.avro;

import io.rdmaconnect.common.AvroTimestamps;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.connector.records.RecordNames;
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
  private interface ValueReader {
    @Nullable Object read(AvroInput in) throws IOException;
  }

  private interface FieldReader {
    void read(AvroInput in, Struct into, Field field) throws IOException;
  }

  private record Node(org.apache.kafka.connect.data.Schema schema, ValueReader reader) {}

  /** What the field or union around a type adds to it. */
  private record Usage(
      boolean optional, Schema.@Nullable Field field, @Nullable Object defaultValue) {
    static final Usage PLAIN = new Usage(false, null, null);

    Usage asOptional() {
      return new Usage(true, field, defaultValue);
    }
  }

  private final String name;
  private final boolean asConfluent;
  private final org.apache.kafka.connect.data.@Nullable Schema connect;
  private final ValueReader reader;

  AvroReader(Schema schema, SchemaMapping mapping) {
    name = SafeText.quote(schema.getFullName());
    asConfluent = mapping == SchemaMapping.CONFLUENT;
    if (SchemalessReader.reads(schema)) {
      connect = null;
      reader = in -> SchemalessReader.read(schema, in);
    } else {
      AvroSchemas.checkFinite(schema);
      // Confluent's serializers write top-level bytes with no length before them.
      Node root =
          schema.getType() == Schema.Type.BYTES
              ? bytes(schema, Usage.PLAIN, in -> in.readBytes(in.remaining()))
              : node(schema, Usage.PLAIN);
      connect = root.schema();
      reader = root.reader();
    }
  }

  SchemaAndValue read(byte[] bytes, int from) {
    AvroInput in = new AvroInput(bytes, from);
    try {
      Object value = reader.read(in);
      if (in.remaining() > 0) {
        throw new IOException(in.remaining() + " bytes are left over");
      }
      return new SchemaAndValue(connect, value);
    } catch (IOException | AvroRuntimeException | NumberFormatException fault) {
      String cause = fault instanceof EOFException ? "they end too soon" : fault.getMessage();
      throw new DataException(
          "The bytes are not an Avro %s: %s. Check that the writer used this registry."
              .formatted(name, cause));
    }
  }

  private Node node(Schema type, Usage usage) {
    return switch (type.getType()) {
      case NULL -> finish(SchemaBuilder.string(), type, usage.asOptional(), in -> null);
      case BOOLEAN -> finish(SchemaBuilder.bool(), type, usage, in -> in.decoder.readBoolean());
      case INT -> integer(type, usage);
      case LONG ->
          type.getLogicalType() instanceof LogicalTypes.TimestampMillis
              ? finish(
                  Timestamp.builder(),
                  type,
                  usage,
                  in -> Timestamp.toLogical(Timestamp.SCHEMA, in.decoder.readLong()))
              : finish(int64(type), type, usage, in -> in.decoder.readLong());
      case FLOAT -> finish(SchemaBuilder.float32(), type, usage, in -> in.decoder.readFloat());
      case DOUBLE -> finish(SchemaBuilder.float64(), type, usage, in -> in.decoder.readDouble());
      case STRING -> finish(SchemaBuilder.string(), type, usage, AvroInput::readString);
      case ENUM ->
          finish(
              enumeration(type),
              type,
              usage,
              in -> type.getEnumSymbols().get(in.readChoice(type.getEnumSymbols().size())));
      case BYTES -> bytes(type, usage, in -> in.readBytes(in.decoder.readLong()));
      case FIXED -> bytes(type, usage, in -> in.readBytes(type.getFixedSize()));
      case ARRAY ->
          ConnectAvroProperties.isEntryArray(type)
              ? map(
                  type,
                  type.getElementType().getFields().get(0).schema(),
                  type.getElementType().getFields().get(1).schema(),
                  usage)
              : array(type, usage);
      case MAP -> map(type, Schema.create(Schema.Type.STRING), type.getValueType(), usage);
      case RECORD -> record(type, usage);
      case UNION -> union(type, usage);
    };
  }

  /**
   * Connect's Timestamp has only milliseconds, so a finer one stays a number that names its unit.
   */
  private static SchemaBuilder int64(Schema type) {
    String logical = type.getProp(AvroTimestamps.LOGICAL_TYPE);
    return AvroTimestamps.unitOf(logical) == null
        ? SchemaBuilder.int64()
        : SchemaBuilder.int64().parameter(AvroTimestamps.LOGICAL_TYPE, logical);
  }

  private SchemaBuilder enumeration(Schema type) {
    SchemaBuilder builder = SchemaBuilder.string();
    if (asConfluent) {
      builder.name(type.getFullName()).parameter(ConnectAvroProperties.ENUM, type.getFullName());
      type.getEnumSymbols()
          .forEach(symbol -> builder.parameter(ConnectAvroProperties.ENUM + "." + symbol, symbol));
    }
    return builder;
  }

  private static Node integer(Schema type, Usage usage) {
    if (type.getLogicalType() instanceof LogicalTypes.Date) {
      return finish(
          org.apache.kafka.connect.data.Date.builder(),
          type,
          usage,
          in ->
              org.apache.kafka.connect.data.Date.toLogical(
                  org.apache.kafka.connect.data.Date.SCHEMA, in.decoder.readInt()));
    } else if (type.getLogicalType() instanceof LogicalTypes.TimeMillis) {
      return finish(
          Time.builder(), type, usage, in -> Time.toLogical(Time.SCHEMA, in.decoder.readInt()));
    }
    return switch (String.valueOf(type.getProp(ConnectAvroProperties.TYPE))) {
      case "int8" ->
          finish(SchemaBuilder.int8(), type, usage, in -> (byte) narrow(in, Byte.MAX_VALUE));
      case "int16" ->
          finish(SchemaBuilder.int16(), type, usage, in -> (short) narrow(in, Short.MAX_VALUE));
      default -> finish(SchemaBuilder.int32(), type, usage, in -> in.decoder.readInt());
    };
  }

  private static int narrow(AvroInput in, int max) throws IOException {
    int value = in.decoder.readInt();
    if (value > max || value < -max - 1) {
      throw new IOException(value + " is too large for its connect.type");
    }
    return value;
  }

  private Node bytes(Schema type, Usage usage, ValueReader raw) {
    String scale =
        type.getLogicalType() instanceof LogicalTypes.Decimal decimal
            ? Integer.toString(decimal.getScale())
            : Decimal.LOGICAL_NAME.equals(type.getProp(ConnectAvroProperties.NAME))
                ? parameters(type).get(Decimal.SCALE_FIELD)
                : null;
    if (scale == null) {
      return finish(SchemaBuilder.bytes(), type, usage, raw);
    }
    org.apache.kafka.connect.data.Schema decimal = Decimal.schema(Integer.parseInt(scale));
    SchemaBuilder builder = Decimal.builder(Integer.parseInt(scale));
    if (asConfluent
        && type.getLogicalType() instanceof LogicalTypes.Decimal logical
        && logical.getPrecision() != ConnectAvroProperties.USUAL_PRECISION) {
      builder.parameter(ConnectAvroProperties.PRECISION, Integer.toString(logical.getPrecision()));
    }
    return finish(builder, type, usage, in -> Decimal.toLogical(decimal, (byte[]) raw.read(in)));
  }

  private Node array(Schema type, Usage usage) {
    Node item = node(type.getElementType(), Usage.PLAIN);
    return finish(
        SchemaBuilder.array(item.schema()),
        type,
        usage,
        in -> {
          List<@Nullable Object> list = new ArrayList<>();
          in.readItems(() -> list.add(item.reader().read(in)));
          return list;
        });
  }

  private Node map(Schema type, Schema keyType, Schema valueType, Usage usage) {
    Node key = node(keyType, Usage.PLAIN);
    Node value = node(valueType, Usage.PLAIN);
    return finish(
        SchemaBuilder.map(key.schema(), value.schema()),
        type,
        usage,
        in -> {
          Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
          in.readItems(() -> map.put(key.reader().read(in), value.reader().read(in)));
          return map;
        });
  }

  private Node record(Schema type, Usage usage) {
    SchemaBuilder builder = SchemaBuilder.struct();
    List<FieldReader> readers = new ArrayList<>();
    for (Schema.Field field : type.getFields()) {
      Node node = node(field.schema(), new Usage(false, field, defaultOf(field)));
      builder.field(ConnectAvroProperties.connectName(field), node.schema());
      readers.add(fieldReader(type, field, node.reader()));
    }
    org.apache.kafka.connect.data.Schema schema = build(builder, type, usage);
    List<Field> fields = schema.fields();
    return new Node(
        schema,
        in -> {
          Struct struct = new Struct(schema);
          for (int i = 0; i < readers.size(); i++) {
            readers.get(i).read(in, struct, fields.get(i));
          }
          return struct;
        });
  }

  private static FieldReader fieldReader(Schema record, Schema.Field field, ValueReader general) {
    PackedColumnReader column =
        record.getFullName().equals(RecordNames.BLOCK)
            ? PackedColumnReader.of(field.schema())
            : null;
    return column == null ? (in, into, target) -> into.put(target, general.read(in)) : column::read;
  }

  /** A field's default, if it is a plain value. Others are ignored, as reading needs none. */
  private @Nullable Object defaultOf(Schema.Field field) {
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
      return node(field.schema(), Usage.PLAIN)
          .reader()
          .read(new AvroInput(RecordWriter.encodedDefault(field), 0));
    } catch (IOException | AvroRuntimeException | NumberFormatException invalidDefault) {
      // Registries accept schemas whose defaults do not fit their types.
      return null;
    }
  }

  private Node union(Schema union, Usage given) {
    Usage usage = union.isNullable() ? given.asOptional() : given;
    List<Schema> types = union.getTypes();
    List<Schema> present =
        types.stream().filter(type -> type.getType() != Schema.Type.NULL).toList();
    if (present.size() == 1) {
      Node only = node(present.getFirst(), usage);
      int branch = types.indexOf(present.getFirst());
      return new Node(
          only.schema(),
          in -> in.readChoice(types.size()) == branch ? only.reader().read(in) : null);
    }
    SchemaBuilder builder = SchemaBuilder.struct().name(ConnectAvroProperties.UNION);
    List<Node> branches = types.stream().map(type -> node(type, Usage.PLAIN.asOptional())).toList();
    List<String> names = branchNames(types);
    for (int i = 0; i < types.size(); i++) {
      if (types.get(i).getType() != Schema.Type.NULL) {
        builder.field(names.get(i), branches.get(i).schema());
      }
    }
    org.apache.kafka.connect.data.Schema schema = build(builder, union, usage);
    return new Node(
        schema,
        in -> {
          int branch = in.readChoice(types.size());
          Object value = branches.get(branch).reader().read(in);
          return value == null ? null : new Struct(schema).put(names.get(branch), value);
        });
  }

  /** Confluent names a branch without its namespace, which may leave two with one name. */
  private List<String> branchNames(List<Schema> types) {
    List<String> brief = types.stream().map(Schema::getName).toList();
    return asConfluent && Set.copyOf(brief).size() == brief.size()
        ? brief
        : types.stream().map(Schema::getFullName).toList();
  }

  private static Node finish(SchemaBuilder builder, Schema type, Usage usage, ValueReader reader) {
    return new Node(build(builder, type, usage), reader);
  }

  private static org.apache.kafka.connect.data.Schema build(
      SchemaBuilder builder, Schema type, Usage usage) {
    String name = type.getProp(ConnectAvroProperties.NAME);
    if (name == null
        && type.getType() == Schema.Type.RECORD
        && !type.getFullName().startsWith(ConnectAvroProperties.NAMELESS_RECORD)) {
      name = type.getFullName();
    }
    if (builder.name() == null && name != null) {
      builder.name(name);
    }
    if (builder.version() == null
        && type.getObjectProp(ConnectAvroProperties.VERSION) instanceof Integer version) {
      builder.version(version);
    }
    Schema.Field field = usage.field();
    Stream.of(
            field == null ? null : field.doc(),
            type.getDoc(),
            type.getProp(ConnectAvroProperties.DOC))
        .filter(Objects::nonNull)
        .findFirst()
        .ifPresent(builder::doc);
    builder.parameters(parameters(type));
    if (field != null) {
      builder.parameters(parameters(field));
    }
    if (usage.optional()) {
      builder.optional();
    }
    return (usage.defaultValue() == null ? builder : builder.defaultValue(usage.defaultValue()))
        .build();
  }

  private static Map<String, String> parameters(JsonProperties source) {
    Map<String, String> parameters = new LinkedHashMap<>();
    if (source.getObjectProp(ConnectAvroProperties.PARAMETERS) instanceof Map<?, ?> given) {
      given.forEach((key, value) -> parameters.put(String.valueOf(key), String.valueOf(value)));
    }
    if (source.getProp(AvroNames.UNIT) != null) {
      parameters.put(AvroNames.UNIT, source.getProp(AvroNames.UNIT));
    }
    return parameters;
  }
}
