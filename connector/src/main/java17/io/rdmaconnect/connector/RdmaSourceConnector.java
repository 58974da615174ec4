package io.rdmaconnect.connector;

import io.rdmaconnect.connector.worker.Java25;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;
import org.jspecify.annotations.Nullable;

/** Writes what RDMA and shared-memory peers send to Kafka. */
public final class RdmaSourceConnector extends SourceConnector {
  private static final String DEFINITION = "io.rdmaconnect.connector.source.SourceDefinition";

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

  @Override
  public ExactlyOnceSupport exactlyOnceSupport(Map<String, String> config) {
    return definition().supportsExactlyOnce(config)
        ? ExactlyOnceSupport.SUPPORTED
        : ExactlyOnceSupport.UNSUPPORTED;
  }

  @Override
  public boolean alterOffsets(
      Map<String, String> config, Map<Map<String, ?>, @Nullable Map<String, ?>> offsets) {
    definition().checkOffsets(offsets);
    return true;
  }

  @Override
  public void stop() {}

  private static Definition.Source definition() {
    return Java25.require(DEFINITION, Definition.Source.class);
  }
}
