package io.rdmaconnect.connector.records;

import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;

/**
 * Knows the samples that VILLASnode's Kafka node writes. It puts them in a JSON array, which
 * JsonConverter reads only without schemas, so the schema of {@code json.kafka} arrives as a map.
 */
final class VillasRecords {
  /** The values of {@code json}. */
  static final String DATA = "data";

  /** The fields of {@code json.kafka}. */
  static final String PAYLOAD = "payload";

  /** The time of {@code json.kafka}, in milliseconds. */
  static final String TIMESTAMP = "timestamp";

  private static final String SCHEMA_NAME = "villas-node.Value";
  private static final Set<String> JSON_FIELDS = Set.of("ts", "flags", RecordNames.SEQUENCE, DATA);

  private List<?> lastFields = List.of();
  private Signals lastSignals = Signals.UNDECLARED;

  /** Whether a map has no other fields than a {@code json} sample. */
  static boolean isJson(Map<?, ?> sample) {
    return sample.keySet().stream().map(String::valueOf).allMatch(JSON_FIELDS::contains);
  }

  /** Sets the time of a {@code json} sample, if it has one. */
  static void readOrigin(Map<?, ?> sample, Sample into) {
    Object times = sample.get("ts");
    Object origin = times instanceof Map<?, ?> each ? each.get("origin") : times;
    if (origin instanceof List<?> parts
        && parts.size() == 2
        && parts.get(0) instanceof Long seconds
        && parts.get(1) instanceof Long nanos) {
      into.setOrigin(seconds, nanos);
    } else if (origin != null) {
      throw new DataException(
          "'ts' has no time. Write it as {\"origin\": [seconds, nanoseconds]}.");
    }
  }

  static boolean isTimestamp(Schema struct, Field field) {
    return SCHEMA_NAME.equals(struct.name())
        && field.name().equals(TIMESTAMP)
        && field.schema().type() == Schema.Type.INT64;
  }

  /** The signals of a {@code json.kafka} sample, in the order that its payload has lost. */
  Signals signalsOf(Map<?, ?> schema) {
    if (!(schema.get("fields") instanceof List<?> fields && isOfVillas(schema, fields))) {
      throw new DataException(
          "The record holds a schema and a payload. Set value.converter.schemas.enable=true.");
    }
    if (!fields.equals(lastFields)) {
      List<Signal> signals = new ArrayList<>();
      for (Object each : fields) {
        if (!(each instanceof Map<?, ?> field
            && field.get("field") instanceof String name
            && field.get("type") instanceof String type)) {
          throw new DataException(
              "The record's schema is damaged. Give each field a name and type.");
        }
        if (!name.equals(TIMESTAMP) && !name.equals(RecordNames.SEQUENCE)) {
          signals.add(new Signal(name, typeOf(type), ""));
        }
      }
      lastSignals = Signals.of(signals);
      lastFields = fields;
    }
    return lastSignals;
  }

  /** A node's config may rename the schema, but the node always writes the fields itself. */
  private static boolean isOfVillas(Map<?, ?> schema, List<?> fields) {
    return SCHEMA_NAME.equals(schema.get("name"))
        || (!fields.isEmpty()
            && Map.of("type", "int64", "optional", false, "field", TIMESTAMP)
                .equals(fields.getFirst()));
  }

  private static SignalType typeOf(String type) {
    return switch (type) {
      case "int64" -> SignalType.INTEGER;
      case "boolean" -> SignalType.BOOLEAN;
      case "unknown", "struct" -> SignalType.COMPLEX;
      default -> SignalType.FLOAT;
    };
  }
}
