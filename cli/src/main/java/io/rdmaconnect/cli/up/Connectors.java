package io.rdmaconnect.cli.up;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.doctor.ConnectorConfig;
import io.rdmaconnect.cli.status.ClusterStatus;
import io.rdmaconnect.cli.status.WorkerClient;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The connectors of the worker that {@code up} has started. */
final class Connectors implements AutoCloseable {
  private final WorkerClient client;

  Connectors(String workerUrl) {
    client = new WorkerClient(workerUrl);
  }

  boolean workerAnswers() {
    try {
      return client.get(client.first(), "/health").isPresent();
    } catch (Failure notYet) {
      return false;
    }
  }

  /** The config that the worker holds under this name. */
  Optional<Map<String, String>> stored(String name) {
    return client
        .get(client.first(), pathOf(name) + "/config")
        .map(
            config ->
                config
                    .propertyStream()
                    .collect(Collectors.toMap(Map.Entry::getKey, key -> key.getValue().asText())));
  }

  /**
   * Makes or changes a connector. Returns false if the worker is rebalancing, and must be asked
   * again.
   */
  boolean put(ConnectorConfig config) {
    Map<String, String> keys = new TreeMap<>(config.keys());
    keys.put("name", config.name());
    // Putting the same config would restart its tasks.
    if (stored(config.name()).equals(Optional.of(keys))) {
      return true;
    }
    Optional<String> refusal = client.put(pathOf(config.name()) + "/config", keys);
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
    return client.get(client.first(), pathOf(name) + "/status").isPresent();
  }

  /** Each of the plugin's tasks, as {@code status} gives them. */
  List<ObjectNode> tasks() {
    return new ClusterStatus(client).tasks();
  }

  private static String pathOf(String name) {
    return "/connectors/" + URLEncoder.encode(name, UTF_8).replace("+", "%20");
  }

  @Override
  public void close() {
    client.close();
  }
}
