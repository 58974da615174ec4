package io.rdmaconnect.formats;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Locale;

/** VILLASnode's {@code json}: {@code ts.origin}, {@code sequence} and {@code data}. */
final class JsonCodec extends JsonObjectCodec {
  private static final String TIME_SHAPE = "[seconds, nanoseconds]";

  JsonCodec(FormatSettings settings) {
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
  void writeObject(Sample sample, ByteSink out) {
    out.putAscii("{\"ts\":{\"origin\":[").putDecimal(sample.originSeconds());
    out.put(',').putDecimal(sample.originNanoOfSecond());
    out.putAscii("]},\"sequence\":").putAscii(Long.toUnsignedString(sample.sequence()));
    Json.writeValues(sample, out.putAscii(",\"data\":"));
    out.put('}');
  }
}
