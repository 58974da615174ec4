package io.rdmaconnect.compatibility;

import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.connector.Connector;

/** A connector's config and its tasks', as a worker keeps them in its config topic. */
record StoredConfig(Map<String, String> connector, List<Map<String, String>> tasks) {
  /** Lets the connector on this class path make the tasks' configs. */
  static StoredConfig of(Map<String, String> config) {
    Connector connector = Plugins.create(config.get("connector.class"), Connector.class);
    connector.start(config);
    try {
      int maxTasks = Integer.parseInt(config.getOrDefault("tasks.max", "1"));
      String task = "task.class=" + connector.taskClass().getName();
      return new StoredConfig(
          config,
          connector.taskConfigs(maxTasks).stream().map(it -> Links.config(it, task)).toList());
    } finally {
      connector.stop();
    }
  }
}
