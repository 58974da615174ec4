package io.rdmaconnect.lab.kafka;

import io.rdmaconnect.lab.machine.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;

final class PropertiesFile {
  private PropertiesFile() {}

  /** Writes the settings as Kafka reads them: in ASCII, with escapes for anything else. */
  static Path write(Workspace workspace, String name, Map<String, String> settings) {
    Properties properties = new Properties();
    properties.putAll(settings);
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      properties.store(text, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return workspace.write(name + ".properties", text.toString(StandardCharsets.US_ASCII));
  }
}
