package io.rdmaconnect.connector.config;

import io.rdmaconnect.common.config.ConfigValues;
import io.rdmaconnect.common.config.ConnectorKey;
import io.rdmaconnect.common.config.Declared;
import io.rdmaconnect.connector.worker.PluginConverter;
import io.rdmaconnect.formats.FormatKey;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.SettingsException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.common.utils.Utils;

/** Reads a connector's config, which may be half filled, and gathers each fault on its own key. */
public final class ConfigReader {
  private final Direction direction;
  private final Protocol usualProtocol;
  private final Map<String, String> given;
  private final ConfigValues values;
  private final Map<String, ConfigValue> results = new LinkedHashMap<>();

  /** The usual protocol is what {@code rdma.protocol=auto} means on {@code rc}. */
  public ConfigReader(Map<String, String> config, Direction direction, Protocol usualProtocol) {
    this.direction = direction;
    this.usualProtocol = usualProtocol;
    given = new HashMap<>(config);
    given.values().removeIf(Objects::isNull);
    Map<String, String> filled = new HashMap<>(given);
    filled.values().removeIf(String::isBlank);
    filled.replaceAll((_, value) -> value.trim()); // ConfigDef trims each value too.
    values = new ConfigValues(filled);
    ConfigDef definition = definition(direction);
    Map<String, ConfigValue> checked = definition.validateAll(filled);
    definition.names().forEach(key -> results.put(key, checked.get(key)));
    try {
      link();
    } catch (SettingsException e) {
      e.faults().forEach(this::fault);
    }
    FormatSettings.faults(given).forEach(this::fault);
    converterFault().ifPresent(fault -> fault(ConnectorKey.FORMAT_CONVERTER, fault));
  }

  /** The keys of the source, whose link is inbound, or of the sink. */
  public static ConfigDef definition(Direction direction) {
    var scope =
        direction == Direction.INBOUND ? ConnectorKey.Scope.SOURCE : ConnectorKey.Scope.SINK;
    List<Declared> keys = new ArrayList<>();
    Arrays.stream(ConnectorKey.values()).filter(key -> key.appliesTo(scope)).forEach(keys::add);
    // The reference lists format and signals before format.converter.
    keys.remove(ConnectorKey.FORMAT_CONVERTER);
    keys.addAll(List.of(FormatKey.values()));
    keys.add(keys.indexOf(FormatKey.SIGNALS) + 1, ConnectorKey.FORMAT_CONVERTER);
    Arrays.stream(LinkKey.values()).filter(key -> key.appliesTo(direction)).forEach(keys::add);
    // Only a table's reader takes these, and that is always the peer.
    keys.removeAll(List.of(LinkKey.TABLE_SLOTS, LinkKey.TABLE_SLOT_BYTES));
    return ConfigDefs.of(keys);
  }

  private Optional<String> converterFault() {
    boolean wanted = values.text(FormatKey.FORMAT).equals(Formats.CONVERTER);
    boolean named = values.isSet(ConnectorKey.FORMAT_CONVERTER);
    if (wanted == named || isFaulty(FormatKey.FORMAT)) {
      return named ? converter().fault() : Optional.empty();
    }
    return Optional.of(
        wanted
            ? "format=converter needs a class, such as org.apache.kafka.connect.json.JsonConverter."
            : "This key is used only with format=converter. Set that, or remove it.");
  }

  /** Puts a fault on a key, in place of any that it had. */
  public void fault(Declared key, String causeAndRemedy) {
    fault(key.declaration().name(), causeAndRemedy);
  }

  private void fault(String key, String causeAndRemedy) {
    ConfigValue result = results.computeIfAbsent(key, ConfigValue::new);
    result.errorMessages().clear();
    result.addErrorMessage(causeAndRemedy);
  }

  public boolean isFaulty(Declared key) {
    return !Objects.requireNonNull(results.get(key.declaration().name())).errorMessages().isEmpty();
  }

  /** The result for the worker's validation. */
  public Config result() {
    return new Config(List.copyOf(results.values()));
  }

  public ConfigReader throwAnyFaults() {
    String faults =
        results.values().stream()
            .flatMap(value -> value.errorMessages().stream().map(it -> value.name() + ": " + it))
            .collect(Collectors.joining("\n"));
    if (!faults.isEmpty()) {
      throw new ConfigException(faults);
    }
    return this;
  }

  /** The declared keys' values. A bad one reads as its default, so the rest can be checked. */
  public ConfigValues values() {
    return values;
  }

  /** A key that the worker declares and checks, such as {@code errors.tolerance}. */
  public Optional<String> workerKey(String key) {
    return Optional.ofNullable(given.get(key)).map(String::strip).filter(text -> !text.isEmpty());
  }

  public boolean toleratesErrors() {
    return workerKey("errors.tolerance").orElse("none").equalsIgnoreCase("all");
  }

  /** The link's settings. Call {@link #throwAnyFaults} first. */
  public LinkSettings link() {
    return LinkSettings.parse(given, direction, usualProtocol);
  }

  /** The link's protocol, which is known even while other keys are faulty. */
  public Protocol protocol() {
    return Protocol.resolve(given, usualProtocol);
  }

  /** The format's settings. Call {@link #throwAnyFaults} first. */
  public FormatSettings format() {
    return FormatSettings.parse(given);
  }

  public PluginConverter.Settings converter() {
    ConnectorKey key = ConnectorKey.FORMAT_CONVERTER;
    return new PluginConverter.Settings(
        values.text(key), Utils.entriesWithPrefix(given, key.key() + "."));
  }

  public boolean hasSeveralTasks() {
    return workerKey("tasks.max")
        .filter(most -> most.matches("[0-9]{1,9}"))
        .map(most -> TaskConfigs.count(given, Integer.parseInt(most)) > 1)
        .orElse(false);
  }

  /** In a task's config. */
  public int taskCount() {
    return workerKey(TaskConfigs.TASK_COUNT).map(Integer::parseInt).orElse(1);
  }

  /** Whether {@code signals} is {@code peer}, which is known even while other keys are faulty. */
  public boolean takesPeersSignals() {
    return values.text(FormatKey.SIGNALS).equals("peer");
  }

  public TaskId taskId() {
    return new TaskId(
        workerKey("name").orElse("unnamed"),
        workerKey(TaskConfigs.TASK_NUMBER).map(Integer::parseInt).orElse(0));
  }
}
