package io.rdmaconnect.cli.options;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.formats.UnicodeReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads config files, which are small enough to hold whole. */
public final class TextFiles {
  private static final int MAX_BYTES = 16 << 20;

  private TextFiles() {}

  public static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw Failure.of(file + " is over 16 MiB, so it is no config. Check the path.");
      }
      String text = UnicodeReader.open(new ByteArrayInputStream(bytes)).readAllAsString();
      if (text.contains("\uFFFD")) {
        throw new CharacterCodingException();
      }
      return text;
    } catch (IOException e) {
      throw Failure.cannot("read " + file, e);
    }
  }

  public static boolean isJson(String text) {
    String start = text.stripLeading();
    return start.startsWith("{") || start.startsWith("[");
  }

  public static JsonNode parseJson(Path file, String text) {
    try {
      return JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build()
          .readTree(text);
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      String why = e.getOriginalMessage().replaceAll(" \\([^(]*\\[Source: .*", "");
      throw Failure.of(
          file + (at == null ? "" : ", line " + at.getLineNr()) + ": This is not JSON. " + why, e);
    }
  }
}
