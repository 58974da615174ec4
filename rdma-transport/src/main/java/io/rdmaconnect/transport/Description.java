package io.rdmaconnect.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What a ring sender says of its records and its run. An empty text, or a rate of 0, says nothing.
 *
 * @param format the name of the records' format
 * @param formatOptions that format's options, by their config keys
 * @param signals as the key {@code signals} is written
 * @param namesOnly whether the sender knows only the signals' names and units, and not their types
 * @param rateHz the nominal samples a second
 * @param key if not empty, it describes only the records that have this key
 */
public record Description(
    String format,
    Map<String, String> formatOptions,
    String signals,
    boolean namesOnly,
    double rateHz,
    String runName,
    Map<String, String> tags,
    String key) {
  /** Room for the most signals that a sample has, each with a long name and a unit. */
  public static final int MAX_SIGNALS_BYTES = 8 << 20;

  public static final Description NONE =
      new Description("", Map.of(), "", false, 0, "", Map.of(), "");

  private static final int MAX_NAME_BYTES = 255;
  private static final int MAX_PAIRS = 64;
  private static final int MAX_VALUE_BYTES = 1024;

  /** Throws an {@link IllegalArgumentException} that names a limit which it passes. */
  public Description {
    checkLength("A format's name", format, MAX_NAME_BYTES);
    checkLength("The list of signals", signals, MAX_SIGNALS_BYTES);
    checkLength("A run's name", runName, MAX_NAME_BYTES);
    checkLength("A described key", key, MAX_NAME_BYTES);
    formatOptions = checkedCopy("format option", formatOptions);
    tags = checkedCopy("tag", tags);
    if (!Double.isFinite(rateHz) || rateHz < 0) {
      throw new IllegalArgumentException("The rate is " + rateHz + ". Give samples a second.");
    }
  }

  public static Description of(String format, Map<String, String> formatOptions, String signals) {
    return new Description(format, formatOptions, signals, false, 0, "", Map.of(), "");
  }

  public Description withNamesOnly() {
    return new Description(format, formatOptions, signals, true, rateHz, runName, tags, key);
  }

  public Description withRun(double rate, String name, Map<String, String> runTags) {
    return new Description(format, formatOptions, signals, namesOnly, rate, name, runTags, key);
  }

  public Description forKey(String recordKey) {
    return new Description(
        format, formatOptions, signals, namesOnly, rateHz, runName, tags, recordKey);
  }

  private static Map<String, String> checkedCopy(String what, Map<String, String> pairs) {
    if (pairs.size() > MAX_PAIRS) {
      throw new IllegalArgumentException("There are more than 64 " + what + "s. Give fewer.");
    }
    pairs.forEach(
        (name, value) -> {
          if (name.isEmpty() || name.contains("=")) {
            throw new IllegalArgumentException(
                "A " + what + " has no name. Write it as KEY=VALUE.");
          }
          checkLength("A " + what + "'s name", name, MAX_NAME_BYTES);
          checkLength("A " + what + "'s value", value, MAX_VALUE_BYTES);
        });
    return Collections.unmodifiableMap(new LinkedHashMap<>(pairs));
  }

  private static void checkLength(String what, String text, int maxBytes) {
    if (text.getBytes(UTF_8).length > maxBytes) {
      throw new IllegalArgumentException(what + " has at most " + maxBytes + " bytes. Shorten it.");
    }
  }
}
