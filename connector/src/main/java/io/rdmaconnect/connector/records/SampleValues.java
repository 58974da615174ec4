package io.rdmaconnect.connector.records;

import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.Signals;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
  private final Set<String> declaredNames;
  private final VillasRecords villas = new VillasRecords();
  private @Nullable StructLayout layout;
  private long receivedNanos = NOT_RECEIVED;

  public SampleValues(Signals declared) {
    this.declared = declared;
    declaredNames = declared.list().stream().map(Signal::name).collect(Collectors.toSet());
  }

  /**
   * Fills the sample. A sequence or origin time that the value lacks stays unset.
   *
   * @return the signals to encode it with: the declared ones, or else those of its schema
   * @throws DataException if the value is not a sample
   */
  public Signals read(@Nullable Object value, Sample into) {
    into.clear();
    receivedNanos = NOT_RECEIVED;
    if (value instanceof Struct struct) {
      return readStruct(struct, into);
    } else if (value instanceof Map<?, ?> map) {
      return readMap(map, into);
    } else if (value instanceof Number || value instanceof Boolean) {
      return addArray(RecordNames.VALUES, List.of(value), null, into);
    }
    throw new DataException(
        "A sample is a Struct, a map or one number, but this is "
            + SignalValues.kindOf(value)
            + ". Use a value.converter that parses the records, or format=bytes.");
  }

  /** Whether a field is one that every sample has, and so no signal. */
  public static boolean isOwnField(String name) {
    return OWN_FIELDS.contains(name);
  }

  /** When the source received the sample that was read last. */
  public long receivedNanos() {
    return receivedNanos;
  }

  @SuppressWarnings("ReferenceEquality") // Converters reuse schemas, and equals walks every field.
  private Signals readStruct(Struct struct, Sample into) {
    StructLayout fields = layout;
    if (fields == null || fields.schema != struct.schema()) {
      fields = new StructLayout(struct.schema(), declared);
      layout = fields;
    }
    readSequenceAndOrigin(struct, fields.originField, fields.originUnit, into);
    readReceived(struct, fields.receivedUnit);
    if (WrittenValues.field(struct, RecordNames.VALUES) instanceof List<?> values) {
      return addArray(RecordNames.VALUES, values, fields.elements, into);
    }
    return addFields(struct, declared.isNamed() ? declared : fields.signals(), into);
  }

  private Signals readMap(Map<?, ?> map, Sample into) {
    if (map.size() == 2
        && map.get(VillasRecords.PAYLOAD) instanceof Map<?, ?> payload
        && map.get("schema") instanceof Map<?, ?> schema
        && !declaredNames.contains(VillasRecords.PAYLOAD)) {
      Signals own = villas.signalsOf(schema);
      readSequenceAndOrigin(payload, VillasRecords.TIMESTAMP, TimeUnit.MILLISECONDS, into);
      return addFields(payload, declared.isNamed() ? declared : own, into);
    }
    readSequenceAndOrigin(map, RecordNames.ORIGIN_NS, TimeUnit.NANOSECONDS, into);
    readReceived(map, TimeUnit.NANOSECONDS);
    if (map.get(RecordNames.VALUES) instanceof List<?> values) {
      return addArray(RecordNames.VALUES, values, null, into);
    }
    if (map.get(VillasRecords.DATA) instanceof List<?> values
        && VillasRecords.isJson(map)
        && !declaredNames.contains(VillasRecords.DATA)) {
      VillasRecords.readOrigin(map, into);
      return addArray(VillasRecords.DATA, values, null, into);
    }
    if (declared.isNamed()) {
      return addFields(map, declared, into);
    }
    for (String name : orderedNames(map)) {
      SignalValues.add(name, map.get(name), declared.type(into.size()), into);
    }
    return declared;
  }

  private static void readSequenceAndOrigin(
      Object fields, String originField, TimeUnit unit, Sample into) {
    Object sequence = WrittenValues.field(fields, RecordNames.SEQUENCE);
    if (sequence != null) {
      into.setSequence(SignalValues.whole(RecordNames.SEQUENCE, sequence));
    }
    Object origin = WrittenValues.field(fields, originField);
    if (origin != null) {
      into.setOriginNanos(Timestamps.nanos(originField, origin, unit));
    }
  }

  private void readReceived(Object fields, TimeUnit unit) {
    Object received = WrittenValues.field(fields, RecordNames.RECEIVED_NS);
    if (received instanceof Long || received instanceof Date) {
      receivedNanos = Timestamps.nanos(RecordNames.RECEIVED_NS, received, unit);
    }
  }

  private Signals addArray(String name, List<?> values, @Nullable Schema elements, Sample into) {
    boolean hasDefault = elements != null && elements.defaultValue() != null;
    for (Object each : values) {
      Object value = hasDefault && WrittenValues.standsForNull(elements, each) ? null : each;
      if (value instanceof Double number) {
        into.addFloat(number);
      } else if (!declared.isDeclared() && value instanceof Number whole && fitsDouble(whole)) {
        // JSON writers other than Java's leave the ".0" off a whole float.
        into.addFloat(whole.doubleValue());
      } else {
        SignalValues.add(name + "[" + into.size() + "]", value, declared.type(into.size()), into);
      }
    }
    return declared;
  }

  /** Adds the fields that the list names, and returns the signals to encode them with. */
  private Signals addFields(Object fields, Signals listed, Sample into) {
    if (!listed.isDeclared()) {
      throw noSignals();
    }
    Signals signals = declared.isDeclared() ? declared : listed;
    for (int i = 0; i < listed.size(); i++) {
      String name = listed.name(i);
      SignalValues.add(name, WrittenValues.field(fields, name), signals.type(i), into);
    }
    return signals;
  }

  private static boolean fitsDouble(Number whole) {
    return SignalValues.isWhole(whole)
        && (long) whole.doubleValue() == whole.longValue()
        && whole.longValue() != Long.MAX_VALUE;
  }

  private static List<String> orderedNames(Map<?, ?> fields) {
    List<String> names =
        fields.keySet().stream()
            .map(String::valueOf)
            .filter(name -> !OWN_FIELDS.contains(name))
            .toList();
    if (names.isEmpty()) {
      throw noSignals();
    }
    return inOrder(names);
  }

  /** A map has no order. So unless signals lists them, it needs one field or the default names. */
  static List<String> inOrder(List<String> names) {
    if (names.size() == 1) {
      return names;
    }
    List<String> numbered =
        IntStream.range(0, names.size()).mapToObj(Signals.UNDECLARED::name).toList();
    if (!Set.copyOf(names).containsAll(numbered)) {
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
}
