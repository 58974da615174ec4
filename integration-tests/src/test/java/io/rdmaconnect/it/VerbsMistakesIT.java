package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.Json;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * A new user's mistakes on verbs. Each is answered with its cause and its remedy. A JVM is slow to
 * start in the guest, so one command makes several mistakes where it can.
 */
@On(Link.VERBS)
class VerbsMistakesIT extends LabTest {
  private static final String ON_A_DOWN_PORT = "198.51.100.1:1337";
  private static final String ON_NO_DEVICE = "10.0.2.15:1337";

  @Test
  void lowMemlock() {
    Program receiver = start(withLowMemlock(cli("receive", "--listen", link.freeAddress())));

    assertThat(receiver.awaitExit()).isEqualTo(1);
    assertThat(receiver.errors())
        .contains("the memlock limit is 64 KiB", "raise the limit", "LimitMEMLOCK=infinity");
  }

  @Test
  void nobodyListeningAndThenAPeerWithAnotherProtocol() {
    String nobody = link.freeAddress();
    String ring = link.freeAddress();
    Program receiver = receive(ring);
    Program sender = start(cli("send", "--connect", nobody + "," + ring, "--protocol", "send"));

    sender.awaitLog(nobody + ": nobody is listening there. Start the peer");
    String advice = "one side speaks ring and the other send. Give both the same rdma.protocol";
    sender.awaitLog(advice);
    receiver.awaitLog(advice);
  }

  @Test
  void aPortThatIsDownAnAddressOnNoDeviceAndABusyPort() {
    assumeTrue(machine().isGuest(), "It adds a device. Run: ./run test --soft-roce");
    addDeviceThatIsDown();
    String busy = link.freeAddress();
    start(VillasPeer.receiver("rc", busy, 1)).awaitLog("Listening");
    Path configs =
        writeFile(
            "configs.json",
            Json.of(
                    Stream.of(ON_A_DOWN_PORT, ON_NO_DEVICE, busy)
                        .map(each -> ConnectorConfig.source(name).listening(each).settings())
                        .toList())
                .toString());

    Program receiver = receive(String.join(",", ON_A_DOWN_PORT, ON_NO_DEVICE, busy));
    receiver.awaitLog(ON_NO_DEVICE + ": that address is on no RDMA device.*Use an address that");
    receiver.awaitLog(busy + ": the port is in use.*choose another port");

    Program doctor = start(cli("doctor", "--config", configs));
    assertThat(doctor.awaitExit()).isEqualTo(1);
    assertThat(doctor.output())
        .containsPattern(ON_A_DOWN_PORT + ": .*The port is DOWN.*ip link set spare0 up")
        .containsPattern(ON_NO_DEVICE + ": .*is on no RDMA device.*one of .*192.0.2.1")
        .containsPattern(busy + ": the port is in use.*choose another port");
    assertThat(receiver.errors()).containsPattern(ON_A_DOWN_PORT + ": .*(?i:down)");
  }

  /** A second device, so that the one which the other tests use stays as it is. */
  private void addDeviceThatIsDown() {
    machine().run("ip", "link", "add", "spare0", "type", "dummy");
    own(() -> machine().run("ip", "link", "delete", "spare0"));
    machine().run("ip", "address", "add", "198.51.100.1/24", "dev", "spare0");
    machine().run("rdma", "link", "add", "rxe1", "type", "rxe", "netdev", "spare0");
    own(() -> machine().run("rdma", "link", "delete", "rxe1"));
  }

  private static Command withLowMemlock(Command command) {
    return command.under(Workspace.checkout().resolve("lab/bin/with-memlock"), 64 << 10);
  }
}
