package io.rdmaconnect.connector.avro;

import io.rdmaconnect.formats.AvroNames;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Makes the Avro schema for a Connect schema. */
final class AvroSchemas {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_TYPES = 1 << 20;
  private static final int USUAL_PRECISION = 64;
  private static final Set<String> TYPE_WORDS =
      Arrays.stream(Schema.Type.values()).map(Schema.Type::getName).collect(Collectors.toSet());

  /** Avro defines each name once, so structs that are the same must become one record. */
  private final Map<List<Object>, Schema> records = new HashMap<>();

  private final Set<String> recordNames = new HashSet<>();
  private int depth;

  private AvroSchemas() {}

  /** The top level is never a union with null, since a null value is a tombstone. */
  static Schema of(org.apache.kafka.connect.data.Schema connect) {
    return new AvroSchemas().required(connect, false);
  }

  /** Refuses a schema that is recursive or expands too far, since Connect's schemas are trees. */
  static void checkFinite(Schema schema) {
    countTypes(schema, 0);
  }

  private static int countTypes(Schema schema, int depth) {
    List<Schema> parts =
        switch (schema.getType()) {
          case RECORD -> schema.getFields().stream().map(Schema.Field::schema).toList();
          case UNION -> schema.getTypes();
          case ARRAY -> List.of(schema.getElementType());
          case MAP -> List.of(schema.getValueType());
          default -> List.of();
        };
    int count = 1;
    for (Schema part : parts) {
      if (depth > 2 * MAX_DEPTH || count > MAX_TYPES) {
        throw tooDeep();
      }
      count += countTypes(part, depth + 1);
    }
    return count;
  }

  private static DataException tooDeep() {
    return new DataException("The schema holds itself, or is nested too deeply. Flatten it.");
  }

  private Schema convert(org.apache.kafka.connect.data.Schema connect, boolean inField) {
    Schema type = required(connect, inField);
    if (!connect.isOptional()) {
      return type;
    }
    // A union's default belongs to its first branch.
    Schema none = Schema.create(Schema.Type.NULL);
    return inField && connect.defaultValue() != null
        ? Schema.createUnion(type, none)
        : Schema.createUnion(none, type);
  }

  private Schema required(org.apache.kafka.connect.data.Schema connect, boolean inField) {
    if (++depth > MAX_DEPTH) {
      throw tooDeep();
    }
    Schema type =
        switch (connect.type()) {
          case INT8, INT16, INT32 -> Schema.create(Schema.Type.INT);
          case INT64 -> Schema.create(Schema.Type.LONG);
          case FLOAT32 -> Schema.create(Schema.Type.FLOAT);
          case FLOAT64 -> Schema.create(Schema.Type.DOUBLE);
          case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
          case STRING -> Schema.create(Schema.Type.STRING);
          case BYTES -> Schema.create(Schema.Type.BYTES);
          case ARRAY -> Schema.createArray(convert(connect.valueSchema(), false));
          case MAP -> map(connect);
          case STRUCT -> record(connect, inField);
        };
    depth--;
    if (type.getType() != Schema.Type.RECORD) {
      addLogicalType(connect, type);
      addProp(type, ConnectAvroProperties.NAME, connect.name());
      addProp(type, ConnectAvroProperties.VERSION, connect.version());
      addProp(type, ConnectAvroProperties.DOC, inField ? null : connect.doc());
      addProp(type, ConnectAvroProperties.PARAMETERS, parameters(connect));
    }
    return type;
  }

  private static void addLogicalType(org.apache.kafka.connect.data.Schema connect, Schema type) {
    String name = Objects.requireNonNullElse(connect.name(), "");
    switch (name) {
      case Decimal.LOGICAL_NAME -> {
        Map<String, String> parameters = connect.parameters();
        int scale = Integer.parseInt(parameters.getOrDefault(Decimal.SCALE_FIELD, "0"));
        int precision =
            Integer.parseInt(
                parameters.getOrDefault(ConnectAvroProperties.PRECISION, "" + USUAL_PRECISION));
        // Avro has no negative scale. The parameters keep one all the same.
        if (scale >= 0 && scale <= precision) {
          LogicalTypes.decimal(precision, scale).addToSchema(type);
        }
      }
      case org.apache.kafka.connect.data.Date.LOGICAL_NAME -> LogicalTypes.date().addToSchema(type);
      case Time.LOGICAL_NAME -> LogicalTypes.timeMillis().addToSchema(type);
      case Timestamp.LOGICAL_NAME -> LogicalTypes.timestampMillis().addToSchema(type);
      default -> {}
    }
    if (connect.type() == org.apache.kafka.connect.data.Schema.Type.INT8
        || connect.type() == org.apache.kafka.connect.data.Schema.Type.INT16) {
      type.addProp(ConnectAvroProperties.TYPE, connect.type().getName());
    }
  }

  private static boolean hasPlainKeys(org.apache.kafka.connect.data.Schema map) {
    return map.keySchema().type() == org.apache.kafka.connect.data.Schema.Type.STRING
        && !map.keySchema().isOptional();
  }

  private Schema map(org.apache.kafka.connect.data.Schema connect) {
    Schema value = convert(connect.valueSchema(), false);
    if (hasPlainKeys(connect)) {
      return Schema.createMap(value);
    }
    List<Schema.Field> fields =
        List.of(
            new Schema.Field("key", convert(connect.keySchema(), false)),
            new Schema.Field("value", value));
    return Schema.createArray(
        Schema.createRecord(freeName(ConnectAvroProperties.MAP_ENTRY), null, null, false, fields));
  }

  private Schema record(org.apache.kafka.connect.data.Schema connect, boolean inField) {
    // A field carries its struct's parameters and doc, so that each use may have its own unit.
    Map<String, String> parameters = inField ? null : parameters(connect);
    String doc = inField ? null : connect.doc();
    List<Object> identity =
        Arrays.asList(connect.name(), connect.version(), doc, parameters, connect.fields());
    List<Schema.Field> fields = fields(connect);
    Schema known = records.get(identity);
    if (known != null) {
      return known;
    }
    String name =
        freeName(
            connect.name() == null
                ? ConnectAvroProperties.NAMELESS_RECORD
                : legalFullName(connect.name()));
    Schema record = Schema.createRecord(name, doc, null, false, fields);
    addProp(record, ConnectAvroProperties.NAME, connect.name());
    addProp(record, ConnectAvroProperties.VERSION, connect.version());
    addProp(record, ConnectAvroProperties.PARAMETERS, parameters);
    records.put(identity, record);
    return record;
  }

  private List<Schema.Field> fields(org.apache.kafka.connect.data.Schema struct) {
    List<String> names = AvroNames.forFields(struct.fields().stream().map(Field::name).toList());
    List<Schema.Field> fields = new ArrayList<>();
    for (Field source : struct.fields()) {
      org.apache.kafka.connect.data.Schema connect = source.schema();
      String name = names.get(fields.size());
      Object fallback =
          connect.defaultValue() != null || connect.isOptional()
              ? defaultOf(connect, connect.defaultValue())
              : null;
      Schema.Field field = new Schema.Field(name, convert(connect, true), connect.doc(), fallback);
      Map<String, String> parameters = parameters(connect);
      addProp(field, AvroNames.ORIGINAL_NAME, name.equals(source.name()) ? null : source.name());
      addProp(field, AvroNames.UNIT, parameters == null ? null : parameters.get(AvroNames.UNIT));
      if (connect.type() == org.apache.kafka.connect.data.Schema.Type.STRUCT) {
        addProp(field, ConnectAvroProperties.PARAMETERS, parameters);
      }
      fields.add(field);
    }
    return fields;
  }

  /** A default as Avro's JSON holds it. */
  private static Object defaultOf(
      org.apache.kafka.connect.data.Schema connect, @Nullable Object value) {
    Map<String, Object> object = new LinkedHashMap<>();
    return switch (value) {
      case null -> JsonProperties.NULL_VALUE;
      case Byte small -> small.intValue();
      case Short small -> small.intValue();
      case BigDecimal decimal -> Decimal.fromLogical(connect, decimal);
      case ByteBuffer buffer -> Utils.toArray(buffer);
      case Date date when Timestamp.LOGICAL_NAME.equals(connect.name()) ->
          Timestamp.fromLogical(connect, date);
      case Date date when Time.LOGICAL_NAME.equals(connect.name()) ->
          Time.fromLogical(connect, date);
      case Date date -> org.apache.kafka.connect.data.Date.fromLogical(connect, date);
      case List<?> list ->
          list.stream().map(item -> defaultOf(connect.valueSchema(), item)).toList();
      case Map<?, ?> map when hasPlainKeys(connect) -> {
        map.forEach(
            (key, item) -> object.put((String) key, defaultOf(connect.valueSchema(), item)));
        yield object;
      }
      case Map<?, ?> map ->
          map.entrySet().stream()
              .map(
                  entry ->
                      Map.of(
                          "key",
                          defaultOf(connect.keySchema(), entry.getKey()),
                          "value",
                          defaultOf(connect.valueSchema(), entry.getValue())))
              .toList();
      case Struct struct -> {
        connect
            .fields()
            .forEach(
                field ->
                    object.put(
                        AvroNames.forField(field.name()),
                        defaultOf(field.schema(), struct.get(field))));
        yield object;
      }
      default -> value;
    };
  }

  private static String legalFullName(String name) {
    String legal =
        Arrays.stream(name.split("\\.", -1)).map(AvroNames::legal).collect(Collectors.joining("."));
    return TYPE_WORDS.contains(legal.substring(legal.lastIndexOf('.') + 1)) ? legal + "_" : legal;
  }

  private String freeName(String wanted) {
    String name = wanted;
    for (int number = 2; !recordNames.add(name); number++) {
      name = wanted + number;
    }
    return name;
  }

  /** Sorted, so that the same schema always has the same text. */
  private static @Nullable Map<String, String> parameters(
      org.apache.kafka.connect.data.Schema connect) {
    return connect.parameters() == null || connect.parameters().isEmpty()
        ? null
        : new TreeMap<>(connect.parameters());
  }

  private static void addProp(JsonProperties target, String name, @Nullable Object value) {
    if (value != null) {
      target.addProp(name, value);
    }
  }
}
