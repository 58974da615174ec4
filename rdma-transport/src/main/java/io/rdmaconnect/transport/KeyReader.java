package io.rdmaconnect.transport;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Function;

/** Reads single keys. It notes a bad value and goes on with the default, to find every fault. */
final class KeyReader {
  private final Map<String, String> config;
  private final Direction direction;
  private final Map<LinkKey, String> faults = new EnumMap<>(LinkKey.class);

  KeyReader(Map<String, String> config, Direction direction) {
    this.config = config;
    this.direction = direction;
  }

  String text(LinkKey key) {
    String given = key.appliesTo(direction) ? config.get(key.key()) : null;
    return given == null || given.isBlank() ? fallback(key) : given.strip();
  }

  String choice(LinkKey key) {
    String word = text(key).toLowerCase(Locale.ROOT);
    if (key.value().choices().contains(word)) {
      return word;
    }
    fault(key, "'" + word + "' is not one of " + String.join(", ", key.value().choices()) + ".");
    return fallback(key);
  }

  boolean flag(LinkKey key) {
    String word = text(key).toLowerCase(Locale.ROOT);
    if (!word.equals("true") && !word.equals("false")) {
      fault(key, "'" + word + "' is neither true nor false.");
    }
    return word.equals("true");
  }

  int number(LinkKey key) {
    return optionalNumber(key).orElseGet(() -> Integer.parseInt(fallback(key)));
  }

  OptionalInt optionalNumber(LinkKey key) {
    String text = text(key);
    if (text.isEmpty()) {
      return OptionalInt.empty();
    }
    if (text.matches("[+-]?[0-9]{1,10}") && inRange(key, Double.parseDouble(text))) {
      return OptionalInt.of(Integer.parseInt(text));
    }
    outOfRange(key, "a whole number");
    return OptionalInt.empty();
  }

  double decimal(LinkKey key) {
    try {
      double number = new BigDecimal(text(key)).doubleValue();
      if (inRange(key, number)) {
        return number;
      }
      outOfRange(key, "a number");
    } catch (NumberFormatException e) {
      outOfRange(key, "a number");
    }
    return 0;
  }

  Duration millis(LinkKey key) {
    return Duration.ofMillis(number(key));
  }

  <T> List<T> list(LinkKey key, Function<String, T> parser) {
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

  /** Keeps a key's first fault: later ones tend to follow from it. */
  void fault(LinkKey key, String causeAndRemedy) {
    faults.putIfAbsent(key, causeAndRemedy.replaceAll("\\p{Cntrl}", "?"));
  }

  boolean isFaulty(LinkKey key) {
    return faults.containsKey(key);
  }

  void throwAnyFaults() {
    if (!faults.isEmpty()) {
      throw new SettingsException(faults);
    }
  }

  private void outOfRange(LinkKey key, String kind) {
    fault(
        key,
        "'%s' is not %s from %d to %d."
            .formatted(text(key), kind, (long) key.value().min(), (long) key.value().max()));
  }

  private static boolean inRange(LinkKey key, double number) {
    return number >= key.value().min() && number <= key.value().max();
  }

  private static String fallback(LinkKey key) {
    return Objects.requireNonNullElse(key.value().fallback(), "");
  }
}
