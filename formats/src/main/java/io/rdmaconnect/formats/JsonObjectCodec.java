package io.rdmaconnect.formats;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A JSON format with an object for each sample: an array in a message, one by one in a file. */
abstract class JsonObjectCodec extends SampleCodec {
  private final JsonLayout layout;
  private final ByteSink compact = new ByteSink();

  JsonObjectCodec(FormatSettings settings) {
    super(settings);
    layout = new JsonLayout(settings.number(FormatKey.INDENT), settings.flag(FormatKey.COMPACT));
  }

  /** Reads from the object's start to its end. */
  abstract void readObject(JsonParser json, Sample into) throws IOException;

  abstract void writeObject(Sample sample, ByteSink out);

  @Override
  final void decodeMessage(byte[] bytes, int from, int to, SampleBatch into) {
    try (JsonParser json = Json.FACTORY.createParser(bytes, from, to - from)) {
      while (findObject(json)) {
        readObject(json, into.add());
      }
    } catch (IOException fault) {
      throw Json.notJson(fault);
    }
  }

  private static boolean findObject(JsonParser json) throws IOException {
    JsonToken token = json.nextToken();
    while (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
      token = json.nextToken();
    }
    if (token != null) {
      Json.expect(json, JsonToken.START_OBJECT, "A sample", "a JSON object");
    }
    return token != null;
  }

  @Override
  final SampleReader openFile(InputStream in) {
    return new SampleReader() {
      private @Nullable JsonParser json;

      @Override
      public boolean read(Sample into) throws IOException {
        if (json == null) {
          json = Json.FACTORY.createParser(new TextInput(in));
        }
        try {
          if (!findObject(json)) {
            return false;
          }
          readObject(json, into);
          return true;
        } catch (JsonProcessingException fault) {
          throw Json.notJson(fault).at(position());
        } catch (FormatException fault) {
          throw fault.at(position());
        }
      }

      @Override
      public String position() {
        return "Line " + (json == null ? 1 : json.currentLocation().getLineNr());
      }
    };
  }

  @Override
  final void encodeSample(Sample sample, ByteSink out) {
    writeObject(sample, compact.clear());
    layout.copy(compact, out);
  }

  @Override
  final void encodeInFile(Sample sample, ByteSink out) {
    encodeSample(sample, out);
    out.put('\n');
  }

  @Override
  final void beginMessage(ByteSink out) {
    out.put('[');
  }

  @Override
  final void separateSamples(ByteSink out) {
    out.put(',');
  }

  @Override
  final void endMessage(ByteSink out) {
    out.put(']');
  }
}
