package io.rdmaconnect.connector.config;

import io.rdmaconnect.common.config.ConfigValues;
import io.rdmaconnect.common.config.KeyNames;
import io.rdmaconnect.formats.FormatKey;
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

  static final String TASK_COUNT = "task.count";

  /** With an address key after it, how many addresses that key has in the connector's config. */
  private static final String TOTAL = "task.total.";

  private static final List<LinkKey> SPLIT_KEYS = List.of(LinkKey.LISTEN, LinkKey.CONNECT);
  private static final Logger LOG = LoggerFactory.getLogger(TaskConfigs.class);

  private static final KeyNames KEYS = new KeyNames(LinkKey.values(), FormatKey.values());

  private TaskConfigs() {}

  /** Makes one config for each task. Every task gets an address, so multicast has one task. */
  public static List<Map<String, String>> split(Map<String, String> config, int maxTasks) {
    warnOfUnknownKeys(config);
    int tasks = count(config, maxTasks);
    List<Map<String, String>> configs = new ArrayList<>();
    for (int task = 0; task < tasks; task++) {
      Map<String, String> share = new HashMap<>(config);
      share.values().removeIf(Objects::isNull);
      share.put(TASK_NUMBER, Integer.toString(task));
      if (tasks > 1) {
        share.put(TASK_COUNT, Integer.toString(tasks));
        for (LinkKey key : SPLIT_KEYS) {
          List<String> all = addresses(config, key);
          share.put(key.key(), share(all, task, tasks));
          share.put(TOTAL + key.key(), Integer.toString(all.size()));
        }
      }
      configs.add(share);
    }
    return configs;
  }

  /**
   * A task's config with only its own addresses. The worker puts the connector's whole value back
   * into any key that has a config provider's placeholder, which undoes {@link #split}.
   */
  public static Map<String, String> ownShare(Map<String, String> config) {
    Map<String, String> own = new HashMap<>(config);
    for (LinkKey key : SPLIT_KEYS) {
      List<String> given = addresses(config, key);
      if (Integer.toString(given.size()).equals(config.get(TOTAL + key.key()))) {
        int task = Integer.parseInt(config.getOrDefault(TASK_NUMBER, "0"));
        int tasks = Integer.parseInt(config.getOrDefault(TASK_COUNT, "1"));
        own.put(key.key(), share(given, task, tasks));
      }
    }
    return own;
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
      if (KEYS.isMisspelt(key)) {
        LOG.warn("{} It has no effect.", KEYS.explainUnknown(key));
      }
    }
  }
}
