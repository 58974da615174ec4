package io.rdmaconnect.common.config;

import io.rdmaconnect.common.SafeText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Function;

/**
 * Reads declared keys from a config. A bad value is noted as a fault of its key and reads as the
 * default, so that one pass finds every fault.
 */
public final class ConfigValues {
  private final Map<String, String> config;
  private final Map<String, String> faults = new LinkedHashMap<>();

  public ConfigValues(Map<String, String> config) {
    this.config = config;
  }

  /** Whether the config gives the key a value, good or bad. */
  public boolean isSet(Declared key) {
    return key.declaration().rule().isSet(config.get(key.declaration().name()));
  }

  /** The value in its plain spelling, or else the default, or else an empty text. */
  public String text(Declared key) {
    ConfigKey declaration = key.declaration();
    String given = config.get(declaration.name());
    if (given != null && isSet(key)) {
      try {
        return declaration.rule().check(given);
      } catch (IllegalArgumentException e) {
        fault(key, String.valueOf(e.getMessage()));
      }
    }
    return Objects.requireNonNullElse(declaration.defaultValue(), "");
  }

  public boolean flag(Declared key) {
    return Boolean.parseBoolean(text(key));
  }

  public int number(Declared key) {
    return Integer.parseInt(text(key));
  }

  /** The number of a key that has no default. */
  public OptionalInt optionalNumber(Declared key) {
    String text = text(key);
    return text.isEmpty() ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(text));
  }

  public double decimal(Declared key) {
    return Double.parseDouble(text(key));
  }

  public Duration millis(Declared key) {
    return Duration.ofMillis(number(key));
  }

  /** The enum constant that has the name of the chosen word. */
  public <E extends Enum<E>> E choice(Declared key, Class<E> type) {
    return Enum.valueOf(type, text(key).toUpperCase(Locale.ROOT));
  }

  /** The items between commas. An {@link IllegalArgumentException} of the parser is a fault. */
  public <T> List<T> list(Declared key, Function<String, T> parser) {
    List<T> items = new ArrayList<>();
    for (String item : text(key).split(",", -1)) {
      try {
        if (!item.isBlank()) {
          items.add(parser.apply(item.strip()));
        }
      } catch (IllegalArgumentException e) {
        fault(key, String.valueOf(e.getMessage()));
      }
    }
    return List.copyOf(items);
  }

  /** Notes a fault. Only a key's first is kept, since later ones tend to follow from it. */
  public void fault(Declared key, String causeAndRemedy) {
    faults.putIfAbsent(key.declaration().name(), SafeText.oneLine(causeAndRemedy));
  }

  /** Whether the key's value is bad, or a fault was noted on it. */
  public boolean isFaulty(Declared key) {
    var _ = text(key);
    return faults.containsKey(key.declaration().name());
  }

  /** The cause and remedy of each fault found so far, by the name of its key. */
  public Map<String, String> faults() {
    return Collections.unmodifiableMap(faults);
  }
}
