package io.rdmaconnect.connector.worker;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.utils.Utils;

/**
 * The settings that the worker gives a task's producer, consumer and converter: its own, overridden
 * by the connector's. Where the worker cannot be seen into, only the connector's are known.
 */
public final class ClientSettings {
  private static final String BOOTSTRAP = "bootstrap.servers";
  private static final String VALUE_CONVERTER = "value.converter";

  private final Map<String, String> worker;
  private final Map<String, String> connector;

  public ClientSettings(WorkerView worker, Map<String, String> connector) {
    this.worker = worker.config().orElse(Map.of());
    this.connector = connector;
  }

  public Map<String, String> producer() {
    return client("producer.");
  }

  /** The producer's brokers and credentials, for a client of the task's own. */
  public Map<String, String> producerConnection() {
    Map<String, String> settings = producer();
    settings
        .keySet()
        .removeIf(
            key ->
                !key.matches("bootstrap\\.servers|client\\.dns\\.lookup|(security|ssl|sasl)\\..*"));
    return settings;
  }

  public Map<String, String> consumer() {
    return client("consumer.");
  }

  private Map<String, String> client(String prefix) {
    Map<String, String> settings = new HashMap<>();
    if (worker.containsKey(BOOTSTRAP)) {
      settings.put(BOOTSTRAP, worker.get(BOOTSTRAP));
    }
    settings.putAll(Utils.entriesWithPrefix(worker, prefix));
    settings.putAll(Utils.entriesWithPrefix(connector, prefix + "override."));
    settings.values().removeIf(value -> value == null || value.isBlank());
    settings.replaceAll((_, value) -> value.strip());
    return settings;
  }

  /** A connector that names a converter takes none of the worker's keys for it. */
  public Optional<PluginConverter.Settings> valueConverter() {
    Map<String, String> home = connector.get(VALUE_CONVERTER) != null ? connector : worker;
    return Optional.ofNullable(home.get(VALUE_CONVERTER))
        .map(
            name ->
                new PluginConverter.Settings(
                    name.strip(), Utils.entriesWithPrefix(home, VALUE_CONVERTER + ".")));
  }

  /** Whether a transform may change a record, or its topic, after the task has made it. */
  public boolean hasTransforms() {
    String names = connector.get("transforms");
    return names != null && !names.isBlank();
  }

  /** Whether the worker creates a topic that is missing, with settings of the connector's. */
  public boolean createsTopics() {
    return connector.keySet().stream().anyMatch(key -> key.startsWith("topic.creation."));
  }
}
