package io.rdmaconnect.compatibility;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Where the release's files are, and how those of JSON lines are read and written. */
final class Pinned {
  /** What the release promised. Each release replaces these lists. */
  static final Path INTERFACE = Path.of("src/test/resources/interface");

  /** What a release wrote in version 1 of the formats. These files are never replaced. */
  static final Path FORMAT_1 = Path.of("src/test/resources/format-1");

  static final ObjectMapper JSON =
      new ObjectMapper().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);

  private Pinned() {}

  static <T> List<T> read(Path file, Class<T> type) throws IOException {
    List<T> lines = JSON.readerFor(type).<T>readValues(Files.readString(file)).readAll();
    if (lines.isEmpty()) {
      throw new IOException(file + " is empty, so it would check nothing. Restore it from git.");
    }
    return lines;
  }

  static void write(Path file, List<?> lines) throws IOException {
    var text = new StringBuilder();
    for (Object line : lines) {
      text.append(JSON.writeValueAsString(line)).append('\n');
    }
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }
}
