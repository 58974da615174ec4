package io.rdmaconnect.connector.avro;

import io.rdmaconnect.common.AvroTimestamps;
import io.rdmaconnect.common.SafeText;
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
import org.apache.avro.AvroRuntimeException;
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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the Avro schema for a Connect schema. */
final class AvroSchemas {
  private static final Logger LOG = LoggerFactory.getLogger(RegistryAvroConverter.class);
  private static final int MAX_DEPTH = 64;
  private static final int MAX_TYPES = 1 << 20;
  private static final Set<String> TYPE_WORDS =
      Arrays.stream(Schema.Type.values()).map(Schema.Type::getName).collect(Collectors.toSet());

  /** Avro defines each name once, so types that are the same must become one. */
  private final Map<List<Object>, Schema> named = new HashMap<>();

  private final Set<String> takenNames = new HashSet<>();
  private final boolean asConfluent;
  private int depth;
  private boolean confluentMisreads;

  private AvroSchemas(SchemaMapping mapping) {
    asConfluent = mapping == SchemaMapping.CONFLUENT;
  }

  static Schema of(org.apache.kafka.connect.data.Schema connect, SchemaMapping mapping) {
    var schemas = new AvroSchemas(mapping);
    Schema schema;
    try {
      // The top level needs no union with null, since a null value is a tombstone.
      schema =
          schemas.asConfluent ? schemas.convert(connect, false) : schemas.required(connect, false);
    } catch (AvroRuntimeException fault) {
      throw new DataException(
          "Avro has no schema for this record (%s). Register one, and set auto.register.schemas=false and use.latest.version=true."
              .formatted(SafeText.shorten(String.valueOf(fault.getMessage()), 200)));
    }
    if (schemas.confluentMisreads) {
      LOG.warn(
          "The schema {} has a union, or several maps whose keys are not strings, in a form that"
              + " Confluent's converter misreads. For such readers, set schema.mapping=confluent.",
          SafeText.quote(schema.getFullName()));
    }
    return schema;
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
    List<Schema> branches = new ArrayList<>(type.isUnion() ? type.getTypes() : List.of(type));
    // A union's default belongs to its first branch.
    boolean hasDefault = (inField || asConfluent) && connect.defaultValue() != null;
    branches.add(hasDefault ? branches.size() : 0, Schema.create(Schema.Type.NULL));
    return Schema.createUnion(branches);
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
          case STRUCT -> isRealUnion(connect) ? union(connect) : record(connect, inField);
        };
    depth--;
    if (type.getType() != Schema.Type.RECORD && !type.isUnion()) {
      addLogicalType(connect, type);
      addProp(type, ConnectAvroProperties.NAME, connect.name());
      addProp(type, ConnectAvroProperties.VERSION, connect.version());
      addProp(type, ConnectAvroProperties.DOC, inField ? null : connect.doc());
      addProp(type, ConnectAvroProperties.PARAMETERS, parameters(connect));
      addProp(type, ConnectAvroProperties.DEFAULT, connectDefault(connect));
    }
    return type;
  }

  /** Confluent's converter finds an optional value's default only in this property. */
  private @Nullable Object connectDefault(org.apache.kafka.connect.data.Schema connect) {
    return asConfluent && connect.defaultValue() != null
        ? defaultOf(connect, connect.defaultValue())
        : null;
  }

  private boolean isRealUnion(org.apache.kafka.connect.data.Schema connect) {
    return asConfluent && ConnectAvroProperties.isUnion(connect);
  }

  private Schema union(org.apache.kafka.connect.data.Schema connect) {
    List<Schema> branches = new ArrayList<>();
    for (Field field : connect.fields()) {
      Map<String, String> parameters =
          Objects.requireNonNullElse(field.schema().parameters(), Map.of());
      String enumName = parameters.get(ConnectAvroProperties.ENUM);
      // Elsewhere an enum is a string, but a union may have both.
      branches.add(
          enumName == null ? required(field.schema(), false) : enumeration(enumName, parameters));
    }
    return Schema.createUnion(branches);
  }

  private Schema enumeration(String name, Map<String, String> parameters) {
    String prefix = ConnectAvroProperties.ENUM + ".";
    List<String> symbols =
        parameters.keySet().stream()
            .filter(key -> key.startsWith(prefix))
            .map(key -> key.substring(prefix.length()))
            .toList();
    return named.computeIfAbsent(
        List.of(name, symbols),
        _ -> Schema.createEnum(freeName(legalFullName(name)), null, null, symbols));
  }

  private static void addLogicalType(org.apache.kafka.connect.data.Schema connect, Schema type) {
    String name = Objects.requireNonNullElse(connect.name(), "");
    switch (name) {
      case Decimal.LOGICAL_NAME -> {
        Map<String, String> parameters = connect.parameters();
        int scale = Integer.parseInt(parameters.getOrDefault(Decimal.SCALE_FIELD, "0"));
        int precision =
            Integer.parseInt(
                parameters.getOrDefault(
                    ConnectAvroProperties.PRECISION, "" + ConnectAvroProperties.USUAL_PRECISION));
        // Avro has no negative scale. The parameters keep one all the same.
        if (scale >= 0 && scale <= precision) {
          LogicalTypes.decimal(precision, scale).addToSchema(type);
        }
      }
      case org.apache.kafka.connect.data.Date.LOGICAL_NAME -> LogicalTypes.date().addToSchema(type);
      case Time.LOGICAL_NAME -> LogicalTypes.timeMillis().addToSchema(type);
      case Timestamp.LOGICAL_NAME -> LogicalTypes.timestampMillis().addToSchema(type);
      default -> {
        String logical =
            connect.parameters() == null
                ? null
                : connect.parameters().get(AvroTimestamps.LOGICAL_TYPE);
        if (type.getType() == Schema.Type.LONG && AvroTimestamps.unitOf(logical) != null) {
          addProp(type, AvroTimestamps.LOGICAL_TYPE, logical);
        }
      }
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
    Schema entry =
        Schema.createRecord(freeName(ConnectAvroProperties.MAP_ENTRY), null, null, false, fields);
    if (!entry.getFullName().equals(ConnectAvroProperties.MAP_ENTRY)) {
      confluentMisreads |= !asConfluent;
      if (asConfluent) {
        entry.addProp(
            ConnectAvroProperties.INTERNAL_TYPE, ConnectAvroProperties.INTERNAL_MAP_ENTRY);
      }
    }
    return Schema.createArray(entry);
  }

  private Schema record(org.apache.kafka.connect.data.Schema connect, boolean inField) {
    confluentMisreads |= ConnectAvroProperties.isUnion(connect);
    // A field carries its struct's parameters and doc, so that each use may have its own unit.
    Map<String, String> parameters = inField ? null : parameters(connect);
    String doc = inField ? null : connect.doc();
    Object fallback = connectDefault(connect);
    List<Object> identity =
        Arrays.asList(
            connect.name(), connect.version(), doc, parameters, fallback, connect.fields());
    List<Schema.Field> fields = fields(connect);
    Schema known = named.get(identity);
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
    addProp(record, ConnectAvroProperties.DEFAULT, fallback);
    named.put(identity, record);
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
      if (parameters != null && !asConfluent) {
        addProp(field, AvroNames.UNIT, parameters.get(AvroNames.UNIT));
      }
      if (connect.type() == org.apache.kafka.connect.data.Schema.Type.STRUCT) {
        addProp(field, ConnectAvroProperties.PARAMETERS, parameters);
      }
      fields.add(field);
    }
    return fields;
  }

  /** A default as Avro's JSON holds it. */
  private Object defaultOf(org.apache.kafka.connect.data.Schema connect, @Nullable Object value) {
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
      case Struct union when isRealUnion(connect) -> {
        Field set = ConnectAvroProperties.setBranch(union);
        yield set == null ? JsonProperties.NULL_VALUE : defaultOf(set.schema(), union.get(set));
      }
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
    for (int number = 2; !takenNames.add(name); number++) {
      name = wanted + number;
    }
    return name;
  }

  /**
   * Sorted, so that the same schema always has the same text. Confluent keeps their order, which is
   * that of an enum's symbols.
   */
  private @Nullable Map<String, String> parameters(org.apache.kafka.connect.data.Schema connect) {
    if (connect.parameters() == null || connect.parameters().isEmpty()) {
      return null;
    }
    return asConfluent ? connect.parameters() : new TreeMap<>(connect.parameters());
  }

  private static void addProp(JsonProperties target, String name, @Nullable Object value) {
    if (value != null) {
      target.addProp(name, value);
    }
  }
}
