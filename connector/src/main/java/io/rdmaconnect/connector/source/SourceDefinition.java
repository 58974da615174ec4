package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.Definition;
import io.rdmaconnect.connector.config.ConfigReader;
import io.rdmaconnect.connector.config.TaskConfigs;
import io.rdmaconnect.connector.source.offsets.StreamOffset;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.Protocol;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.jspecify.annotations.Nullable;

/** The part of {@code RdmaSourceConnector} that needs Java 25. */
public final class SourceDefinition implements Definition.Source {
  @Override
  public Class<? extends Task> taskClass() {
    return RdmaSourceTask.class;
  }

  @Override
  public ConfigDef config() {
    return ConfigReader.definition(Direction.INBOUND);
  }

  @Override
  public Config validate(Map<String, String> config) {
    return SourceConfig.read(config).result();
  }

  @Override
  public void check(Map<String, String> config) {
    SourceConfig.read(config).throwAnyFaults();
  }

  @Override
  public List<Map<String, String>> taskConfigs(Map<String, String> config, int maxTasks) {
    return TaskConfigs.split(config, maxTasks);
  }

  /** Only a ring sender can be asked to send again what a failed transaction lost. */
  @Override
  public boolean supportsExactlyOnce(Map<String, String> config) {
    return SourceConfig.read(config).protocol() == Protocol.RING;
  }

  @Override
  public void checkOffsets(Map<Map<String, ?>, @Nullable Map<String, ?>> offsets) {
    offsets.forEach(
        (partition, offset) -> {
          // A reset is allowed for any partition, so that a wrong one can be cleared away.
          if (offset != null) {
            StreamOffset.checkPartition(partition);
            StreamOffset.parse(offset);
          }
        });
  }
}
