package io.rdmaconnect.connector.records;

import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Reads a sample from a Struct, or from the map that a converter gives when it has no schema. */
public final class SampleValues {
  /** What {@link #receivedNanos} gives for a sample that has no such field. */
  public static final long NOT_RECEIVED = Long.MIN_VALUE;

  private static final Set<String> OWN_FIELDS =
      Set.of(
          RecordNames.SEQUENCE, RecordNames.ORIGIN_NS, RecordNames.RECEIVED_NS, RecordNames.VALUES);

  private final Signals declared;
  private @Nullable Schema lastSchema;
  private Signals lastSchemaSignals = Signals.UNDECLARED;
  private long receivedNanos = NOT_RECEIVED;

  public SampleValues(Signals declared) {
    this.declared = declared;
  }

  /**
   * Fills the sample. A sequence or origin time that the value lacks stays unset.
   *
   * @return the signals to encode it with: the declared ones, or else those of its schema
   * @throws DataException if the value is not a sample
   */
  public Signals read(@Nullable Object value, Sample into) {
    if (value instanceof Number || value instanceof Boolean) {
      receivedNanos = NOT_RECEIVED;
      addArray(List.of(value), into.clear());
      return declared;
    }
    if (!(value instanceof Struct || value instanceof Map)) {
      throw new DataException(
          "A sample is a Struct, a map or one number, but this is "
              + kindOf(value)
              + ". Use a value.converter that parses the records, or format=bytes.");
    }
    into.clear();
    Object sequence = field(value, RecordNames.SEQUENCE);
    if (sequence != null) {
      into.setSequence(whole(RecordNames.SEQUENCE, sequence));
    }
    Object origin = field(value, RecordNames.ORIGIN_NS);
    if (origin != null) {
      into.setOriginNanos(whole(RecordNames.ORIGIN_NS, origin));
    }
    receivedNanos = field(value, RecordNames.RECEIVED_NS) instanceof Long at ? at : NOT_RECEIVED;
    if (field(value, RecordNames.VALUES) instanceof List<?> values) {
      addArray(values, into);
      return declared;
    }
    if (declared.isNamed()) {
      addFields(value, declared, into);
      return declared;
    }
    if (value instanceof Struct struct) {
      Signals own = signalsOf(struct.schema());
      addFields(struct, own, into);
      return declared.isDeclared() ? declared : own;
    }
    for (String name : orderedNames((Map<?, ?>) value)) {
      add(name, field(value, name), into);
    }
    return declared;
  }

  /** Whether a field is one that every sample has, and so no signal. */
  public static boolean isOwnField(String name) {
    return OWN_FIELDS.contains(name);
  }

  /** When the source received the sample that was read last. */
  public long receivedNanos() {
    return receivedNanos;
  }

  private void addArray(List<?> values, Sample into) {
    for (Object value : values) {
      if (value instanceof Double number) {
        into.addFloat(number);
      } else if (!declared.isDeclared() && isWhole(value) && fitsDouble((Number) value)) {
        // JSON writers other than Java's leave the ".0" off a whole float.
        into.addFloat(((Number) value).doubleValue());
      } else {
        add(RecordNames.VALUES + "[" + into.size() + "]", value, into);
      }
    }
  }

  private static void addFields(Object value, Signals signals, Sample into) {
    for (int i = 0; i < signals.size(); i++) {
      add(signals.name(i), field(value, signals.name(i)), into);
    }
  }

  private static void add(String name, @Nullable Object value, Sample into) {
    switch (value) {
      case null ->
          throw new DataException(
              "The record has no value for '" + name + "'. Make signals match its fields.");
      case Struct union when isUnion(union.schema()) -> add(name, branchOf(union), into);
      case Boolean flag -> into.addBoolean(flag);
      case Number number when isWhole(number) -> into.addInteger(number.longValue());
      case Struct _, Map<?, ?> _ ->
          into.addComplex(
              real(name + ".real", field(value, RecordNames.REAL)),
              real(name + ".imag", field(value, RecordNames.IMAGINARY)));
      default -> into.addFloat(real(name, value));
    }
  }

  /** Avro converters give a union of several types as a Struct with a field for each. */
  private static boolean isUnion(Schema schema) {
    return "io.confluent.connect.avro.Union".equals(schema.name());
  }

  private static @Nullable Object branchOf(Struct union) {
    for (Field branch : union.schema().fields()) {
      Object value = union.get(branch);
      if (value != null) {
        return value;
      }
    }
    return null;
  }

  private static double real(String name, @Nullable Object value) {
    return switch (value) {
      case Double number -> number;
      case Float number -> number.doubleValue();
      case Number number when isWhole(number) -> number.doubleValue();
      case String text when text.equals("NaN") -> Double.NaN;
      case String text when text.equals("Infinity") -> Double.POSITIVE_INFINITY;
      case String text when text.equals("-Infinity") -> Double.NEGATIVE_INFINITY;
      case null, default -> throw notASignal(name, kindOf(value));
    };
  }

  private static long whole(String name, Object value) {
    if (!isWhole(value)) {
      throw new DataException(
          "'" + name + "' is " + kindOf(value) + ". Write it as a whole number, or leave it out.");
    }
    return ((Number) value).longValue();
  }

  private static boolean isWhole(@Nullable Object value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte;
  }

  private static boolean fitsDouble(Number whole) {
    return (long) whole.doubleValue() == whole.longValue() && whole.longValue() != Long.MAX_VALUE;
  }

  private static @Nullable Object field(Object structOrMap, String name) {
    if (structOrMap instanceof Struct struct) {
      Field field = struct.schema().field(name);
      return field == null ? null : struct.get(field);
    }
    return ((Map<?, ?>) structOrMap).get(name);
  }

  @SuppressWarnings("ReferenceEquality") // Converters reuse schemas, and equals walks every field.
  private Signals signalsOf(Schema schema) {
    if (schema != lastSchema) {
      List<Signal> signals = new ArrayList<>();
      for (Field field : schema.fields()) {
        if (!OWN_FIELDS.contains(field.name())) {
          Map<String, String> parameters =
              Objects.requireNonNullElse(field.schema().parameters(), Map.of());
          String unit = parameters.getOrDefault(RecordNames.UNIT_PARAMETER, "");
          signals.add(new Signal(field.name(), typeOf(field), unit));
        }
      }
      if (signals.isEmpty()) {
        throw noSignals();
      }
      lastSchemaSignals = Signals.of(signals);
      lastSchema = schema;
    }
    return lastSchemaSignals;
  }

  private static SignalType typeOf(Field field) {
    return switch (field.schema().type()) {
      case FLOAT32, FLOAT64 -> SignalType.FLOAT;
      case INT8, INT16, INT32, INT64 -> SignalType.INTEGER;
      case BOOLEAN -> SignalType.BOOLEAN;
      case STRUCT -> isUnion(field.schema()) ? SignalType.FLOAT : SignalType.COMPLEX;
      case STRING, BYTES, ARRAY, MAP ->
          throw notASignal(field.name(), "of type " + field.schema().type().getName());
    };
  }

  /** A map has no order. So unless signals lists them, it needs one field or the default names. */
  private static List<String> orderedNames(Map<?, ?> fields) {
    List<String> names =
        fields.keySet().stream()
            .map(String::valueOf)
            .filter(name -> !OWN_FIELDS.contains(name))
            .toList();
    if (names.isEmpty()) {
      throw noSignals();
    }
    if (names.size() == 1) {
      return names;
    }
    List<String> numbered =
        IntStream.range(0, names.size()).mapToObj(Signals.UNDECLARED::name).toList();
    if (!fields.keySet().containsAll(numbered)) {
      throw new DataException(
          "The record has no schema, so the order of its signals is unknown. List them in signals"
              + " as name:type.");
    }
    return numbered;
  }

  private static DataException noSignals() {
    return new DataException(
        "The record has no signals. Give it an array named values, or one field a signal.");
  }

  private static DataException notASignal(String name, String kind) {
    return new DataException(
        "'%s' is %s, but a signal is a number, a boolean or {real, imag}. List the fields to send in signals."
            .formatted(name, kind));
  }

  private static String kindOf(@Nullable Object value) {
    return value == null ? "null" : "a " + value.getClass().getSimpleName();
  }
}
