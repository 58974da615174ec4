package io.rdmaconnect.formats.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signal;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.codec.ValueOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** VILLASnode's {@code json.kafka}: the schema and payload that Connect's JsonConverter reads. */
public final class JsonKafkaCodec extends JsonObjectCodec {
  private static final String TIMESTAMP = "timestamp";
  private static final String SCHEMA_NAME = "villas-node.Value";
  private static final String SEQUENCE = "sequence";
  private static final long NANOS_PER_MILLI = 1_000_000;
  private static final int MAX_KEPT_NAME_CHARS = 100;

  /** Has the limits by which the key was checked, and not those for a peer's message. */
  private static final JsonFactory SCHEMAS = new JsonFactory();

  private final @Nullable String givenSchema;
  private final Signals labels;
  private final ValueOrder order = new ValueOrder(signals);
  private final List<String> names = new ArrayList<>();
  private final List<String> promised = new ArrayList<>();

  public JsonKafkaCodec(FormatSettings settings) {
    super(settings);
    givenSchema = settings.text(FormatKey.SCHEMA).orElse(null);
    labels = settings.labels();
    if (labels.list().stream().anyMatch(signal -> signal.name().equals(TIMESTAMP))) {
      throw new FormatException("json.kafka has a field timestamp of its own. Rename that signal.");
    }
  }

  @Override
  void readObject(JsonParser json, Sample into) throws IOException {
    int payloads = 0;
    promised.clear();
    for (String name; (name = Json.nextField(json)) != null; ) {
      if (name.equalsIgnoreCase("payload")) {
        readPayload(json, into.clear());
        payloads++;
      } else if (name.equals("schema")
          && !signals.isDeclared()
          && json.isExpectedStartObjectToken()) {
        readSchema(json);
      } else {
        json.skipChildren();
      }
    }
    if (payloads != 1) {
      throw new FormatException("The sample must have one field payload. Check the format.");
    }
    if (promised.size() > names.size()) {
      promised.removeAll(Set.copyOf(names));
      throw new FormatException(
          "The payload lacks %s, which its schema lists. VILLASnode leaves out NaN and the infinities: use another format for them."
              .formatted(promised.isEmpty() ? "a value" : SafeText.quote(promised.getFirst())));
    }
  }

  /** With no signals to count them, only the schema shows that a value is missing. */
  private void readSchema(JsonParser json) throws IOException {
    boolean ofVillas = false;
    for (String name; (name = Json.nextField(json)) != null; json.skipChildren()) {
      if (name.equals("name")) {
        ofVillas = SCHEMA_NAME.equals(json.getText());
      } else if (name.equals("fields") && json.isExpectedStartArrayToken()) {
        while (json.nextToken() != JsonToken.END_ARRAY) {
          readFieldName(json);
        }
      }
    }
    if (!ofVillas) {
      promised.clear();
    }
  }

  private void readFieldName(JsonParser json) throws IOException {
    if (!json.isExpectedStartObjectToken()) {
      json.skipChildren();
      return;
    }
    for (String name; (name = Json.nextField(json)) != null; json.skipChildren()) {
      if (name.equals("field") && promised.size() <= Sample.MAX_VALUES) {
        String field = SafeText.shorten(json.getText(), MAX_KEPT_NAME_CHARS);
        if (!isOwnField(field, TIMESTAMP) && !isOwnField(field, SEQUENCE)) {
          promised.add(field);
        }
      }
    }
  }

  private void readPayload(JsonParser json, Sample into) throws IOException {
    Json.expect(json, JsonToken.START_OBJECT, "payload", "an object");
    names.clear();
    for (String name; (name = Json.nextField(json)) != null; ) {
      if (isOwnField(name, TIMESTAMP)) {
        long millis = Json.readLong(json, TIMESTAMP);
        into.setOrigin(Math.floorDiv(millis, 1000), Math.floorMod(millis, 1000) * NANOS_PER_MILLI);
      } else if (isOwnField(name, SEQUENCE)) {
        into.setSequence(Json.readUnsigned(json, SEQUENCE));
      } else {
        Json.readValue(json, Signals.UNDECLARED, into);
        names.add(name);
      }
    }
    order.learn(names);
    order.apply(into);
  }

  @Override
  Signals lastSignals() {
    return order.ordered(
        Signals.ofFile(
            names.stream().map(name -> new Signal(name, SignalType.FLOAT, "")).toList()));
  }

  private boolean isOwnField(String name, String own) {
    return name.equals(own)
        || (name.equalsIgnoreCase(own)
            && signals.list().stream().noneMatch(signal -> signal.name().equals(name)));
  }

  @Override
  void writeObject(Sample sample, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeFieldName("schema");
    if (givenSchema == null) {
      writeSchema(sample, json);
    } else {
      try (JsonParser schema = SCHEMAS.createParser(givenSchema)) {
        schema.nextToken();
        json.copyCurrentStructure(schema);
      }
    }
    json.writeObjectFieldStart("payload");
    json.writeNumberField(TIMESTAMP, Math.floorDiv(sample.originNanos(), NANOS_PER_MILLI));
    json.writeNumberField(SEQUENCE, sample.sequence());
    for (int i = 0; i < sample.size(); i++) {
      json.writeFieldName(labels.name(i));
      Json.writeValue(sample, i, json);
    }
    json.writeEndObject();
    json.writeEndObject();
  }

  private void writeSchema(Sample sample, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("type", "struct");
    json.writeStringField("name", SCHEMA_NAME);
    json.writeArrayFieldStart("fields");
    writeField(TIMESTAMP, SignalType.INTEGER, json);
    writeField(SEQUENCE, SignalType.INTEGER, json);
    for (int i = 0; i < sample.size(); i++) {
      writeField(labels.name(i), sample.type(i), json);
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private static void writeField(String name, SignalType type, JsonGenerator json)
      throws IOException {
    json.writeStartObject();
    switch (type) {
      case FLOAT -> json.writeStringField("type", "double");
      case INTEGER -> json.writeStringField("type", "int64");
      case BOOLEAN -> json.writeStringField("type", "boolean");
      case COMPLEX -> {
        // VILLASnode writes "unknown", which JsonConverter refuses.
        json.writeStringField("type", "struct");
        json.writeArrayFieldStart("fields");
        writeField("real", SignalType.FLOAT, json);
        writeField("imag", SignalType.FLOAT, json);
        json.writeEndArray();
      }
    }
    json.writeBooleanField("optional", false);
    json.writeStringField("field", name);
    json.writeEndObject();
  }
}
