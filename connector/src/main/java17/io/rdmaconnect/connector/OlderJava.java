package io.rdmaconnect.connector;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Stands in for either connector on a worker whose Java is too old, and says so. */
final class OlderJava implements Definition.Source {
  private static final String KEY = "rdma.transport";

  @Override
  public Class<? extends Task> taskClass() {
    throw refusal();
  }

  @Override
  public ConfigDef config() {
    return new ConfigDef()
        .define(KEY, ConfigDef.Type.STRING, "rc", ConfigDef.Importance.HIGH, Java25.problem());
  }

  @Override
  public Config validate(Map<String, String> config) {
    var value = new ConfigValue(KEY);
    value.value(config.get(KEY));
    value.addErrorMessage(Java25.problem());
    return new Config(List.of(value));
  }

  @Override
  public void check(Map<String, String> config) {
    throw refusal();
  }

  @Override
  public List<Map<String, String>> taskConfigs(Map<String, String> config, int maxTasks) {
    throw refusal();
  }

  @Override
  public boolean supportsExactlyOnce(Map<String, String> config) {
    return false;
  }

  @Override
  public void checkOffsets(Map<Map<String, ?>, @Nullable Map<String, ?>> offsets) {
    throw refusal();
  }

  private static ConnectException refusal() {
    return new ConnectException(Java25.problem());
  }
}
