package io.rdmaconnect.cli.up;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.options.ConnectorConfig;
import io.rdmaconnect.cli.status.ClusterStatus;
import io.rdmaconnect.cli.status.WorkerClient;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The connectors of the worker that {@code up} has started. */
final class Connectors implements AutoCloseable {
  private final WorkerClient client;

  Connectors(String workerUrl) {
    client = new WorkerClient(workerUrl);
  }

  boolean workerAnswers() {
    return ask(() -> client.get(client.first(), "/health").isPresent()).orElse(false);
  }

  /** Empty while the worker is starting, rebalancing or stopped, and must be asked again. */
  private static <T> Optional<T> ask(Supplier<T> question) {
    try {
      return Optional.of(question.get());
    } catch (Failure failure) {
      if (failure.status() == Failure.USAGE) {
        // The question itself is wrong, so waiting cannot help.
        throw failure;
      }
      return Optional.empty();
    }
  }

  /** The config that the worker holds under this name. */
  private Optional<Map<String, String>> stored(String name) {
    return client
        .get(client.first(), pathOf(name) + "/config")
        .map(
            config ->
                config
                    .propertyStream()
                    .collect(Collectors.toMap(Map.Entry::getKey, key -> key.getValue().asText())));
  }

  /**
   * Makes or changes a connector, and returns the config that it now has. It is empty if the worker
   * must be asked again.
   *
   * @param merge makes that config from the wanted one and the stored keys
   */
  Optional<ConnectorConfig> put(
      ConnectorConfig wanted,
      BiFunction<ConnectorConfig, Map<String, String>, ConnectorConfig> merge) {
    return ask(() -> stored(wanted.name()))
        .flatMap(
            stored -> {
              ConnectorConfig config = stored.map(keys -> merge.apply(wanted, keys)).orElse(wanted);
              return put(config, stored.orElse(Map.of())) ? Optional.of(config) : Optional.empty();
            });
  }

  private boolean put(ConnectorConfig config, Map<String, String> stored) {
    Map<String, String> keys = new TreeMap<>(config.keys());
    keys.put("name", config.name());
    // Putting the same config would restart its tasks.
    if (stored.equals(keys)) {
      return true;
    }
    Optional<String> refusal =
        ask(() -> client.put(pathOf(config.name()) + "/config", keys))
            .orElse(Optional.of("Request timed out"));
    if (refusal.isPresent()
        && !refusal
            .get()
            .matches("(?is)(cannot complete request|request timed out|.*rebalance).*")) {
      throw Failure.of(
          "The worker refuses the connector %s. %s"
              .formatted(
                  config.name(),
                  refusal.get().replaceFirst("\nYou can also find the above.*", "")));
    }
    return refusal.isEmpty();
  }

  boolean hasStatus(String name) {
    return ask(() -> client.get(client.first(), pathOf(name) + "/status").isPresent())
        .orElse(false);
  }

  /** Each of the plugin's tasks, as {@code status} gives them, if the worker answers. */
  Optional<List<ObjectNode>> tasks() {
    return ask(() -> new ClusterStatus(client).tasks());
  }

  private static String pathOf(String name) {
    return "/connectors/" + URLEncoder.encode(name, UTF_8).replace("+", "%20");
  }

  @Override
  public void close() {
    client.close();
  }
}
