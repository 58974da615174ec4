package io.rdmaconnect.cli.recording;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.options.TextFiles;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that reads Kafka. */
public final class KafkaOptions {
  private static final String DEFAULT_SERVER = "localhost:9092";

  @Option(
      names = "--bootstrap-server",
      paramLabel = "HOST:PORT",
      description = "Kafka's address. Default: localhost:9092.")
  @Nullable String bootstrapServer;

  @Option(
      names = "--command-config",
      paramLabel = "FILE",
      description = "Properties for Kafka's consumer and for the registry, such as credentials.")
  @Nullable Path commandConfig;

  @Option(
      names = "--registry",
      paramLabel = "URL",
      description = "The schema registry, for records in Avro.")
  @Nullable String registry;

  @Option(
      names = "--runs-topic",
      paramLabel = "TOPIC",
      description = "The source's runs.topic. Default: rdma-runs.")
  String runsTopic = "rdma-runs";

  public Cluster connect(Console console) {
    Map<String, String> settings =
        commandConfig == null ? new HashMap<>() : properties(commandConfig);
    settings.putIfAbsent(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, DEFAULT_SERVER);
    if (bootstrapServer != null) {
      settings.put(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServer);
    }
    if (registry != null) {
      settings.put(ValueReader.REGISTRY_KEY, registry);
    }
    return new Cluster(settings, runsTopic, console);
  }

  private static Map<String, String> properties(Path file) {
    var properties = new Properties();
    try {
      properties.load(new StringReader(TextFiles.read(file)));
    } catch (IOException | IllegalArgumentException e) {
      throw Failure.of(file + " is not a file of properties: " + e.getMessage(), e);
    }
    Map<String, String> settings = new HashMap<>();
    properties
        .stringPropertyNames()
        .forEach(name -> settings.put(name, properties.getProperty(name).strip()));
    return settings;
  }
}
