package io.rdmaconnect.cli.options;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.cli.console.Failure;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** One connector's keys, from a file. */
public record ConnectorConfig(String name, Map<String, String> keys) {
  /** Reads a REST body, a bare JSON config, an array of either, or a properties file. */
  public static List<ConnectorConfig> read(Path file) {
    String text = TextFiles.read(file);
    if (!TextFiles.isJson(text)) {
      return List.of(ofProperties(file, text));
    }
    JsonNode root = TextFiles.parseJson(file, text);
    List<ConnectorConfig> configs = new ArrayList<>();
    for (JsonNode body : root.isArray() ? root : List.of(root)) {
      configs.add(ofJson(file, body));
    }
    if (configs.isEmpty()) {
      throw Failure.of(file + " holds no connector. Give a REST body or a properties file.");
    }
    return configs;
  }

  private static ConnectorConfig ofJson(Path file, JsonNode body) {
    Map<String, String> keys = new TreeMap<>();
    for (var field : (body.has("config") ? body.get("config") : body).properties()) {
      if (field.getValue().isContainerNode()) {
        throw Failure.of(
            "%s: %s is a JSON array or object, but Connect takes only text. Join a list with commas."
                .formatted(file, field.getKey()));
      }
      keys.put(field.getKey(), field.getValue().asText(""));
    }
    return new ConnectorConfig(
        body.path("name").asText(keys.getOrDefault("name", file.toString())), keys);
  }

  private static ConnectorConfig ofProperties(Path file, String text) {
    var properties = new Properties();
    try {
      properties.load(new StringReader(text));
    } catch (IOException | IllegalArgumentException e) {
      throw Failure.of(file + " is neither JSON nor properties: " + e.getMessage(), e);
    }
    Map<String, String> keys = new TreeMap<>();
    properties.stringPropertyNames().forEach(key -> keys.put(key, properties.getProperty(key)));
    return new ConnectorConfig(keys.getOrDefault("name", file.toString()), keys);
  }
}
