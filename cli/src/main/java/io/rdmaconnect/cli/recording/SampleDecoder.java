package io.rdmaconnect.cli.recording;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.connector.records.RecordNames;
import io.rdmaconnect.connector.records.SampleValues;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Gives the samples of one record after another, and finds their signals. */
final class SampleDecoder {
  private final ValueReader values;
  private final RunKey.Reader keys;
  private final Signals recorded;
  private final SampleValues ofStructs = new SampleValues(Signals.UNDECLARED);
  private final StoredSample current = new StoredSample();

  private @Nullable ConsumerRecord<byte[], byte[]> record;
  private List<?> items = List.of();
  private int next;
  private JsonNode jsonSchema = MissingNode.getInstance();

  // JSON objects with the same names and schema have the same signals.
  private Set<?> mapNames = Set.of();
  private Signals mapSignals = Signals.UNDECLARED;
  private SampleValues ofMaps = ofStructs;
  private Signals floats = Signals.UNDECLARED;

  /**
   * The recorded signals are those of the run's record. They give JSON with no schema its units.
   */
  SampleDecoder(ValueReader values, Signals recorded) {
    this.values = values;
    this.recorded = recorded;
    keys = new RunKey.Reader(values);
  }

  @SuppressWarnings("ReferenceEquality")
  void open(ConsumerRecord<byte[], byte[]> opened, long restarts) {
    record = opened;
    ValueReader.Value value;
    try {
      value = values.read(opened);
    } catch (DataException e) {
      throw notSamples(opened, e);
    }
    if (value.jsonSchema() != jsonSchema) {
      jsonSchema = value.jsonSchema();
      mapNames = Set.of();
    }
    items =
        value.data() instanceof List<?> several ? several : Collections.singletonList(value.data());
    next = 0;
    current.restarts = restarts;
    current.offset = opened.offset();
  }

  void clear() {
    items = List.of();
  }

  /** The open record's next sample, or null after its last. */
  @Nullable StoredSample next() {
    if (record == null || next >= items.size()) {
      return null;
    }
    try {
      read(items.get(next), record);
    } catch (DataException | FormatException e) {
      throw notSamples(record, e);
    }
    current.markedGap = next == 0 ? keys.number(record, RecordNames.GAP_HEADER) : 0;
    current.markedRepeat =
        next == 0 && record.headers().lastHeader(RecordNames.REPEAT_HEADER) != null;
    next++;
    return current;
  }

  private void read(@Nullable Object item, ConsumerRecord<byte[], byte[]> from) {
    if (item instanceof Map<?, ?> map && !map.keySet().equals(mapNames)) {
      mapNames = map.keySet();
      mapSignals = signalsOf(map);
      ofMaps = new SampleValues(mapSignals);
    }
    SampleValues reader = item instanceof Map ? ofMaps : ofStructs;
    Sample sample = current.sample;
    Signals signals = reader.read(item, sample);
    if (!signals.isDeclared() && floats.size() != sample.size()) {
      floats = Signals.unnamed(Collections.nCopies(sample.size(), SignalType.FLOAT));
    }
    current.signals = signals.isDeclared() ? signals : floats;
    sample.conformTo(current.signals);
    boolean hasArrival = reader.receivedNanos() != SampleValues.NOT_RECEIVED;
    current.arrivalNanos = hasArrival ? reader.receivedNanos() : from.timestamp() * 1_000_000;
  }

  private Signals signalsOf(Map<?, ?> map) {
    Map<String, Signal> known = new HashMap<>();
    recorded.list().forEach(signal -> known.put(signal.name(), signal));
    for (JsonNode field :
        (jsonSchema.has("items") ? jsonSchema.get("items") : jsonSchema).path("fields")) {
      String name = field.path("field").asText();
      known.put(
          name,
          new Signal(
              name, typeOf(field.path("type").asText()), field.at("/parameters/unit").asText()));
    }
    if (map.get("values") instanceof List) {
      return Signals.UNDECLARED;
    }
    List<Signal> signals = new ArrayList<>();
    map.forEach(
        (key, value) -> {
          String name = String.valueOf(key);
          if (!SampleValues.isOwnField(name)) {
            signals.add(known.getOrDefault(name, new Signal(name, typeOfValue(value), "")));
          }
        });
    return Signals.ofFile(signals);
  }

  private static SignalType typeOf(String schemaType) {
    return switch (schemaType) {
      case "boolean" -> SignalType.BOOLEAN;
      case "struct" -> SignalType.COMPLEX;
      default -> schemaType.startsWith("int") ? SignalType.INTEGER : SignalType.FLOAT;
    };
  }

  private static SignalType typeOfValue(@Nullable Object value) {
    return switch (value) {
      case Boolean _ -> SignalType.BOOLEAN;
      case Integer _, Long _ -> SignalType.INTEGER;
      case Map<?, ?> _ -> SignalType.COMPLEX;
      case null, default -> SignalType.FLOAT;
    };
  }

  private static Failure notSamples(ConsumerRecord<?, ?> record, RuntimeException cause) {
    return Failure.of(
        "Offset %d of %s-%d holds no samples. %s"
            .formatted(record.offset(), record.topic(), record.partition(), cause.getMessage()),
        cause);
  }
}
