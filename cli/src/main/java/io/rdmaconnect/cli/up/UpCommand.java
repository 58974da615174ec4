package io.rdmaconnect.cli.up;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.options.ConnectorConfig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs a recorder on this host. */
@Command(
    name = "up",
    description =
        "Runs a Kafka broker and a Connect worker on loopback, which keep their data, until Ctrl-C.",
    footer = "%nExample: rdma-connect up --data /srv/lab")
public final class UpCommand implements Callable<Integer> {
  private static final Duration TASK_START = Duration.ofSeconds(60);
  private static final Set<String> LOG_FOLDERS = Set.of("log.dir", "log.dirs", "metadata.log.dir");

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The folder that keeps topics, connectors and logs. Default: ~/rdma-data.")
  Path folder =
      Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")), "rdma-data");

  @Mixin Ports ports = new Ports();

  @Option(
      names = "--rdma-port",
      paramLabel = "PORT",
      description =
          "Where the default source listens, if the host has an active RDMA port. Default: 7471.")
  int rdmaPort = 7471;

  @Option(
      names = "--broker-property",
      paramLabel = "KEY=VALUE",
      description = "Sets one of the broker's properties. Repeat it for more.")
  Map<String, String> brokerProperties = new TreeMap<>();

  @Option(
      names = "--worker-property",
      paramLabel = "KEY=VALUE",
      description = "Sets one of the worker's properties. Repeat it for more.")
  Map<String, String> workerProperties = new TreeMap<>();

  @Parameters(
      paramLabel = "CONFIG",
      description =
          "Connectors to make or change, as JSON or properties. With none, a source that records any ring sender.")
  List<Path> files = new ArrayList<>();

  private final Console console;

  public UpCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    ports.requireValid();
    Ports.requirePort("--rdma-port", rdmaPort);
    if (brokerProperties.keySet().stream().anyMatch(LOG_FOLDERS::contains)) {
      throw Failure.usage(
          "up keeps the broker's log in its own folder, whose disk it watches. Choose that with --data.");
    }
    Path path = folder.toAbsolutePath().normalize();
    List<ConnectorConfig> configs =
        files.isEmpty()
            ? Recorders.of(path.resolve(DataFolder.SOCKET), Recorders.hostHasActivePort(), rdmaPort)
            : readConfigs();
    Installation installation = Installation.find();
    try (DataFolder data = DataFolder.open(path)) {
      ports.requireFree();
      console.stop().awaitOnSignal(Child.STOP_DEADLINE.multipliedBy(3));
      console.say("Starting Kafka in " + path);
      try (var kafka =
              new Supervisor(
                  console, installation.kafka(), data, ports, broker(), worker(installation));
          var connectors = new Connectors(ports.workerUrl());
          var tasks = new TaskWatch(console::say)) {
        if (kafka.startBroker(ports::brokerListens)
            && kafka.startWorker(connectors::workerAnswers)) {
          List<ConnectorConfig> posted = new ArrayList<>();
          if (post(configs, posted, kafka, connectors) && awaitTasks(posted, kafka, connectors)) {
            connectors.tasks().ifPresent(started -> tasks.observe(started, true));
            tasks.start(connectors);
            console.print(NextSteps.of(installation, path, ports, posted));
            kafka.keepRunning();
          }
        }
        console.say("Stopping the worker, and then the broker.");
      }
    }
    console.say("Stopped. The data is in " + path);
    return 0;
  }

  private List<ConnectorConfig> readConfigs() {
    Map<String, ConnectorConfig> byName = new LinkedHashMap<>();
    for (Path file : files) {
      for (ConnectorConfig config : ConnectorConfig.read(file)) {
        if (config.name().isBlank() || config.name().equals(file.toString())) {
          throw Failure.of(file + " gives its connector no name. Add the key `name`.");
        }
        if (byName.put(config.name(), config) != null) {
          throw Failure.of(
              "Two connectors are named %s, the second in %s. Give each its own name."
                  .formatted(config.name(), file));
        }
      }
    }
    return List.copyOf(byName.values());
  }

  /** Adds each config to {@code posted} as the worker now has it. */
  private boolean post(
      List<ConnectorConfig> configs,
      List<ConnectorConfig> posted,
      Supervisor kafka,
      Connectors connectors) {
    return configs.stream()
        .allMatch(
            config ->
                kafka.await(
                    "the worker to take " + config.name(),
                    () ->
                        connectors
                            .put(
                                config,
                                files.isEmpty() ? Recorders::keepingChanges : (wanted, _) -> wanted)
                            .map(posted::add)
                            .isPresent()));
  }

  /** It goes on without a task that is slow to start, since the others record all the same. */
  private static boolean awaitTasks(
      List<ConnectorConfig> configs, Supervisor kafka, Connectors connectors) {
    long deadline = System.nanoTime() + TASK_START.toNanos();
    return kafka.await(
        "the tasks to start",
        () -> System.nanoTime() - deadline > 0 || haveStarted(configs, connectors));
  }

  private static boolean haveStarted(List<ConnectorConfig> configs, Connectors connectors) {
    return configs.stream().allMatch(config -> connectors.hasStatus(config.name()))
        && connectors
            .tasks()
            .filter(tasks -> tasks.stream().noneMatch(TaskWatch::isStarting))
            .isPresent();
  }

  private Map<String, String> broker() {
    Map<String, String> settings =
        StockKafka.broker(DataFolder.KAFKA_LOG, ports.kafka, ports.controller());
    // There is no second broker, so only the disk can keep what was acknowledged through a power
    // cut.
    settings.put("log.flush.interval.messages", "1");
    settings.putAll(brokerProperties);
    return settings;
  }

  private Map<String, String> worker(Installation installation) {
    Map<String, String> settings =
        StockKafka.worker(
            "rdma-connect",
            ports.bootstrapServer(),
            Ports.address(ports.rest),
            installation.plugins());
    settings.put("rest.extension.classes", "io.rdmaconnect.connector.RdmaRestExtension");
    settings.put("exactly.once.source.support", "enabled");
    settings.put("consumer.isolation.level", "read_committed");
    // After a crash, a sink waits this long for its own old consumer to be given up.
    settings.put("consumer.session.timeout.ms", "10000");
    // Each batch costs a write to disk.
    settings.put("producer.batch.size", "524288");
    settings.put("producer.max.request.size", Integer.toString(StockKafka.MAX_MESSAGE_BYTES));
    settings.putAll(workerProperties);
    return settings;
  }
}
