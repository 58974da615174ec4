package io.rdmaconnect.lab.kafka;

import io.rdmaconnect.cli.up.StockKafka;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Machine;
import io.rdmaconnect.lab.machine.Workspace;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Describes a distributed worker, and starts it. Keys are strings and values are JSON with no
 * schema. Each worker is a cluster of its own, unless several name the same {@link #cluster}.
 */
public final class WorkerSetup {
  private final Workspace workspace;
  private final Machine machine;
  private final InetSocketAddress rest;
  private final Map<String, String> settings;
  private final List<String> jvmOptions = new ArrayList<>();
  private final List<Object> wrapper = new ArrayList<>();
  private KafkaJars jars = KafkaJars.standard();
  private Path jdk = Path.of(System.getProperty("java.home"));

  public WorkerSetup(Workspace workspace, Machine machine, Broker broker, Path pluginPath) {
    this.workspace = workspace;
    this.machine = machine;
    rest = machine.freeTcpAddress();
    jvmOptions.addAll(machine.jvmOptions());
    jvmOptions("-Xms256m", "-Xmx1g");
    jvmOptions("-XX:ErrorFile=" + workspace.shared().resolve("hs_err_%p.log"));
    settings =
        StockKafka.worker(
            "cluster-" + rest.getPort(), broker.bootstrapServers(machine), rest, pluginPath);
  }

  public WorkerSetup cluster(String name) {
    settings.putAll(StockKafka.cluster(name));
    return this;
  }

  /** Sets one of the worker's properties. */
  public WorkerSetup set(String key, Object value) {
    settings.put(key, value.toString());
    return this;
  }

  public WorkerSetup kafka(KafkaJars otherJars) {
    jars = otherJars;
    return this;
  }

  public WorkerSetup jdk(Path home) {
    jdk = home;
    return this;
  }

  public WorkerSetup jvmOptions(String... options) {
    return jvmOptions(List.of(options));
  }

  public WorkerSetup jvmOptions(List<String> options) {
    jvmOptions.addAll(options);
    return this;
  }

  public WorkerSetup exactlyOnce() {
    return set("exactly.once.source.support", "enabled");
  }

  /** Lets the broker give up on a killed worker and its consumers within seconds. */
  public WorkerSetup shortSessions() {
    for (String client : List.of("", "consumer.")) {
      set(client + "session.timeout.ms", 4000);
      set(client + "heartbeat.interval.ms", 1000);
    }
    return this;
  }

  /**
   * Lets the worker keep its tasks through a minute's silence. A worker stops them all once it has
   * not found the broker for one heartbeat interval.
   */
  public WorkerSetup longSessions() {
    return set("session.timeout.ms", 180_000).set("heartbeat.interval.ms", 60_000);
  }

  /** Limits locked memory as for an ordinary user, even where the worker runs as root. */
  public WorkerSetup memlock(long bytes) {
    wrapper.addAll(List.of(Workspace.checkout().resolve("lab/bin/with-memlock"), bytes));
    return this;
  }

  /** Starts the worker, and waits until it takes requests. */
  public Worker start() {
    return launch().awaitReady();
  }

  /** Starts the worker, and does not wait. */
  public Worker launch() {
    String name = "worker-" + rest.getPort();
    InetSocketAddress jmx = machine.freeTcpAddress();
    List<String> options = new ArrayList<>(jvmOptions);
    options.addAll(Metrics.jvmOptions(jmx));
    Command command =
        jars.java(name, jdk, options)
            .with(
                StockKafka.WORKER,
                StockKafka.write(workspace.shared().resolve(name + ".properties"), settings))
            .under(wrapper);
    return new Worker(machine, command, rest.getPort(), new Metrics(jmx.getPort()));
  }
}
