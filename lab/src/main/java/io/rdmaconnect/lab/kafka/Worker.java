package io.rdmaconnect.lab.kafka;

import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Machine;
import io.rdmaconnect.lab.machine.Program;
import java.net.URI;
import java.time.Duration;

/** A stock distributed Connect worker that {@link WorkerSetup} has started. Closing it kills it. */
public final class Worker implements AutoCloseable {
  // A start takes the guest a minute or two, whatever patience the tests are given.
  private static final Duration START_DEADLINE = Duration.ofMinutes(5);

  private final Machine machine;
  private final Command command;
  private final ConnectClient rest;
  private final Metrics metrics;
  private Program program;

  Worker(Machine machine, Command command, int restPort, Metrics metrics) {
    this.machine = machine;
    this.command = command;
    this.metrics = metrics;
    rest = new ConnectClient(URI.create("http://127.0.0.1:" + restPort));
    program = machine.start(command);
  }

  public Worker awaitReady() {
    program.awaitLog(START_DEADLINE, "Finished starting connectors and tasks");
    program.awaitWhileAlive("answer over REST", rest::isHealthy);
    return this;
  }

  /** Posts the connector and waits until it and its tasks run. */
  public Connector create(ConnectorConfig config) {
    return rest.create(config);
  }

  public ConnectClient rest() {
    return rest;
  }

  public Metrics metrics() {
    return metrics;
  }

  public Machine machine() {
    return machine;
  }

  /** The current process. The worker's log is its output. */
  public Program program() {
    return program;
  }

  /** Sends SIGKILL. */
  public void kill() {
    program.kill();
  }

  /** Starts a worker that has ended again, with the same settings, and waits for it. */
  public void startAgain() {
    if (program.isAlive()) {
      throw new IllegalStateException("The worker still runs. Kill or stop it first.");
    }
    program = machine.start(command);
    awaitReady();
  }

  @Override
  public void close() {
    kill();
  }
}
