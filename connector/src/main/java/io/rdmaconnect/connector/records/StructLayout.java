package io.rdmaconnect.connector.records;

import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.Signals;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Which fields of one Struct schema hold a sample's times, and which are its signals. */
final class StructLayout {
  final Schema schema;
  final String originField;
  final TimeUnit originUnit;
  final TimeUnit receivedUnit;

  /** The schema of the elements of {@code values}. */
  final @Nullable Schema elements;

  private final List<Field> others;
  private @Nullable Signals signals;

  StructLayout(Schema schema, Signals declared) {
    this.schema = schema;
    others = schema.fields().stream().filter(it -> !SampleValues.isOwnField(it.name())).toList();
    Field values = schema.field(RecordNames.VALUES);
    boolean hasArray = values != null && values.schema().type() == Schema.Type.ARRAY;
    elements = values != null && hasArray ? values.schema().valueSchema() : null;
    boolean allAreSignals =
        !hasArray && !declared.isNamed() && others.size() == Math.max(1, declared.size());
    List<Field> times =
        others.stream()
            .filter(it -> unitOf(it) != null)
            .filter(it -> declared.list().stream().map(Signal::name).noneMatch(it.name()::equals))
            .toList();
    // Among several timestamps, nothing says which one is the sample's.
    boolean hasOtherTime =
        schema.field(RecordNames.ORIGIN_NS) == null && times.size() == 1 && !allAreSignals;
    originField = hasOtherTime ? times.getFirst().name() : RecordNames.ORIGIN_NS;
    originUnit = unitOrNanos(originField);
    receivedUnit = unitOrNanos(RecordNames.RECEIVED_NS);
  }

  private TimeUnit unitOrNanos(String name) {
    Field field = schema.field(name);
    return Objects.requireNonNullElse(field == null ? null : unitOf(field), TimeUnit.NANOSECONDS);
  }

  private @Nullable TimeUnit unitOf(Field field) {
    return VillasRecords.isTimestamp(schema, field)
        ? TimeUnit.MILLISECONDS
        : Timestamps.unitOf(field.schema());
  }

  /** Found on first use, since a config that names its signals may pass over fields of any type. */
  Signals signals() {
    if (signals == null) {
      signals =
          Signals.of(
              others.stream()
                  .filter(field -> !field.name().equals(originField))
                  .map(field -> signalOf(field, field.schema()))
                  .toList());
    }
    return signals;
  }

  /** The signal of a field whose values have this schema. */
  static Signal signalOf(Field field, Schema values) {
    Map<String, String> parameters =
        Objects.requireNonNullElse(field.schema().parameters(), Map.of());
    String unit = parameters.getOrDefault(RecordNames.UNIT_PARAMETER, "");
    return new Signal(field.name(), SignalValues.typeOf(field.name(), values), unit);
  }
}
