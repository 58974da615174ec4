package io.rdmaconnect.formats;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.common.config.ConfigValues;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A format with its signals and options, valid once made. */
public final class FormatSettings {
  private final Map<FormatKey, String> values;
  private final Signals signals;

  private final Signals labels;
  private final FileOptions fileOptions;

  private FormatSettings(
      Map<FormatKey, String> values, Signals signals, Signals labels, FileOptions fileOptions) {
    this.fileOptions = fileOptions;
    this.labels = labels;
    this.values = values;
    this.signals = signals;
  }

  /**
   * Reads the keys of {@link FormatKey} from a config, which may hold any others.
   *
   * @throws FormatException that names every faulty key
   */
  public static FormatSettings parse(Map<String, String> config) {
    ConfigValues given = new ConfigValues(config);
    FormatSettings settings = read(given, config.keySet());
    if (!given.faults().isEmpty()) {
      throw new FormatException(
          given.faults().entrySet().stream()
              .map(fault -> fault.getKey() + ": " + fault.getValue())
              .collect(Collectors.joining("\n")));
    }
    return settings;
  }

  /** A format with its default options. */
  public static FormatSettings of(String format, String signals) {
    return parse(Map.of(FormatKey.FORMAT.key(), format, FormatKey.SIGNALS.key(), signals));
  }

  /** A format with no signals, and with options as {@link #options} gives them. */
  public static FormatSettings of(String format, Map<String, String> options) {
    Map<String, String> config = new LinkedHashMap<>(options);
    config.put(FormatKey.FORMAT.key(), format);
    config.remove(FormatKey.SIGNALS.key());
    return parse(config);
  }

  /** Each fault in a config, under a key of {@link FormatKey}. It never throws. */
  public static Map<String, String> faults(Map<String, String> config) {
    ConfigValues given = new ConfigValues(config);
    read(given, config.keySet());
    return new LinkedHashMap<>(given.faults());
  }

  private static FormatSettings read(ConfigValues given, Iterable<String> names) {
    Map<FormatKey, String> values = new EnumMap<>(FormatKey.class);
    for (FormatKey key : FormatKey.values()) {
      String text = given.text(key);
      if (!text.isEmpty()) {
        values.put(key, text);
      }
    }
    String list = values.getOrDefault(FormatKey.SIGNALS, "");
    Signals signals = list.equals(FormatKey.PEER) ? Signals.UNDECLARED : Signals.parse(list);
    var settings = new FormatSettings(values, signals, signals, FileOptions.NONE);
    if (!given.isFaulty(FormatKey.FORMAT)) {
      settings.checkTogether(given);
    }
    names.forEach(name -> checkIsKnown(name, given));
    return settings;
  }

  private void checkTogether(ConfigValues given) {
    values.forEach(
        (key, value) -> {
          if (!key.appliesTo(format()) && !value.equals(key.fallback())) {
            given.fault(key, "The format " + format() + " has no such option. Remove it.");
          }
        });
    if (given.faults().isEmpty() && hasCodec()) {
      try {
        newCodec();
      } catch (FormatException fault) {
        given.fault(FormatKey.FORMAT, fault.getMessage());
      }
    }
  }

  private static void checkIsKnown(String name, ConfigValues given) {
    if (name.startsWith(FormatKey.OPTION_PREFIX)
        && !name.startsWith(FormatKey.OPTION_PREFIX + Formats.CONVERTER)
        && FormatKey.named(name).isEmpty()) {
      String options =
          Arrays.stream(FormatKey.values())
              .map(FormatKey::key)
              .filter(each -> each.startsWith(FormatKey.OPTION_PREFIX))
              .collect(Collectors.joining(", "));
      given.fault(
          FormatKey.FORMAT, SafeText.quote(name) + " is not an option. They are " + options + ".");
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
    return new FormatSettings(values, other, other, fileOptions);
  }

  /** The same, with names and units for a format that writes them. The values stay as they are. */
  public FormatSettings withLabels(Signals names) {
    return new FormatSettings(values, signals, names, fileOptions);
  }

  /** The same, with what the user says of a file of delimited text that is to be read. */
  public FormatSettings withFileOptions(FileOptions options) {
    return new FormatSettings(values, signals, labels, options);
  }

  public FileOptions fileOptions() {
    return fileOptions;
  }

  /** The names and units to write. They are those of the signals, unless others were given. */
  public Signals labels() {
    return labels;
  }

  /** Whether {@code signals} is {@code peer}. The signals are then undeclared. */
  public boolean takesPeersSignals() {
    return FormatKey.PEER.equals(values.get(FormatKey.SIGNALS));
  }

  /** The options that differ from their defaults and that a reader needs, by their keys. */
  public Map<String, String> options() {
    Map<String, String> options = new LinkedHashMap<>();
    values.forEach(
        (key, value) -> {
          if (key.key().startsWith(FormatKey.OPTION_PREFIX)
              && key != FormatKey.SCHEMA
              && !value.equals(key.fallback())) {
            options.put(key.key(), value);
          }
        });
    return options;
  }

  /** False for {@link Formats#BYTES} and {@link Formats#CONVERTER}. */
  public boolean hasCodec() {
    return Formats.CODECS.containsKey(format());
  }

  /** A codec for one thread. */
  public SampleCodec newCodec() {
    Function<FormatSettings, SampleCodec> factory = Formats.CODECS.get(format());
    if (factory == null) {
      throw new FormatException(
          "The format %s holds no samples. Use one of %s."
              .formatted(format(), String.join(", ", Formats.sampleFormats())));
    }
    return factory.apply(this);
  }

  /** A key's value or its default, if it has either. */
  public Optional<String> text(FormatKey key) {
    return Optional.ofNullable(values.get(key));
  }

  public boolean flag(FormatKey key) {
    return Boolean.parseBoolean(text(key).orElseThrow());
  }

  public int number(FormatKey key) {
    return Integer.parseInt(text(key).orElseThrow());
  }
}
