package io.rdmaconnect.lab.kafka;

import io.rdmaconnect.cli.up.StockKafka;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Guest;
import io.rdmaconnect.lab.machine.Host;
import io.rdmaconnect.lab.machine.Machine;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One KRaft broker and controller on the host's loopback. Topics have one partition by default. */
public final class Broker implements AutoCloseable {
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
    Path config = StockKafka.write(workspace.shared().resolve(name + ".properties"), settings);
    Path jdk = Path.of(System.getProperty("java.home"));
    host.run(
        jars.java("format", jdk, List.of("-XX:TieredStopAtLevel=1"))
            .with(StockKafka.format(config)));
    server = jars.java("broker", jdk, jvmOptions).with(StockKafka.BROKER, config);
    program = launch();
    topics = new Topics(bootstrapServers());
  }

  private Map<String, String> settings(Path logDirectory) {
    Map<String, String> settings =
        StockKafka.broker(logDirectory, hostPort, host.freeTcpAddress().getPort());
    // The guest knows this host by another address.
    settings.merge("listeners", ",GUEST://127.0.0.1:" + guestPort, String::concat);
    settings.merge(
        "advertised.listeners", ",GUEST://" + Guest.HOST_ADDRESS + ":" + guestPort, String::concat);
    settings.put(
        "listener.security.protocol.map",
        "PLAINTEXT:PLAINTEXT,GUEST:PLAINTEXT,CONTROLLER:PLAINTEXT");
    settings.put("group.min.session.timeout.ms", "1000");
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
