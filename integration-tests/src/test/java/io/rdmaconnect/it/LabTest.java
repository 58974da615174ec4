package io.rdmaconnect.it;

import static org.junit.jupiter.api.Assertions.assertAll;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.lab.Lab;
import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.Json;
import io.rdmaconnect.lab.kafka.Topics;
import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Machine;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.TextFiles;
import io.rdmaconnect.lab.machine.Wait;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * A test on the lab that its {@link On} names. The connectors and programs that it starts through
 * these methods end with it.
 */
@ExtendWith(LogsOnFailure.class)
@ResourceLock(providers = On.Turns.class)
abstract class LabTest {
  private static final AtomicInteger TESTS = new AtomicInteger();

  final Link link = Link.of(getClass());
  final Lab lab = link.lab();

  /** This test's own name for a connector and its topic. */
  final String name = getClass().getSimpleName() + "-" + TESTS.incrementAndGet();

  private final Deque<AutoCloseable> owned = new ArrayDeque<>();

  /** The link's shared worker. */
  Worker worker() {
    return link.worker();
  }

  Machine machine() {
    return link.machine();
  }

  Topics topics() {
    return lab.topics();
  }

  /**
   * A ring source on this link that listens at the address, and writes to the topic of its name.
   */
  ConnectorConfig ringSource(String connector, String address) {
    return onRing(ConnectorConfig.source(connector)).listening(address);
  }

  /** A ring sink on this link that dials the address, and reads the topic of its name. */
  ConnectorConfig ringSink(String connector, String address) {
    return onRing(ConnectorConfig.sink(connector)).dialling(address);
  }

  private ConnectorConfig onRing(ConnectorConfig config) {
    return config.with("rdma.transport", link.transport()).with("rdma.protocol", "ring");
  }

  /** Posts the connector to the shared worker, and waits until its tasks run. */
  Connector create(ConnectorConfig config) {
    return own(worker().rest().post(config)).awaitRunning();
  }

  /** Also waits until the source listens, for a peer that dials only once. */
  Connector createListening(ConnectorConfig source) {
    Connector connector = create(source);
    awaitListening(source.name());
    return connector;
  }

  void awaitListening(String source) {
    Wait.until(source + " listens", () -> Counters.ofSource(worker(), source).isListening());
  }

  /** Starts {@code rdma-connect send}, dialling a ring on this link. */
  Program send(String address, Object... arguments) {
    return start(ringPeer("send").with("--connect", address).with(arguments));
  }

  /** Starts {@code rdma-connect receive}, listening with a ring on this link. */
  Program receive(String address, Object... arguments) {
    return start(ringPeer("receive").with("--listen", address).with(arguments));
  }

  private Command ringPeer(String subcommand) {
    return cli(subcommand, "--transport", link.transport(), "--protocol", "ring");
  }

  Command cli(String subcommand, Object... arguments) {
    return lab.cli(machine(), subcommand, arguments);
  }

  /** The topic of this test's run records. */
  String runsTopic() {
    return name + "-runs";
  }

  /** A command that reads the lab's Kafka, and this test's runs. */
  Command reading(String subcommand, Object... arguments) {
    return cli(
            subcommand,
            "--bootstrap-server",
            lab.broker().bootstrapServers(machine()),
            "--runs-topic",
            runsTopic())
        .with(arguments);
  }

  Program start(Command command) {
    return own(machine().start(command));
  }

  /** A path of this test's own, which the test and its programs can all read and write. */
  Path file(String suffix) {
    return lab.workspace().shared().resolve(name + "-" + suffix);
  }

  Path writeFile(String suffix, CharSequence text) {
    return lab.workspace().write(name + "-" + suffix, text);
  }

  static List<JsonNode> jsonLines(Path file) {
    return TextFiles.lines(file).stream().map(Json::parse).toList();
  }

  /** Closes it after the test, in the reverse order of these calls. */
  <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  @AfterEach
  void closeWhatTheTestOwns() {
    assertAll(owned.stream().<Executable>map(resource -> resource::close));
  }
}
