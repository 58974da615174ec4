package io.rdmaconnect.cli.up;

import io.rdmaconnect.cli.console.Failure;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.kafka.common.Uuid;

/**
 * How a stock broker and worker are set up and started on one host.
 *
 * @param classpath Kafka's own jars
 * @param logging a Log4j 2 configuration
 */
public record StockKafka(String classpath, Path logging) {
  public static final String BROKER = "kafka.Kafka";
  public static final String WORKER = "org.apache.kafka.connect.cli.ConnectDistributed";
  public static final String LOOPBACK = "127.0.0.1";

  /** Room for the largest record that a link takes by default. */
  public static final int MAX_MESSAGE_BYTES = 20 << 20;

  private static final Duration FOR_EVER = Duration.ofDays(36_500);

  /** The words that start a JVM, up to its main class. It also needs {@link #environment}. */
  public List<String> java(Path jdk, List<String> options) {
    List<String> words = new ArrayList<>();
    words.add(jdk.resolve("bin/java").toString());
    words.add("--enable-native-access=ALL-UNNAMED");
    words.add("-Dlog4j2.configurationFile=" + logging.toUri());
    words.addAll(options);
    return words;
  }

  public Map<String, String> environment() {
    return Map.of("CLASSPATH", classpath);
  }

  /** The main class and arguments that prepare an empty log for a broker. */
  public static List<String> format(Path brokerProperties) {
    return List.of(
        "kafka.tools.StorageTool",
        "format",
        "--config=" + brokerProperties,
        "--cluster-id=" + Uuid.randomUuid());
  }

  /** One KRaft broker and controller on loopback, which deletes nothing. */
  public static Map<String, String> broker(Path log, int port, int controllerPort) {
    String controller = LOOPBACK + ":" + controllerPort;
    String clients = "PLAINTEXT://" + LOOPBACK + ":" + port;
    Map<String, String> settings = new TreeMap<>();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", "1");
    settings.put("log.dirs", log.toString());
    settings.put("controller.quorum.voters", "1@" + controller);
    settings.put("controller.listener.names", "CONTROLLER");
    settings.put("listeners", clients + ",CONTROLLER://" + controller);
    settings.put("advertised.listeners", clients);
    settings.put("offsets.topic.replication.factor", "1");
    settings.put("offsets.topic.num.partitions", "1");
    settings.put("transaction.state.log.replication.factor", "1");
    settings.put("transaction.state.log.min.isr", "1");
    settings.put("transaction.state.log.num.partitions", "1");
    settings.put("group.initial.rebalance.delay.ms", "0");
    settings.put("message.max.bytes", Integer.toString(MAX_MESSAGE_BYTES));
    settings.put("log.retention.ms", "-1");
    // A sink that was stopped for a week would otherwise send its whole topic again.
    settings.put("offsets.retention.minutes", Long.toString(FOR_EVER.toMinutes()));
    return settings;
  }

  /** A distributed worker for one broker. Keys are strings, and values are JSON with no schema. */
  public static Map<String, String> worker(
      String cluster, String bootstrapServers, InetSocketAddress rest, Path pluginPath) {
    Map<String, String> settings = new TreeMap<>(cluster(cluster));
    settings.put("bootstrap.servers", bootstrapServers);
    settings.put("listeners", "http://" + rest.getHostString() + ":" + rest.getPort());
    settings.put("plugin.path", pluginPath.toString());
    settings.put("plugin.discovery", "service_load");
    settings.put("key.converter", "org.apache.kafka.connect.storage.StringConverter");
    settings.put("value.converter", "org.apache.kafka.connect.json.JsonConverter");
    settings.put("value.converter.schemas.enable", "false");
    settings.put("offset.flush.interval.ms", "1000");
    // A worker that comes back would otherwise wait five minutes for its own tasks.
    settings.put("scheduled.rebalance.max.delay.ms", "0");
    settings.put("offset.storage.partitions", "1");
    settings.put("status.storage.partitions", "1");
    return settings;
  }

  /** The settings that workers share when they are one cluster. */
  public static Map<String, String> cluster(String name) {
    Map<String, String> settings = new TreeMap<>();
    settings.put("group.id", name);
    for (String store : List.of("config", "offset", "status")) {
      settings.put(store + ".storage.topic", name + "-" + store);
      settings.put(store + ".storage.replication.factor", "1");
    }
    return settings;
  }

  /** Writes the settings as Kafka reads them: in ASCII, with escapes for anything else. */
  public static Path write(Path file, Map<String, String> settings) {
    var properties = new Properties();
    properties.putAll(settings);
    try (OutputStream out = Files.newOutputStream(file)) {
      properties.store(out, "Written anew at each start.");
    } catch (IOException e) {
      throw Failure.cannot("write " + file, e);
    }
    return file;
  }
}
