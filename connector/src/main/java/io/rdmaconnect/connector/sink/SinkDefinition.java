package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.Definition;
import io.rdmaconnect.connector.config.ConfigReader;
import io.rdmaconnect.connector.config.TaskConfigs;
import io.rdmaconnect.transport.Direction;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;

/** The part of {@code RdmaSinkConnector} that needs Java 25. */
public final class SinkDefinition implements Definition {
  @Override
  public Class<? extends Task> taskClass() {
    return RdmaSinkTask.class;
  }

  @Override
  public ConfigDef config() {
    return ConfigReader.definition(Direction.OUTBOUND);
  }

  @Override
  public Config validate(Map<String, String> config) {
    return SinkConfig.read(config).result();
  }

  @Override
  public void check(Map<String, String> config) {
    SinkConfig.read(config).throwAnyFaults();
  }

  @Override
  public List<Map<String, String>> taskConfigs(Map<String, String> config, int maxTasks) {
    return TaskConfigs.split(config, maxTasks);
  }
}
