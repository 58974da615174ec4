package io.rdmaconnect.connector;

import io.rdmaconnect.connector.worker.Java25;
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
  private static final String DEFINITION = "io.rdmaconnect.connector.sink.SinkDefinition";

  private Map<String, String> config = Map.of();

  @Override
  public String version() {
    return PluginVersion.get();
  }

  @Override
  public ConfigDef config() {
    return Java25.load(DEFINITION, Definition.class)
        .map(Definition::config)
        .orElseGet(() -> Java25.refusingKey("rdma.transport"));
  }

  @Override
  public Config validate(Map<String, String> config) {
    return Java25.load(DEFINITION, Definition.class)
        .map(it -> it.validate(config))
        .orElseGet(() -> super.validate(config));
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

  /** Returns false if the peer keeps its own positions, so that the worker warns the user. */
  @Override
  public boolean alterOffsets(Map<String, String> config, Map<TopicPartition, Long> offsets) {
    return !"peer".equalsIgnoreCase(String.valueOf(config.get("sink.resume")).strip());
  }

  @Override
  public void stop() {}

  private static Definition definition() {
    return Java25.require(DEFINITION, Definition.class);
  }
}
