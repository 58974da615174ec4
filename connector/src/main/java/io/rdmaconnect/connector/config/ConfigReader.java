package io.rdmaconnect.connector.config;

import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.SettingsException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigValue;

/**
 * Reads a config that may be half filled, and gathers each fault on its own key. A faulty or blank
 * key reads as its default, so that the other keys can still be judged.
 */
public final class ConfigReader {
  private final ConfigDef definition;
  private final Direction direction;
  private final Protocol usualProtocol;
  private final Map<String, String> given = new HashMap<>();
  private final Map<String, ConfigValue> values = new LinkedHashMap<>();

  /**
   * @param usualProtocol what {@code rdma.protocol=auto} means on {@code rc}
   */
  public ConfigReader(
      ConfigDef definition,
      Map<String, String> config,
      Direction direction,
      Protocol usualProtocol) {
    this.definition = definition;
    this.direction = direction;
    this.usualProtocol = usualProtocol;
    given.putAll(config);
    given.values().removeIf(Objects::isNull);
    Map<String, String> filled = new HashMap<>(given);
    filled.values().removeIf(String::isBlank);
    Map<String, ConfigValue> checked = definition.validateAll(filled);
    definition.names().forEach(key -> values.put(key, checked.get(key)));
    checkLink();
    FormatSettings.faults(given).forEach(this::fault);
    checkConverter();
  }

  private void checkLink() {
    try {
      link();
    } catch (SettingsException e) {
      e.faults().forEach((key, fault) -> fault(key.key(), fault));
    }
  }

  private void checkConverter() {
    if (isFaulty(Keys.CONVERTER) || isFaulty(FormatKey.FORMAT.key())) {
      return;
    }
    boolean wanted = word(FormatKey.FORMAT.key()).equals(Formats.CONVERTER);
    boolean named = !text(Keys.CONVERTER).isEmpty();
    if (wanted && named) {
      converter().fault().ifPresent(fault -> fault(Keys.CONVERTER, fault));
    } else if (wanted) {
      fault(
          Keys.CONVERTER,
          "format=converter needs a class, such as org.apache.kafka.connect.json.JsonConverter.");
    } else if (named) {
      fault(Keys.CONVERTER, "This key is used only with format=converter. Set that, or remove it.");
    }
  }

  /** Puts a fault on a key, in place of any that it had. */
  public void fault(String key, String causeAndRemedy) {
    ConfigValue value = values.computeIfAbsent(key, ConfigValue::new);
    value.errorMessages().clear();
    value.addErrorMessage(causeAndRemedy);
  }

  public boolean isFaulty(String key) {
    return !Objects.requireNonNull(values.get(key), key).errorMessages().isEmpty();
  }

  /** The result for the worker's validation. */
  public Config result() {
    return new Config(List.copyOf(values.values()));
  }

  public ConfigReader throwAnyFaults() {
    String faults =
        values.values().stream()
            .flatMap(value -> value.errorMessages().stream().map(it -> value.name() + ": " + it))
            .collect(Collectors.joining("\n"));
    if (!faults.isEmpty()) {
      throw new ConfigException(faults);
    }
    return this;
  }

  public String text(String key) {
    return (String) value(key);
  }

  /** One of a key's choices, in lower case. */
  public String word(String key) {
    return text(key).toLowerCase(Locale.ROOT);
  }

  public int number(String key) {
    return (Integer) value(key);
  }

  private Object value(String key) {
    Object value = isFaulty(key) ? null : Objects.requireNonNull(values.get(key)).value();
    return value != null ? value : Objects.requireNonNull(definition.defaultValues().get(key), key);
  }

  /** A key that the worker declares and checks, such as {@code errors.tolerance}. */
  public Optional<String> workerKey(String key) {
    return Optional.ofNullable(given.get(key)).map(String::strip).filter(text -> !text.isEmpty());
  }

  /** The link's settings. Call {@link #throwAnyFaults} first. */
  public LinkSettings link() {
    return LinkSettings.parse(given, direction, usualProtocol);
  }

  /** The protocol that the keys come to, even while other keys are faulty. */
  public Protocol protocol() {
    String protocol = word(LinkKey.PROTOCOL.key());
    if (!protocol.equals("auto")) {
      return Protocol.valueOf(protocol.toUpperCase(Locale.ROOT));
    }
    return switch (word(LinkKey.TRANSPORT.key())) {
      case "ud" -> Protocol.SEND;
      case "shm" -> Protocol.RING;
      default -> usualProtocol;
    };
  }

  /** The format's settings. Call {@link #throwAnyFaults} first. */
  public FormatSettings format() {
    return FormatSettings.parse(given);
  }

  public LinkConverter.Settings converter() {
    String prefix = Keys.CONVERTER + ".";
    Map<String, String> options = new HashMap<>();
    given.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            options.put(key.substring(prefix.length()), value);
          }
        });
    return new LinkConverter.Settings(text(Keys.CONVERTER), options);
  }

  public boolean hasSeveralTasks() {
    return workerKey("tasks.max")
        .filter(most -> most.matches("[0-9]{1,9}"))
        .map(most -> TaskShares.count(given, Integer.parseInt(most)) > 1)
        .orElse(false);
  }

  public TaskId taskId() {
    return new TaskId(
        workerKey("name").orElse("unnamed"),
        workerKey(TaskShares.TASK_NUMBER).map(Integer::parseInt).orElse(0));
  }
}
