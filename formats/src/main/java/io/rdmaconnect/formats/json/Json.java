package io.rdmaconnect.formats.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.codec.Numbers;
import java.io.IOException;
import java.math.BigInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values in JSON, as all the JSON formats spell them. */
final class Json {
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          // Python's json module writes NaN and Infinity bare.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(32)
                  .maxNameLength(2048)
                  .maxStringLength(4 << 20)
                  .build())
          .build();

  /** As JavaScript writes 64-bit integers. */
  private static final Pattern QUOTED_INTEGER = Pattern.compile("0|-?[1-9]\\d{0,18}");

  private Json() {}

  static FormatException notJson(IOException fault) {
    String cause =
        fault instanceof JsonProcessingException json
            ? json.getOriginalMessage()
            : fault.toString();
    // What follows is Jackson's note on its own settings.
    String brief =
        String.valueOf(cause).replaceFirst("(?s) \\((start marker|for \\w+ starting) at.*", "");
    return new FormatException(
        "It is not valid JSON ("
            + SafeText.shorten(brief, 200)
            + "). Mend it, or check the format.");
  }

  static FormatException unexpected(JsonParser json, String what, String wanted)
      throws IOException {
    JsonToken token = json.currentToken();
    String found = token == null ? "missing" : SafeText.quote(json.getText());
    return new FormatException(what + " is " + found + ", and must be " + wanted + ".");
  }

  static void expect(JsonParser json, JsonToken token, String what, String wanted)
      throws IOException {
    if (json.currentToken() != token) {
      throw unexpected(json, what, wanted);
    }
  }

  /** Moves to the next field's value and returns its name, or returns null at the object's end. */
  static @Nullable String nextField(JsonParser json) throws IOException {
    String name = json.nextFieldName();
    if (name != null) {
      json.nextToken();
    }
    return name;
  }

  static long readLong(JsonParser json, String what) throws IOException {
    if (json.currentToken() == JsonToken.VALUE_NUMBER_INT && !isBig(json)) {
      return json.getLongValue();
    }
    return readWhole(json, what, false);
  }

  static long readUnsigned(JsonParser json, String what) throws IOException {
    if (json.currentToken() == JsonToken.VALUE_NUMBER_INT && !isBig(json)) {
      return json.getLongValue();
    }
    return readWhole(json, what, true);
  }

  private static long readWhole(JsonParser json, String what, boolean unsigned) throws IOException {
    BigInteger whole = Numbers.parseWhole(json.getText());
    if (whole == null || whole.bitLength() > (unsigned && whole.signum() > 0 ? 64 : 63)) {
      throw unexpected(json, what, "a whole number of at most 64 bits");
    }
    return whole.longValue();
  }

  private static boolean isBig(JsonParser json) throws IOException {
    return json.getNumberType() == JsonParser.NumberType.BIG_INTEGER;
  }

  static void readValues(JsonParser json, String field, Signals signals, Sample into)
      throws IOException {
    expect(json, JsonToken.START_ARRAY, field, "an array");
    if (into.size() > 0) {
      throw new FormatException("The sample has " + field + " twice. Remove one.");
    }
    while (json.nextToken() != JsonToken.END_ARRAY) {
      readValue(json, signals, into);
    }
  }

  static void readValue(JsonParser json, Signals signals, Sample into) throws IOException {
    JsonToken token = json.currentToken();
    int index = into.size();
    if (token == JsonToken.VALUE_TRUE || token == JsonToken.VALUE_FALSE) {
      into.addBoolean(token == JsonToken.VALUE_TRUE);
    } else if (token == JsonToken.START_OBJECT) {
      readComplex(json, into);
    } else if (token == JsonToken.VALUE_NUMBER_INT && !isBig(json)) {
      long whole = json.getLongValue();
      if (whole == 0 && json.getTextLength() > 1) {
        into.addFloat(-0.0);
      } else {
        into.addInteger(whole);
      }
    } else if (signals.type(index) == SignalType.INTEGER
        || (token == JsonToken.VALUE_STRING && QUOTED_INTEGER.matcher(json.getText()).matches())
        || (token == JsonToken.VALUE_NUMBER_INT && !signals.isDeclared())) {
      // Not through a double, which would round it.
      into.addInteger(readWhole(json, "Value " + index, false));
    } else {
      into.addFloat(readDouble(json, index));
    }
  }

  private static double readDouble(JsonParser json, int index) throws IOException {
    JsonToken token = json.currentToken();
    if (token != null && token.isNumeric() && Double.isFinite(json.getDoubleValue())) {
      return json.getDoubleValue();
    }
    try {
      return Numbers.parseFloat(String.valueOf(json.getText()));
    } catch (NumberFormatException notANumber) {
      throw unexpected(
          json,
          "Value " + index,
          "a number that fits 64 bits, true, false, \"NaN\", \"Infinity\", \"-Infinity\" or {\"real\":1,\"imag\":0}");
    }
  }

  private static void readComplex(JsonParser json, Sample into) throws IOException {
    double real = 0;
    double imaginary = 0;
    int seen = 0;
    for (String name; (name = nextField(json)) != null; ) {
      if (name.equalsIgnoreCase("real")) {
        real = readDouble(json, into.size());
        seen += 1;
      } else if (name.equalsIgnoreCase("imag")) {
        imaginary = readDouble(json, into.size());
        seen += 1 << 16;
      } else {
        break;
      }
    }
    if (seen != (1 << 16) + 1 || json.currentToken() != JsonToken.END_OBJECT) {
      throw new FormatException(
          "Value "
              + into.size()
              + " is an object, so it must have the fields real and imag alone.");
    }
    into.addComplex(real, imaginary);
  }

  static void writeUnsigned(String field, long value, JsonGenerator json) throws IOException {
    json.writeFieldName(field);
    json.writeNumber(Long.toUnsignedString(value));
  }

  static void writeValues(String field, Sample sample, JsonGenerator json) throws IOException {
    json.writeArrayFieldStart(field);
    for (int i = 0; i < sample.size(); i++) {
      writeValue(sample, i, json);
    }
    json.writeEndArray();
  }

  /** Jackson writes NaN and the infinities as strings. */
  static void writeValue(Sample sample, int index, JsonGenerator json) throws IOException {
    switch (sample.type(index)) {
      case FLOAT -> json.writeNumber(sample.getFloat(index));
      case INTEGER -> json.writeNumber(sample.getInteger(index));
      case BOOLEAN -> json.writeBoolean(sample.getBoolean(index));
      case COMPLEX -> {
        json.writeStartObject();
        json.writeNumberField("real", (double) sample.getReal(index));
        json.writeNumberField("imag", (double) sample.getImaginary(index));
        json.writeEndObject();
      }
    }
  }
}
