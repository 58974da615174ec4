package io.rdmaconnect.connector.config;

import io.rdmaconnect.common.config.ConfigValues;
import io.rdmaconnect.transport.LinkKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Splits a connector's addresses among its tasks, round robin. */
public final class TaskConfigs {
  static final String TASK_NUMBER = "task.number";

  private static final Logger LOG = LoggerFactory.getLogger(TaskConfigs.class);

  private TaskConfigs() {}

  /** Makes one config for each task. Every task gets an address, so multicast has one task. */
  public static List<Map<String, String>> split(Map<String, String> config, int maxTasks) {
    warnOfUnknownKeys(config);
    List<String> listen = addresses(config, LinkKey.LISTEN);
    List<String> connect = addresses(config, LinkKey.CONNECT);
    int tasks = count(config, maxTasks);
    List<Map<String, String>> configs = new ArrayList<>();
    for (int task = 0; task < tasks; task++) {
      Map<String, String> share = new HashMap<>(config);
      share.values().removeIf(Objects::isNull);
      share.put(TASK_NUMBER, Integer.toString(task));
      if (tasks > 1) {
        share.put(LinkKey.LISTEN.key(), share(listen, task, tasks));
        share.put(LinkKey.CONNECT.key(), share(connect, task, tasks));
      }
      configs.add(share);
    }
    return configs;
  }

  static int count(Map<String, String> config, int maxTasks) {
    int most =
        Math.max(
            addresses(config, LinkKey.LISTEN).size(), addresses(config, LinkKey.CONNECT).size());
    return Math.max(1, Math.min(maxTasks, most));
  }

  private static List<String> addresses(Map<String, String> config, LinkKey key) {
    return new ConfigValues(config).list(key, address -> address);
  }

  private static String share(List<String> addresses, int task, int tasks) {
    return IntStream.range(0, addresses.size())
        .filter(index -> index % tasks == task)
        .mapToObj(addresses::get)
        .collect(Collectors.joining(","));
  }

  private static void warnOfUnknownKeys(Map<String, String> config) {
    for (String key : config.keySet()) {
      if (key.startsWith("rdma.") && LinkKey.named(key).isEmpty()) {
        LOG.warn("{} is no key of this connector, and has no effect. Check its spelling.", key);
      }
    }
  }
}
