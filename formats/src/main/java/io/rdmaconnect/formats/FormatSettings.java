package io.rdmaconnect.formats;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A format with its signals and options, valid once made. */
public final class FormatSettings {
  private static final String OPTION_PREFIX = "format.";

  private final Map<FormatKey, String> values;
  private final Signals signals;

  private FormatSettings(Map<FormatKey, String> values, Signals signals) {
    this.values = values;
    this.signals = signals;
  }

  /**
   * Reads the keys of {@link FormatKey} from a config, which may hold any others.
   *
   * @throws FormatException that names every faulty key
   */
  public static FormatSettings parse(Map<String, String> config) {
    Map<String, String> faults = new LinkedHashMap<>();
    FormatSettings settings = read(config, faults);
    if (!faults.isEmpty()) {
      throw new FormatException(
          faults.entrySet().stream()
              .map(fault -> fault.getKey() + ": " + fault.getValue())
              .collect(Collectors.joining("\n")));
    }
    return settings;
  }

  /** A format with its default options. */
  public static FormatSettings of(String format, String signals) {
    return parse(Map.of(FormatKey.FORMAT.key(), format, FormatKey.SIGNALS.key(), signals));
  }

  /** Each fault in a config, under a key of {@link FormatKey}. It never throws. */
  public static Map<String, String> faults(Map<String, String> config) {
    Map<String, String> faults = new LinkedHashMap<>();
    read(config, faults);
    return faults;
  }

  private static FormatSettings read(Map<String, String> config, Map<String, String> faults) {
    Map<FormatKey, String> values = new EnumMap<>(FormatKey.class);
    for (FormatKey key : FormatKey.values()) {
      String text = config.get(key.key());
      try {
        if (text != null && !text.isEmpty()) {
          values.put(key, key.check(text));
        }
      } catch (FormatException fault) {
        faults.put(key.key(), fault.getMessage());
      }
    }
    FormatSettings settings =
        new FormatSettings(values, Signals.parse(values.getOrDefault(FormatKey.SIGNALS, "")));
    if (!faults.containsKey(FormatKey.FORMAT.key())) {
      settings.checkTogether(faults);
    }
    checkUnknownOptions(config, faults);
    return settings;
  }

  private void checkTogether(Map<String, String> faults) {
    values.forEach(
        (key, value) -> {
          if (!key.appliesTo(format()) && !value.equals(key.fallback())) {
            faults.put(key.key(), "The format " + format() + " has no such option. Remove it.");
          }
        });
    if (faults.isEmpty() && hasCodec()) {
      try {
        newCodec();
      } catch (FormatException fault) {
        faults.put(FormatKey.FORMAT.key(), fault.getMessage());
      }
    }
  }

  private static void checkUnknownOptions(Map<String, String> config, Map<String, String> faults) {
    for (String key : config.keySet()) {
      if (key.startsWith(OPTION_PREFIX)
          && !key.startsWith(OPTION_PREFIX + Formats.CONVERTER)
          && FormatKey.named(key).isEmpty()) {
        List<String> known =
            Arrays.stream(FormatKey.values())
                .map(FormatKey::key)
                .filter(each -> each.startsWith(OPTION_PREFIX))
                .toList();
        faults.putIfAbsent(
            FormatKey.FORMAT.key(),
            FormatException.quote(key)
                + " is not an option. They are "
                + String.join(", ", known)
                + ".");
      }
    }
  }

  /** The format's name, in lower case. */
  public String format() {
    return values.getOrDefault(FormatKey.FORMAT, Formats.DEFAULT);
  }

  public Signals signals() {
    return signals;
  }

  /** The same with other signals. If the format cannot hold them, {@link #newCodec} says so. */
  public FormatSettings withSignals(Signals other) {
    return new FormatSettings(values, other);
  }

  /** False for {@link Formats#BYTES} and {@link Formats#CONVERTER}. */
  public boolean hasCodec() {
    return Formats.find(format()).isPresent();
  }

  /** A codec for one thread. */
  public SampleCodec newCodec() {
    return Formats.find(format())
        .orElseThrow(
            () ->
                new FormatException(
                    "The format %s holds no samples. Use one of %s."
                        .formatted(format(), String.join(", ", Formats.sampleFormats()))))
        .factory()
        .apply(this);
  }

  Optional<String> text(FormatKey key) {
    return Optional.ofNullable(values.getOrDefault(key, key.fallback()));
  }

  boolean flag(FormatKey key) {
    return Boolean.parseBoolean(text(key).orElseThrow());
  }

  int number(FormatKey key) {
    return Integer.parseInt(text(key).orElseThrow());
  }
}
