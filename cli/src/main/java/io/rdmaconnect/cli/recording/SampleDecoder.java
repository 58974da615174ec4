package io.rdmaconnect.cli.recording;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.connector.records.BlockValues;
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
  private final BlockValues ofStructBlocks = new BlockValues(Signals.UNDECLARED);
  private final StoredSample current = new StoredSample();
  private final SampleColumns columns = new SampleColumns();

  private @Nullable ConsumerRecord<byte[], byte[]> record;
  private List<?> items = List.of();

  /** Reads the open record if that is a block. Otherwise its samples are the items. */
  private @Nullable BlockValues block;

  private int count;
  private int next;
  private JsonNode jsonSchema = MissingNode.getInstance();

  // JSON objects with the same names and schema have the same signals.
  private Set<?> mapNames = Set.of();
  private SampleValues ofMaps = ofStructs;
  private BlockValues ofMapBlocks = ofStructBlocks;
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
    try {
      ValueReader.Value value = values.read(opened);
      if (value.jsonSchema() != jsonSchema) {
        jsonSchema = value.jsonSchema();
        mapNames = Set.of();
      }
      openValue(value.data());
    } catch (DataException | FormatException e) {
      throw notSamples(opened, e);
    }
    next = 0;
    current.restarts = restarts;
    current.partition = opened.partition();
    current.offset = opened.offset();
    boolean hasIndex = opened.headers().lastHeader(RecordNames.INDEX_HEADER) != null;
    current.index = hasIndex ? keys.number(opened, RecordNames.INDEX_HEADER) : -1;
  }

  private void openValue(@Nullable Object data) {
    if (data != null && BlockValues.isBlock(data)) {
      findSignals(data);
      block = data instanceof Map ? ofMapBlocks : ofStructBlocks;
      count = block.open(data);
      if (count == 0) {
        // Empty arrays show no types, so look again at the next block.
        mapNames = Set.of();
      }
    } else {
      block = null;
      items = data instanceof List<?> several ? several : Collections.singletonList(data);
      count = items.size();
    }
  }

  void clear() {
    items = List.of();
    count = 0;
  }

  /** The open record's next sample, or null after its last. */
  @Nullable StoredSample next() {
    if (record == null || next >= count) {
      return null;
    }
    long before = current.sample.sequence();
    try {
      if (block == null) {
        readRow(items.get(next), record);
      } else {
        complete(block.read(next, current.sample), block.receivedNanos(), record);
      }
    } catch (DataException | FormatException e) {
      throw notSamples(record, e);
    }
    current.markedGap = next == 0 ? keys.number(record, RecordNames.GAP_HEADER) : 0;
    current.markedRepeat =
        next == 0 && record.headers().lastHeader(RecordNames.REPEAT_HEADER) != null;
    if (next > 0 && current.index >= 0) {
      current.index = current.sample.sequence() == before ? current.index + 1 : 0;
    }
    current.endsRecord = ++next == count;
    return current;
  }

  /**
   * Moves on through the open block, for as long as its times neither fall nor reach the end.
   *
   * @param shift what makes a sample's origin its time
   * @return the samples after the one that was current, up to the one that now is, or null if none
   */
  @Nullable SampleColumns nextColumns(long shift, long endTime) {
    if (record == null || block == null || !current.sample.hasSequence()) {
      return null;
    }
    long[][] words = block.plainWords();
    if (words == null) {
      return null;
    }
    int end = findOrigins(block, record, shift, endTime);
    if (end == next) {
      return null;
    }
    columns.words = words;
    columns.firstSequence = current.sample.sequence() + 1;
    columns.shift = shift;
    columns.start = next;
    columns.count = end - next;
    next = end - 1;
    next();
    return columns;
  }

  private int findOrigins(BlockValues of, ConsumerRecord<?, ?> from, long shift, long endTime) {
    if (columns.origins.length < count) {
      columns.origins = new long[count];
    }
    long last = current.sample.originNanos() + shift;
    int end = next;
    try {
      for (; end < count; end++) {
        columns.origins[end] = of.originOf(end);
        long time = columns.origins[end] + shift;
        if (time < last || time >= endTime) {
          break;
        }
        last = time;
      }
    } catch (DataException e) {
      throw notSamples(from, e);
    }
    return end;
  }

  private void findSignals(@Nullable Object item) {
    if (item instanceof Map<?, ?> map && !map.keySet().equals(mapNames)) {
      mapNames = map.keySet();
      Signals signals = signalsOf(map);
      ofMaps = new SampleValues(signals);
      ofMapBlocks = new BlockValues(signals);
    }
  }

  private void readRow(@Nullable Object item, ConsumerRecord<byte[], byte[]> from) {
    findSignals(item);
    SampleValues reader = item instanceof Map ? ofMaps : ofStructs;
    Signals signals = reader.read(item, current.sample);
    complete(signals, reader.receivedNanos(), from);
  }

  /** Gives the sample that was read last its signals and its time of arrival. */
  private void complete(Signals signals, long receivedNanos, ConsumerRecord<byte[], byte[]> from) {
    Sample sample = current.sample;
    if (!signals.isDeclared() && floats.size() != sample.size()) {
      floats = Signals.unnamed(Collections.nCopies(sample.size(), SignalType.FLOAT));
    }
    current.signals = signals.isDeclared() ? signals : floats;
    sample.conformTo(current.signals);
    boolean hasArrival = receivedNanos != SampleValues.NOT_RECEIVED;
    current.arrivalNanos = hasArrival ? receivedNanos : from.timestamp() * 1_000_000;
  }

  private Signals signalsOf(Map<?, ?> map) {
    Map<String, Signal> known = new HashMap<>();
    recorded.list().forEach(signal -> known.put(signal.name(), signal));
    for (JsonNode field :
        (jsonSchema.has("items") ? jsonSchema.get("items") : jsonSchema).path("fields")) {
      String name = field.path("field").asText();
      JsonNode ofValue = field.has("items") ? field.get("items") : field;
      known.put(
          name,
          new Signal(
              name, typeOf(ofValue.path("type").asText()), field.at("/parameters/unit").asText()));
    }
    if (map.get("values") instanceof List) {
      return Signals.UNDECLARED;
    }
    boolean isBlock = BlockValues.isBlock(map);
    List<Signal> signals = new ArrayList<>();
    map.forEach(
        (key, value) -> {
          String name = String.valueOf(key);
          if (!(isBlock ? BlockValues.isOwnField(name) : SampleValues.isOwnField(name))) {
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
      case List<?> column when !column.isEmpty() -> typeOfValue(column.getFirst());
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
