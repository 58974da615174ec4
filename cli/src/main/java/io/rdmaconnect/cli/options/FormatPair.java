package io.rdmaconnect.cli.options;

import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import java.util.HashMap;
import java.util.Map;

/** The format that a command reads and the one that it writes, with the same signals. */
public record FormatPair(FormatSettings from, FormatSettings to) {
  private static final String OPTION_PREFIX = "format.";

  /** A format's name, and the options meant for it alone, by names such as {@code separator}. */
  public record Side(String format, Map<String, String> options) {}

  /** Applies each format key to whichever formats accept it. A key that neither accepts fails. */
  public static FormatPair of(CommandConfig keys, Side from, Side to) {
    return new FormatPair(settings(keys, from, to), settings(keys, to, from));
  }

  private static FormatSettings settings(CommandConfig keys, Side side, Side other) {
    Map<String, String> own = new HashMap<>(keys.asMap());
    for (FormatKey key : FormatKey.values()) {
      if (!key.appliesTo(side.format()) && key.appliesTo(other.format())) {
        own.remove(key.key());
      }
    }
    side.options()
        .forEach(
            (name, value) -> {
              String key = name.startsWith(OPTION_PREFIX) ? name : OPTION_PREFIX + name;
              if (FormatKey.named(key).isEmpty()) {
                throw Failure.usage(CommandConfig.KEYS.explainUnknown(key));
              }
              own.put(key, value);
            });
    own.put(FormatKey.FORMAT.key(), side.format());
    return CommandConfig.formatOf(own);
  }
}
