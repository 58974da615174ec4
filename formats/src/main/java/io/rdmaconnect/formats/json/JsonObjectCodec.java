package io.rdmaconnect.formats.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleBatch;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.formats.SampleReader;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.UnicodeReader;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A JSON format with an object for each sample: an array in a message, one by one in a file. */
abstract class JsonObjectCodec extends SampleCodec {
  private final JsonOutput output;

  JsonObjectCodec(FormatSettings settings) {
    super(settings);
    output = new JsonOutput(settings.number(FormatKey.INDENT), settings.flag(FormatKey.COMPACT));
  }

  /** Reads from the object's start to its end. */
  abstract void readObject(JsonParser json, Sample into) throws IOException;

  abstract void writeObject(Sample sample, JsonGenerator json) throws IOException;

  @Override
  protected final void decodeMessage(byte[] bytes, int from, int to, SampleBatch into) {
    try (JsonParser json = Json.FACTORY.createParser(bytes, from, to - from)) {
      while (findObject(json)) {
        readObject(json, into.add());
      }
    } catch (IOException fault) {
      throw Json.notJson(fault);
    }
  }

  /** The signals that the last object read has named. */
  Signals lastSignals() {
    return Signals.UNDECLARED;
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
  protected final SampleReader openFile(InputStream in) {
    return new SampleReader() {
      private @Nullable JsonParser json;

      @Override
      public boolean read(Sample into) throws IOException {
        try {
          json = json == null ? Json.FACTORY.createParser(UnicodeReader.open(in)) : json;
          if (!findObject(json)) {
            return false;
          }
          readObject(json, into);
          return true;
        } catch (JsonProcessingException | CharConversionException fault) {
          throw Json.notJson(fault);
        }
      }

      @Override
      public Signals signals() {
        return lastSignals();
      }

      @Override
      public String position() {
        return "Line " + (json == null ? 1 : json.currentLocation().getLineNr());
      }
    };
  }

  @Override
  protected final void encodeSample(Sample sample, ByteSink out) {
    output.append(sample, this::writeObject, out);
  }

  @Override
  protected final void encodeInFile(Sample sample, ByteSink out) {
    encodeSample(sample, out);
    out.put('\n');
  }

  @Override
  protected final void beginMessage(ByteSink out) {
    out.put('[');
  }

  @Override
  protected final void separateSamples(ByteSink out) {
    out.put(',');
  }

  @Override
  protected final void endMessage(ByteSink out) {
    out.put(']');
  }
}
