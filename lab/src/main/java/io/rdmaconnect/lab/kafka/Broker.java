package io.rdmaconnect.lab.kafka;

import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Guest;
import io.rdmaconnect.lab.machine.Host;
import io.rdmaconnect.lab.machine.Machine;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;

/** One KRaft broker and controller on the host's loopback. Topics have one partition by default. */
public final class Broker implements AutoCloseable {
  /** Room for the largest record that a link takes by default. */
  public static final int MAX_MESSAGE_BYTES = 20 << 20;

  private final Host host;
  private final int hostPort;
  private final int guestPort;
  private final Command server;
  private final Topics topics;
  private Program program;

  /** Formats an empty log and starts the broker on it. */
  public Broker(
      Workspace workspace, KafkaJars jars, List<String> jvmOptions, Map<String, String> overrides) {
    host = new Host(workspace);
    hostPort = host.freeTcpAddress().getPort();
    guestPort = host.freeTcpAddress().getPort();
    String name = "broker-" + hostPort;
    Map<String, String> settings = settings(workspace.directory(name));
    settings.putAll(overrides);
    Path config = PropertiesFile.write(workspace, name, settings);
    Path jdk = Path.of(System.getProperty("java.home"));
    host.run(
        jars.java("format", jdk, List.of("-XX:TieredStopAtLevel=1"), "kafka.tools.StorageTool")
            .with("format", "--config", config, "--cluster-id=" + Uuid.randomUuid()));
    server = jars.java("broker", jdk, jvmOptions, "kafka.Kafka").with(config);
    program = launch();
    topics = new Topics(bootstrapServers());
  }

  private Map<String, String> settings(Path logDirectory) {
    String controller = "127.0.0.1:" + host.freeTcpAddress().getPort();
    Map<String, String> settings = new HashMap<>();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", "1");
    settings.put("log.dirs", logDirectory.toString());
    settings.put("controller.quorum.voters", "1@" + controller);
    settings.put("controller.listener.names", "CONTROLLER");
    settings.put("inter.broker.listener.name", "HOST");
    settings.put(
        "listeners",
        "HOST://127.0.0.1:%d,GUEST://127.0.0.1:%d,CONTROLLER://%s"
            .formatted(hostPort, guestPort, controller));
    settings.put(
        "advertised.listeners",
        "HOST://127.0.0.1:%d,GUEST://%s:%d".formatted(hostPort, Guest.HOST_ADDRESS, guestPort));
    settings.put(
        "listener.security.protocol.map", "HOST:PLAINTEXT,GUEST:PLAINTEXT,CONTROLLER:PLAINTEXT");
    settings.put("offsets.topic.replication.factor", "1");
    settings.put("offsets.topic.num.partitions", "1");
    settings.put("transaction.state.log.replication.factor", "1");
    settings.put("transaction.state.log.min.isr", "1");
    settings.put("transaction.state.log.num.partitions", "1");
    settings.put("group.initial.rebalance.delay.ms", "0");
    settings.put("group.min.session.timeout.ms", "1000");
    settings.put("message.max.bytes", Integer.toString(MAX_MESSAGE_BYTES));
    // Tests write records with made-up times, which must be neither refused nor deleted.
    settings.put("log.retention.ms", "-1");
    return settings;
  }

  private Program launch() {
    return host.start(server).awaitLog("Kafka Server started");
  }

  /** For a client on the host. */
  public String bootstrapServers() {
    return "127.0.0.1:" + hostPort;
  }

  public String bootstrapServers(Machine client) {
    return client.isGuest() ? Guest.HOST_ADDRESS + ":" + guestPort : bootstrapServers();
  }

  public Topics topics() {
    return topics;
  }

  public Program program() {
    return program;
  }

  /** Shuts the broker down, as an operator would. */
  public void stop() {
    program.stop();
  }

  /** Starts a stopped broker again, with the same log and ports. */
  public void start() {
    if (!program.isAlive()) {
      program = launch();
    }
  }

  @Override
  public void close() {
    topics.close();
    program.kill();
  }
}
