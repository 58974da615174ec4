package io.rdmaconnect.connector;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.jspecify.annotations.Nullable;

/** A connector's keys and tasks. It holds no state, opens no device and binds no port. */
public interface Definition {
  Class<? extends Task> taskClass();

  ConfigDef config();

  /** Reports each fault on its own key, and never throws. */
  Config validate(Map<String, String> config);

  /** Throws a {@code ConfigException} that names every fault, if there is any. */
  void check(Map<String, String> config);

  List<Map<String, String>> taskConfigs(Map<String, String> config, int maxTasks);

  /** The further questions that the worker asks of a source. */
  interface Source extends Definition {
    boolean supportsExactlyOnce(Map<String, String> config);

    /** Throws a {@code ConnectException} if an offset that a user sent is malformed. */
    void checkOffsets(Map<Map<String, ?>, @Nullable Map<String, ?>> offsets);
  }
}
