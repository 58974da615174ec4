package io.rdmaconnect.formats.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import java.io.IOException;
import java.util.Locale;

/** VILLASnode's {@code json}: {@code ts.origin}, {@code sequence} and {@code data}. */
public final class JsonCodec extends JsonObjectCodec {
  private static final String TIME_SHAPE = "[seconds, nanoseconds]";

  public JsonCodec(FormatSettings settings) {
    super(settings);
  }

  @Override
  void readObject(JsonParser json, Sample into) throws IOException {
    boolean hasData = false;
    for (String name; (name = Json.nextField(json)) != null; ) {
      switch (name.toLowerCase(Locale.ROOT)) {
        case "ts" -> readTimes(json, into);
        case "sequence" -> into.setSequence(Json.readUnsigned(json, "sequence"));
        case "data" -> {
          Json.readValues(json, "data", signals, into);
          hasData = true;
        }
        default -> json.skipChildren();
      }
    }
    if (!hasData) {
      throw new FormatException(
          "The sample has no field data. Check the format: jsonl has values, and json.kafka has payload.");
    }
  }

  private static void readTimes(JsonParser json, Sample into) throws IOException {
    Json.expect(json, JsonToken.START_OBJECT, "ts", "an object");
    for (String name; (name = Json.nextField(json)) != null; ) {
      if (name.equalsIgnoreCase("origin")) {
        Json.expect(json, JsonToken.START_ARRAY, "ts.origin", TIME_SHAPE);
        json.nextToken();
        long seconds = Json.readLong(json, "The seconds' place in ts.origin");
        json.nextToken();
        into.setOrigin(seconds, Json.readLong(json, "The nanoseconds' place in ts.origin"));
        json.nextToken();
        Json.expect(json, JsonToken.END_ARRAY, "The end of ts.origin", "the ']' of " + TIME_SHAPE);
      } else {
        json.skipChildren();
      }
    }
  }

  @Override
  void writeObject(Sample sample, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeObjectFieldStart("ts");
    json.writeFieldName("origin");
    json.writeArray(new long[] {sample.originSeconds(), sample.originNanoOfSecond()}, 0, 2);
    json.writeEndObject();
    Json.writeUnsigned("sequence", sample.sequence(), json);
    Json.writeValues("data", sample, json);
    json.writeEndObject();
  }
}
