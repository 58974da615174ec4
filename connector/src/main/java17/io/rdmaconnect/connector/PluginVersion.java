package io.rdmaconnect.connector;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** The version that the build wrote into the jar. */
public final class PluginVersion {
  private static final String UNKNOWN = "unknown";

  private PluginVersion() {}

  public static String get() {
    try (InputStream in = PluginVersion.class.getResourceAsStream("version.txt")) {
      return in == null ? UNKNOWN : new String(in.readAllBytes(), StandardCharsets.UTF_8).strip();
    } catch (IOException e) {
      return UNKNOWN;
    }
  }
}
