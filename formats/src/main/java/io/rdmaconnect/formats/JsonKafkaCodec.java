package io.rdmaconnect.formats;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** VILLASnode's {@code json.kafka}: the schema and payload that Connect's JsonConverter reads. */
final class JsonKafkaCodec extends JsonObjectCodec {
  private static final String TIMESTAMP = "timestamp";
  private static final String SEQUENCE = "sequence";
  private static final long NANOS_PER_MILLI = 1_000_000;

  private final byte @Nullable [] givenSchema;
  private final ValueOrder order = new ValueOrder(signals);
  private final List<String> names = new ArrayList<>();
  private final List<byte[]> quotedNames = new ArrayList<>();

  JsonKafkaCodec(FormatSettings settings) {
    super(settings);
    givenSchema = settings.text(FormatKey.SCHEMA).map(JsonKafkaCodec::compacted).orElse(null);
    if (signals.list().stream().anyMatch(signal -> signal.name().equals(TIMESTAMP))) {
      throw new FormatException("json.kafka has a field timestamp of its own. Rename that signal.");
    }
  }

  private static byte[] compacted(String schema) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonParser json = Json.FACTORY.createParser(schema);
        JsonGenerator copy = Json.FACTORY.createGenerator(bytes)) {
      json.nextToken();
      copy.copyCurrentStructure(json);
    } catch (IOException fault) {
      throw Json.notJson(fault);
    }
    return bytes.toByteArray();
  }

  @Override
  void readObject(JsonParser json, Sample into) throws IOException {
    int payloads = 0;
    for (String name; (name = Json.nextField(json)) != null; ) {
      if (name.equalsIgnoreCase("payload")) {
        readPayload(json, into.clear());
        payloads++;
      } else {
        json.skipChildren();
      }
    }
    if (payloads != 1) {
      throw new FormatException("The sample must have one field payload. Check the format.");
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

  private boolean isOwnField(String name, String own) {
    return name.equals(own)
        || (name.equalsIgnoreCase(own)
            && signals.list().stream().noneMatch(signal -> signal.name().equals(name)));
  }

  @Override
  void writeObject(Sample sample, ByteSink out) {
    out.putAscii("{\"schema\":");
    if (givenSchema == null) {
      writeSchema(sample, out);
    } else {
      out.put(givenSchema);
    }
    long millis = Math.floorDiv(sample.originNanos(), NANOS_PER_MILLI);
    out.putAscii(",\"payload\":{\"timestamp\":").putDecimal(millis);
    out.putAscii(",\"sequence\":").putDecimal(sample.sequence());
    for (int i = 0; i < sample.size(); i++) {
      Json.writeValue(sample, i, out.put(',').put(quotedName(i)).put(':'));
    }
    out.put('}').put('}');
  }

  private void writeSchema(Sample sample, ByteSink out) {
    out.putAscii(
        """
        {"type":"struct","name":"villas-node.Value","fields":[\
        {"type":"int64","optional":false,"field":"timestamp"},\
        {"type":"int64","optional":false,"field":"sequence"}\
        """);
    for (int i = 0; i < sample.size(); i++) {
      out.putAscii(",{\"type\":").putAscii(connectType(sample.type(i)));
      out.putAscii(",\"optional\":false,\"field\":").put(quotedName(i)).put('}');
    }
    out.put(']').put('}');
  }

  private static String connectType(SignalType type) {
    return switch (type) {
      case FLOAT -> "\"double\"";
      case INTEGER -> "\"int64\"";
      case BOOLEAN -> "\"boolean\"";
      // VILLASnode writes "unknown", which JsonConverter refuses.
      case COMPLEX ->
          """
          "struct","fields":[{"type":"double","optional":false,"field":"real"},\
          {"type":"double","optional":false,"field":"imag"}]\
          """;
    };
  }

  private byte[] quotedName(int index) {
    while (quotedNames.size() <= index) {
      ByteSink name = new ByteSink();
      Json.writeString(signals.name(quotedNames.size()), name);
      quotedNames.add(name.toByteArray());
    }
    return quotedNames.get(index);
  }
}
