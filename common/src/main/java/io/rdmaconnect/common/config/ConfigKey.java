package io.rdmaconnect.common.config;

import org.jspecify.annotations.Nullable;

/**
 * The declaration of a config key. Parsing, the worker's validation, the command line and the
 * reference are all made from it.
 *
 * @param name the key as users write it
 * @param defaultValue the default as text, or null where it follows from other keys or the device
 * @param group the heading under which the reference lists the key
 */
public record ConfigKey(
    String name,
    Rule rule,
    @Nullable String defaultValue,
    String group,
    Importance importance,
    String help)
    implements Declared {

  /** How likely it is that a user must set the key, as Kafka grades it. */
  public enum Importance {
    HIGH,
    MEDIUM,
    LOW
  }

  public ConfigKey withHelp(String text) {
    return new ConfigKey(name, rule, defaultValue, group, importance, text);
  }

  @Override
  public ConfigKey declaration() {
    return this;
  }
}
