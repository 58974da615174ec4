package io.rdmaconnect.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One line of {@code jsonl}, with the fields that the command line adds. It holds a sample, or the
 * bytes of a value, and may say which Kafka record it was. Fill it and write it, or read into it.
 */
public final class JsonLine {
  /** What a line holds. */
  public enum Content {
    /** Neither {@code values} nor {@code value}. */
    NONE,
    SAMPLE,
    BYTES
  }

  private final Sample sample = new Sample();
  private Content content = Content.NONE;
  private byte @Nullable [] value;
  private byte @Nullable [] key;
  private @Nullable String topic;
  private int partition = -1;
  private long offset = -1;

  public JsonLine clear() {
    sample.clear();
    content = Content.NONE;
    value = null;
    key = null;
    topic = null;
    partition = -1;
    offset = -1;
    return this;
  }

  public Content content() {
    return content;
  }

  /** The line's own sample, which the next read replaces. */
  public Sample sample() {
    return sample;
  }

  /** Copies the sample in. */
  public JsonLine setSample(Sample source) {
    sample.copyFrom(source);
    content = Content.SAMPLE;
    return this;
  }

  /** The bytes, or null for a tombstone. */
  public byte @Nullable [] value() {
    return value;
  }

  public JsonLine setValue(byte @Nullable [] value) {
    this.value = value;
    content = Content.BYTES;
    return this;
  }

  public byte @Nullable [] key() {
    return key;
  }

  /** Written as {@code key} if it is UTF-8, and else as {@code key_base64}. */
  public JsonLine setKey(byte @Nullable [] key) {
    this.key = key;
    return this;
  }

  public @Nullable String topic() {
    return topic;
  }

  /** The partition, or -1 if the line has none. */
  public int partition() {
    return partition;
  }

  /** The offset, or -1 if the line has none. */
  public long offset() {
    return offset;
  }

  /** A line with a topic always has {@code key}, which may be null. */
  public JsonLine setPosition(String topic, int partition, long offset) {
    this.topic = topic;
    this.partition = partition;
    this.offset = offset;
    return this;
  }

  /** Appends the line and its line feed. */
  public void writeTo(ByteSink out) {
    out.put('{');
    if (content == Content.SAMPLE) {
      writeSampleFields(sample, out);
    } else {
      writeBase64(value, out.putAscii("\"value\":"));
    }
    if (topic != null) {
      Json.writeString(topic, out.putAscii(",\"topic\":"));
      out.putAscii(",\"partition\":").putDecimal(partition);
      out.putAscii(",\"offset\":").putDecimal(offset);
    }
    if (key != null) {
      writeKey(key, out);
    } else if (topic != null) {
      out.putAscii(",\"key\":null");
    }
    out.put('}').put('\n');
  }

  static void writeSampleFields(Sample sample, ByteSink out) {
    out.putAscii("\"sequence\":").putAscii(Long.toUnsignedString(sample.sequence()));
    out.putAscii(",\"origin_ns\":").putDecimal(sample.originNanos());
    Json.writeValues(sample, out.putAscii(",\"values\":"));
  }

  private static void writeKey(byte[] key, ByteSink out) {
    String text = new String(key, UTF_8);
    if (Arrays.equals(text.getBytes(UTF_8), key)) {
      Json.writeString(text, out.putAscii(",\"key\":"));
    } else {
      writeBase64(key, out.putAscii(",\"key_base64\":"));
    }
  }

  private static void writeBase64(byte @Nullable [] bytes, ByteSink out) {
    if (bytes == null) {
      out.putAscii("null");
    } else {
      out.put('"').put(Base64.getEncoder().encode(bytes)).put('"');
    }
  }

  /**
   * Replaces all fields with those of one line of UTF-8. Unknown fields are passed over.
   *
   * @throws FormatException if it is not one whole JSON object, or does not fit declared signals
   */
  public JsonLine parse(byte[] bytes, int from, int length, Signals signals) {
    clear();
    try (JsonParser json = Json.FACTORY.createParser(bytes, from, length)) {
      json.nextToken();
      Json.expect(
          json,
          JsonToken.START_OBJECT,
          "The line's start",
          "'{', with one JSON object on each line");
      for (String name; (name = Json.nextField(json)) != null; ) {
        readField(name.toLowerCase(Locale.ROOT), json, signals);
      }
      if (json.nextToken() != null) {
        throw Json.unexpected(json, "What follows the object", "on a line of its own");
      }
    } catch (IOException fault) {
      throw Json.notJson(fault);
    }
    if (content == Content.SAMPLE && signals.isDeclared()) {
      sample.conformTo(signals);
    }
    return this;
  }

  private void readField(String name, JsonParser json, Signals signals) throws IOException {
    switch (name) {
      case "sequence" -> sample.setSequence(Json.readUnsigned(json, name));
      case "origin_ns" -> sample.setOriginNanos(Json.readLong(json, name));
      case "values" -> {
        Json.readValues(json, name, signals, sample);
        content = Content.SAMPLE;
      }
      case "value" -> setValue(readBase64(json, name));
      case "key_base64" -> key = readBase64(json, name);
      case "key" -> {
        String text = readText(json, name);
        key = text == null ? key : text.getBytes(UTF_8);
      }
      case "topic" -> topic = readText(json, name);
      case "partition" -> partition = json.getIntValue();
      case "offset" -> offset = Json.readLong(json, name);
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
}
