package io.rdmaconnect.connector;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkConnector;

/** Sends Kafka's records to RDMA and shared-memory peers. */
public final class RdmaSinkConnector extends SinkConnector {
  private Map<String, String> config = Map.of();

  @Override
  public String version() {
    return PluginVersion.get();
  }

  @Override
  public ConfigDef config() {
    return definition().config();
  }

  @Override
  public Config validate(Map<String, String> config) {
    return definition().validate(config);
  }

  @Override
  public void start(Map<String, String> config) {
    definition().check(config);
    this.config = new HashMap<>(config);
  }

  @Override
  public Class<? extends Task> taskClass() {
    return definition().taskClass();
  }

  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    return definition().taskConfigs(config, maxTasks);
  }

  /** False where the peer keeps its own positions, which makes the worker say so to the user. */
  @Override
  public boolean alterOffsets(Map<String, String> config, Map<TopicPartition, Long> offsets) {
    return !"peer".equalsIgnoreCase(String.valueOf(config.get("sink.resume")).strip());
  }

  @Override
  public void stop() {}

  private static Definition definition() {
    return Java25.load("io.rdmaconnect.connector.sink.SinkDefinition", Definition.class)
        .orElseGet(OlderJava::new);
  }
}
