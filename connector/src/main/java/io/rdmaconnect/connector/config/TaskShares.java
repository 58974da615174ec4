package io.rdmaconnect.connector.config;

import io.rdmaconnect.transport.LinkKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deals a connector's addresses out to its tasks. */
public final class TaskShares {
  static final String TASK_NUMBER = "task.number";

  private static final Logger LOG = LoggerFactory.getLogger(TaskShares.class);

  private TaskShares() {}

  /** One config a task, and never a task with no address. A multicast link has at most one. */
  public static List<Map<String, String>> deal(Map<String, String> config, int maxTasks) {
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
    return Arrays.stream(Objects.requireNonNullElse(config.get(key.key()), "").split(","))
        .map(String::strip)
        .filter(address -> !address.isEmpty())
        .toList();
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
