package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.Json;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What {@code rdma-connect} does only on real verbs. */
@On(Link.VERBS)
class CliVerbsIT extends LabTest {
  private static final List<String> PASSED =
      Stream.of("send on rc", "send on ud", "multicast", "ring", "table")
          .map(title -> "ok       " + title + ": All ")
          .toList();

  private final String address = link.freeAddress();

  @Test
  @Soak
  void aReceiverInAMulticastGroupGetsEverySample() {
    int count = 200;
    List<Object> group = List.of("--multicast", "239.77.0.7", "--count", count);
    Program receiver = start(cli("receive", group, "--listen", address)).awaitLog("Listening on");

    start(cli("send", group, "--listen", link.freeAddress(), "--rate", 100)).awaitSuccess();

    assertThat(jsonLines(receiver.awaitSuccess().outputFile()))
        .extracting(line -> line.path("sequence").asInt())
        .isEqualTo(IntStream.range(0, count).boxed().toList());
  }

  @Test
  void theSelfTestChecksEveryProtocolWithin8MiBOfLockedMemory() {
    Program doctor =
        start(
            cli("doctor", "--self-test", "--timeout", 60)
                .under(Workspace.checkout().resolve("lab/bin/with-memlock"), Link.MEMLOCK_BYTES));

    assertThat(doctor.awaitSuccess().output())
        .contains(PASSED)
        .contains("ok       system: ", "Found no problem.");
  }

  @Test
  @Soak
  void theSelfTestGivesBothOfItsEndsTheVerdicts() {
    String host = lab.rdma().address();
    Program listener =
        start(cli("doctor", "--self-test", "--listen", host)).awaitLog("Listening on");

    Program dialler = start(cli("doctor", "--self-test", "--connect", host, "--timeout", 60));

    assertThat(dialler.awaitSuccess().output()).contains(PASSED);
    assertThat(listener.awaitSuccess().output()).contains(PASSED);
    Program alone = start(cli("doctor", "--self-test", "--connect", host));
    assertThat(alone.awaitExit()).isEqualTo(1);
    assertThat(alone.output()).contains("No verdict came", "--listen");
  }

  @Test
  void theDoctorTellsFreeBusyAndForeignAddressesApartAndFindsThePeer() {
    Program peer = start(cli("receive", "--listen", address)).awaitLog("Listening on");
    String free = link.freeAddress();
    String foreign = "127.0.0.1:1337";
    ConnectorConfig source = ConnectorConfig.source(name);
    Path config =
        writeFile(
            "source.json",
            Json.of(source.listening(free + "," + address + "," + foreign).settings()).toString());

    Program doctor = start(cli("doctor", "--config", config, "--connect", address));

    assertThat(doctor.awaitExit()).isEqualTo(1);
    assertThat(doctor.output())
        .contains(
            "ok       listen " + free,
            "PROBLEM  listen " + address,
            "PROBLEM  address " + foreign,
            "ok       peer " + address + ": Answers, and receives on a ring.",
            "Found 2 problems.");
    peer.stop();
    assertThat(peer.errors()).contains("Received 0 records");
  }
}
