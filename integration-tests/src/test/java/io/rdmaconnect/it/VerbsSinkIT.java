package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.TextFiles;
import io.rdmaconnect.lab.machine.Wait;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Records from a topic into a peer's registered memory. */
@On(Link.VERBS)
class VerbsSinkIT extends LabTest {
  private final String address = link.freeAddress();
  private final ConnectorConfig sink =
      ConnectorConfig.sink(topics().create(name)).dialling(address);

  @Test
  void fiftyThousandRecordsArriveByRdmaWrite() {
    int count = 50_000;
    topics().write(Samples.records(name, count));
    create(sink);

    Program receiver = start(cli("receive", "--listen", address, "--count", count)).awaitSuccess();

    Samples.assertReceived(jsonLines(receiver.outputFile()), name, count);
    topics().awaitCommittedOffset(name, name, count);
  }

  @ParameterizedTest
  @ValueSource(strings = {"rc", "ud"})
  void aReceiverLikeVillasNodeGetsEveryFrame(String transport) {
    int count = 300;
    topics().write(Samples.records(name, count));
    Program receiver = start(VillasPeer.receiver(transport, address, count)).awaitLog("Listening");

    create(
        sink.with("rdma.transport", transport)
            .with("rdma.protocol", "send")
            .with("rdma.send.start.delay.ms", 1000)
            .with("rdma.send.rate.limit", 100));

    assertPrinted(receiver.awaitSuccess(), count);
  }

  @Test
  void aNodeThatAsksForNoRetriesAndRunsOutOfReceivesGetsEveryFrame() {
    int count = 300;
    topics().write(Samples.records(name, count));
    Program node = start(VillasPeer.stallingReceiver(address, count, 10, Duration.ofSeconds(1)));
    node.awaitLog("Listening");

    create(sink.with("rdma.protocol", "send").with("rdma.send.start.delay.ms", 1000));

    assertPrinted(node.awaitSuccess(), count);
  }

  @Test
  void aNodeThatReadsLateGetsTheLastFramesBeforeTheSenderDisconnects() {
    int count = 50;
    Program node = start(VillasPeer.stallingReceiver(address, count, 32, Duration.ofMillis(700)));
    node.awaitLog("Listening");

    start(
            cli(
                "send",
                "--connect",
                address,
                "--count",
                count,
                "-X",
                "rdma.send.start.delay.ms=1000"))
        .awaitSuccess();

    node.awaitSuccess();
    Samples.assertEach(
        TextFiles.lines(node.outputFile()), count, VillasPeer.Frame::parse, Samples::generated);
  }

  @Test
  void aPeerThatLosesItsMemoryBeforeItsQueuePairDoesNotFailTheTask() {
    topics().write(Samples.records(name, 1));
    Program dying = start(VillasPeer.dyingReceiver(address, 1)).awaitLog("Listening");
    Connector connector =
        create(sink.with("rdma.protocol", "send").with("rdma.send.start.delay.ms", 1000));
    dying.awaitLog("Deregistered");

    topics().write(Stream.of(Samples.record(name, 0, 1)));
    dying.awaitSuccess();

    Program successor = start(VillasPeer.receiver("rc", address, 1));
    Wait.until(
        "the record is sent again",
        () -> !successor.isAlive() || connector.taskStates().contains("FAILED"));
    assertThat(connector.taskStates())
        .as(() -> connector.status().toString())
        .containsOnly("RUNNING");
    assertThat(TextFiles.lines(successor.outputFile()))
        .map(VillasPeer.Frame::parse)
        .containsExactly(Samples.frame(1));
  }

  private static void assertPrinted(Program node, int count) {
    Samples.assertEach(
        TextFiles.lines(node.outputFile()), count, VillasPeer.Frame::parse, Samples::frame);
  }
}
