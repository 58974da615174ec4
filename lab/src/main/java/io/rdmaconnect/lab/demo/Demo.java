package io.rdmaconnect.lab.demo;

import io.rdmaconnect.cli.send.Grid;
import io.rdmaconnect.lab.Lab;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.Json;
import io.rdmaconnect.lab.kafka.TopicRecord;
import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Machine;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.RdmaMachine;
import io.rdmaconnect.lab.machine.TextFiles;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams a simulated power grid through Kafka and back, and checks every sample. */
final class Demo {
  private static final String TOPIC = "grid";
  private static final int SECONDS = 10;
  private static final int SAMPLES_SHOWN = 3;

  private record Terminal(int rows, int columns) {}

  private final Lab lab;
  private final @Nullable Terminal terminal;
  private final boolean overVerbs = RdmaMachine.isAvailable();
  private final String transport = overVerbs ? "rc" : "shm";
  private final Machine machine;
  private final int rateHz;
  private final int count;

  private Demo(Lab lab, @Nullable Terminal terminal) {
    this.lab = lab;
    this.terminal = terminal;
    machine = overVerbs ? lab.rdma() : lab.host();
    // An emulated worker that has only just started manages about this many.
    rateHz = machine.isGuest() ? 30 : 10_000;
    count = rateHz * SECONDS;
  }

  /** Takes the rows and columns of standard output, if that is a terminal. */
  public static void main(String[] size) {
    Terminal terminal =
        size.length == 2
            ? new Terminal(Integer.parseInt(size[0]), Integer.parseInt(size[1]))
            : null;
    Lab lab = Lab.open("demo", Lab.Purpose.TEST);
    boolean complete = false;
    try {
      complete = new Demo(lab, terminal).run();
    } catch (RuntimeException e) {
      System.err.println("The demo failed: " + e.getMessage());
    }
    System.out.println("The logs are in " + lab.workspace().shared());
    System.exit(complete ? 0 : 1);
  }

  private boolean run() {
    System.out.println("Transport: " + describeTransport());
    System.out.println("Starting a Kafka broker and a stock Connect worker with the plugin's zip.");
    Worker worker = lab.worker(machine).start();
    lab.topics().create(TOPIC);
    String sourceAddress = freeAddress("source.sock");
    String receiverAddress = freeAddress("receiver.sock");
    post(worker, ConnectorConfig.source("grid-in").with("topic", TOPIC).listening(sourceAddress));
    post(worker, ConnectorConfig.sink("grid-out").with("topics", TOPIC).dialling(receiverAddress));

    System.out.printf(
        "%nStreaming %,d samples at %,d Hz: send -> source -> topic '%s' -> sink -> receive%n",
        count, rateHz, TOPIC);
    Path received = lab.workspace().shared().resolve("received.jsonl");
    stream(sourceAddress, receiverAddress, received);
    return report(lab.topics().read(TOPIC, 0), TextFiles.lines(received));
  }

  private String describeTransport() {
    if (!overVerbs) {
      return "shared memory, as this host has no RDMA device. For verbs: ./run demo --soft-roce";
    }
    return machine.isGuest()
        ? "RDMA verbs on Soft-RoCE, in an emulated guest. This takes a few minutes."
        : "RDMA verbs on this host's device at " + lab.rdma().address();
  }

  private String freeAddress(String socketName) {
    return overVerbs ? lab.rdma().freeRdmaAddress() : lab.socket(socketName).toString();
  }

  private void post(Worker worker, ConnectorConfig ends) {
    ConnectorConfig config =
        ends.with("rdma.transport", transport)
            .with("rdma.protocol", "ring")
            .with("signals", Grid.NAMED_SIGNALS);
    System.out.printf("%nPOST /connectors: %s%n", config.name());
    config.settings().forEach((key, value) -> System.out.printf("  %-16s %s%n", key, value));
    worker.create(config);
  }

  private void stream(String sourceAddress, String receiverAddress, Path received) {
    Command receive =
        peer("receive").with("--listen", receiverAddress, "--output", received, "--timeout", 90);
    Program receiver =
        machine.start(
            terminal == null
                ? receive
                : receive.with("--plot").onTerminal(terminal.columns(), terminal.rows()));
    Program sender =
        machine.start(
            peer("send")
                .with("--connect", sourceAddress, "--rate", rateHz, "--stream", "feeder-1"));
    if (receiver.relayUntilExit() == 0) {
      sender.awaitSuccess();
    } else {
      System.err.print(sender.tail());
    }
  }

  private Command peer(String subcommand) {
    return lab.cli(machine, subcommand, "--transport", transport, "--protocol", "ring")
        .with("--signals", Grid.NAMED_SIGNALS, "--count", count);
  }

  private boolean report(List<TopicRecord> inKafka, List<String> lines) {
    System.out.println("\nIn Kafka:");
    inKafka.stream()
        .limit(SAMPLES_SHOWN)
        .forEach(record -> System.out.println("  " + record.key() + " " + record.json()));
    System.out.println("Back at the simulator:");
    lines.stream().limit(SAMPLES_SHOWN).forEach(line -> System.out.println("  " + line));

    Tally tally = Tally.of(count, inKafka.size(), lines.stream().map(Json::parse).toList());
    System.out.printf("%n%s%n", tally);
    System.out.println(
        tally.isComplete()
            ? "Every sample came back over " + transport + ", once and in order."
            : "NOT every sample came back once and in order.");
    return tally.isComplete();
  }
}
