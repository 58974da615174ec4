package io.rdmaconnect.compatibility;

import io.rdmaconnect.transport.Outbound;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;

/** Writes down what the jars on its class path promise. {@code compatibility/pin} starts it. */
final class Pin {
  private Pin() {}

  /** Takes the release's unpacked plugin, its {@code rdmc.h}, and an empty folder for sockets. */
  public static void main(String[] arguments) throws Exception {
    Path plugin = Path.of(arguments[0]);
    Path scratch = Path.of(arguments[2]);
    writeInterface(Path.of(arguments[1]), scratch);
    if (!Files.exists(Pinned.FORMAT_1)) {
      Path fixtures = Files.createDirectories(Pinned.FORMAT_1);
      Path socket = scratch.resolve("rig.sock");
      writeTopics(fixtures, socket);
      writeConfigs(fixtures, plugin);
      try (Outbound _ = ReceivedFile.sender(socket, ReceivedFile.PINNED_LINES)) {
        ReceivedFile.receive(socket, fixtures, ReceivedFile.PINNED_LINES);
      }
    }
  }

  private static void writeInterface(Path header, Path scratch) throws Exception {
    Path lists = Files.createDirectories(Pinned.INTERFACE);
    Files.write(lists.resolve("java-api.jar"), JavaApi.jar(JavaApi.classFiles()));
    Files.write(lists.resolve("plugins.txt"), Plugins.list());
    Pinned.write(lists.resolve("keys.jsonl"), new ConfigKeys().list());
    Files.write(lists.resolve("flags.txt"), Cli.flags());
    Files.write(lists.resolve("metrics.txt"), Metrics.list(scratch));
    Files.write(lists.resolve("c-header.txt"), CHeader.declarations(header));
  }

  private static void writeTopics(Path fixtures, Path socket) throws IOException {
    try (var registry = new Registry(List.of())) {
      List<Topic> topics = new ArrayList<>();
      for (Shape shape : Shape.values()) {
        List<SourceRecord> records = shape.write(socket);
        for (Topic.Encoding encoding : Topic.Encoding.values()) {
          List<Topic.Stored> stored = Topic.store(records, encoding, registry);
          List<String> sent = new Topic(shape, encoding, stored, List.of()).send(registry, socket);
          topics.add(new Topic(shape, encoding, stored, sent));
        }
      }
      Pinned.write(fixtures.resolve("topics.jsonl"), topics);
      Files.write(fixtures.resolve("schemas.jsonl"), registry.schemas);
    }
  }

  private record Example(String name, Map<String, String> config) {}

  private static void writeConfigs(Path fixtures, Path plugin) throws IOException {
    List<StoredConfig> configs = new ArrayList<>();
    try (Stream<Path> files = Files.list(plugin.resolve("etc/config-examples"))) {
      for (Path file : files.sorted().toList()) {
        Example example = Pinned.JSON.readValue(file.toFile(), Example.class);
        configs.add(StoredConfig.of(Links.config(example.config(), "name=" + example.name())));
      }
    }
    configs.add(
        StoredConfig.of(
            Links.config(
                Map.of("connector.class", Plugins.SOURCE),
                "name=two-tasks",
                "tasks.max=2",
                "topic=rig",
                "rdma.listen=0.0.0.0:1337,0.0.0.0:1338,0.0.0.0:1339")));
    Pinned.write(fixtures.resolve("configs.jsonl"), configs);
  }
}
