package io.rdmaconnect.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatProvider;
import io.rdmaconnect.formats.JsonLine;
import io.rdmaconnect.formats.Signals;
import java.io.IOException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes and parses one line of {@code jsonl}. */
public final class JsonLineSyntax implements FormatProvider.LineSyntax {
  private final JsonOutput output = new JsonOutput(0, true);

  @Override
  public void write(JsonLine line, ByteSink out) {
    output.append(line, JsonLineSyntax::writeLine, out);
    out.put('\n');
  }

  private static void writeLine(JsonLine line, JsonGenerator json) throws IOException {
    byte[] value = line.value();
    byte[] key = line.key();
    json.writeStartObject();
    if (line.content() == JsonLine.Content.SAMPLE) {
      Json.writeUnsigned("sequence", line.sample().sequence(), json);
      json.writeNumberField("origin_ns", line.sample().originNanos());
      Json.writeValues("values", line.sample(), json);
    } else if (value != null) {
      json.writeBinaryField("value", value);
    } else {
      json.writeNullField("value");
    }
    if (line.topic() != null) {
      writeText("topic", line.topic(), json);
      json.writeNumberField("partition", line.partition());
      json.writeNumberField("offset", line.offset());
    }
    if (key != null) {
      String text = new String(key, UTF_8);
      // A reader takes U+FFFD for a sign that the file's encoding has garbled the key.
      if (text.contains("\uFFFD")) {
        json.writeBinaryField("key_base64", key);
      } else {
        writeText("key", text, json);
      }
    } else if (line.topic() != null) {
      json.writeNullField("key");
    }
    if (line.more() > 0) {
      json.writeNumberField("more", line.more());
    }
    if (line.stream() != null) {
      writeText("stream", line.stream(), json);
    }
    json.writeEndObject();
  }

  @Override
  public void parse(byte[] bytes, int from, int length, Signals signals, JsonLine into) {
    try {
      parse(Json.FACTORY.createParser(bytes, from, length), signals, into);
    } catch (IOException fault) {
      throw Json.notJson(fault);
    }
  }

  static void parse(JsonParser json, Signals signals, JsonLine into) {
    into.clear();
    try (json) {
      json.nextToken();
      Json.expect(
          json,
          JsonToken.START_OBJECT,
          "The line's start",
          "'{', with one JSON object on each line");
      for (String name; (name = Json.nextField(json)) != null; ) {
        readField(name.toLowerCase(Locale.ROOT), json, signals, into);
      }
      if (json.nextToken() != null) {
        throw Json.unexpected(json, "What follows the object", "on a line of its own");
      }
    } catch (IOException fault) {
      throw Json.notJson(fault);
    }
    if (into.content() == JsonLine.Content.SAMPLE && signals.isDeclared()) {
      into.sample().conformTo(signals);
    }
  }

  private static void readField(String name, JsonParser json, Signals signals, JsonLine line)
      throws IOException {
    switch (name) {
      case "sequence" -> line.sample().setSequence(Json.readUnsigned(json, name));
      case "origin_ns" -> line.sample().setOriginNanos(Json.readLong(json, name));
      case "values" -> {
        Json.readValues(json, name, signals, line.sample());
        line.setSample(line.sample());
      }
      case "value" -> line.setValue(readBase64(json, name));
      case "key_base64" -> line.setKey(readBase64(json, name));
      case "key" -> {
        String text = readText(json, name);
        line.setKey(text == null ? line.key() : text.getBytes(UTF_8));
      }
      case "topic" -> line.setPosition(readText(json, name), line.partition(), line.offset());
      case "partition" -> line.setPosition(line.topic(), json.getIntValue(), line.offset());
      case "offset" -> line.setPosition(line.topic(), line.partition(), Json.readLong(json, name));
      case "stream" -> line.setStream(json.skipChildren().getValueAsString());
      case "more" -> line.setMore(json.skipChildren().getValueAsLong());
      default -> json.skipChildren();
    }
  }

  private static @Nullable String readText(JsonParser json, String name) throws IOException {
    if (json.currentToken() == JsonToken.VALUE_NULL) {
      return null;
    }
    Json.expect(json, JsonToken.VALUE_STRING, name, "a string or null");
    return json.getText();
  }

  private static byte @Nullable [] readBase64(JsonParser json, String name) throws IOException {
    if (json.currentToken() == JsonToken.VALUE_NULL) {
      return null;
    }
    Json.expect(json, JsonToken.VALUE_STRING, name, "a string of Base64, or null");
    try {
      return json.getBinaryValue();
    } catch (JsonProcessingException | IllegalArgumentException notBase64) {
      throw new FormatException(
          name + " is not a whole string of Base64. Encode it, with padding.");
    }
  }

  /** A peer chose the text, and a terminal may show it. */
  private static void writeText(String name, String text, JsonGenerator json) throws IOException {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isISOControl(text.charAt(i))) {
        json.writeFieldName(name);
        json.writeRawValue(
            '"'
                + SafeText.inJson(
                    String.valueOf(JsonStringEncoder.getInstance().quoteAsString(text)))
                + '"');
        return;
      }
    }
    json.writeStringField(name, text);
  }
}
