package io.rdmaconnect.cli.villas;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.options.TextFiles;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Reads a VILLASnode config in either syntax, with the files that it includes. */
final class ConfigFile {
  private static final String INCLUDE = "@include";
  private static final int MAX_INCLUDE_DEPTH = 10;

  private ConfigFile() {}

  static JsonNode read(Path file) {
    return read(file, 0);
  }

  private static JsonNode read(Path file, int depth) {
    if (depth > MAX_INCLUDE_DEPTH) {
      throw Failure.of(file + " is included more than 10 deep. See whether it includes itself.");
    }
    String text = TextFiles.read(file);
    return expand(
        TextFiles.isJson(text)
            ? TextFiles.parseJson(file, text)
            : Libconfig.parse(file.toString(), text, name -> settingsIn(name, file, depth)),
        file,
        depth);
  }

  /** A value that is the text {@code @include FILE} stands for that file's content. */
  private static JsonNode expand(JsonNode value, Path file, int depth) {
    if (value.isTextual() && value.asText().startsWith(INCLUDE + " ")) {
      return include(value.asText().substring(INCLUDE.length()).strip(), file, depth);
    }
    if (value instanceof ObjectNode group) {
      group.properties().forEach(each -> each.setValue(expand(each.getValue(), file, depth)));
    }
    return value;
  }

  private static ObjectNode settingsIn(String name, Path from, int depth) {
    if (include(name, from, depth) instanceof ObjectNode settings) {
      return settings;
    }
    throw Failure.of(from + " includes " + name + ", which holds a list. Include settings.");
  }

  private static JsonNode include(String name, Path from, int depth) {
    try {
      return read(from.resolveSibling(name), depth + 1);
    } catch (InvalidPathException e) {
      throw Failure.of(from + " includes " + name + ", which is no file's name.", e);
    }
  }
}
