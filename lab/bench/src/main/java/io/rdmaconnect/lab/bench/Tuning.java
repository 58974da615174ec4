package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.Json;
import io.rdmaconnect.lab.machine.TextFiles;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Kafka's client settings, read from {@code config-examples/} so that those are what is measured.
 */
final class Tuning {
  /**
   * Only blocks get it. The other rows and all peers repeat one value, which would shrink to
   * nothing.
   */
  private static final String COMPRESSION = "producer.override.compression.type";

  private Tuning() {}

  /** Gives a connector the client overrides of an example. */
  static ConnectorConfig of(String example, ConnectorConfig config) {
    ConnectorConfig tuned = config;
    for (Map.Entry<String, String> each : overrides(example).entrySet()) {
      tuned = tuned.with(each.getKey(), each.getValue());
    }
    return tuned;
  }

  /** Gives a source the example's blocks, and their compression. */
  static ConnectorConfig inBlocks(String example, ConnectorConfig config) {
    ConnectorConfig tuned = config;
    for (Map.Entry<String, String> each :
        keys(example, key -> key.startsWith("samples.") || key.equals(COMPRESSION)).entrySet()) {
      tuned = tuned.with(each.getKey(), each.getValue());
    }
    return tuned;
  }

  /** The terms of a plain producer with the same overrides. */
  static Terms producer(Rig rig, String example, TrialTopic topic) {
    return client(rig, "producer", example, topic).with("pipe", "producer");
  }

  static Terms consumer(Rig rig, String example, TrialTopic topic) {
    return client(rig, "consumer", example, topic);
  }

  private static Terms client(Rig rig, String kind, String example, TrialTopic topic) {
    Terms terms =
        Terms.NONE
            .with("topic", topic.name)
            .with(kind + ".bootstrap.servers", rig.lab.broker().bootstrapServers());
    for (Map.Entry<String, String> each : overrides(example).entrySet()) {
      terms = terms.with(each.getKey().replace(".override.", "."), each.getValue());
    }
    return terms;
  }

  private static Map<String, String> overrides(String example) {
    return keys(example, key -> key.contains(".override.") && !key.equals(COMPRESSION));
  }

  private static Map<String, String> keys(String example, Predicate<String> wanted) {
    Path file = Workspace.checkout().resolve("config-examples/" + example + ".json");
    return Json.parse(TextFiles.read(file)).required("config").properties().stream()
        .filter(each -> wanted.test(each.getKey()))
        .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().asText()));
  }
}
