package io.rdmaconnect.it;

import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.TextFiles;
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

    receiver.awaitSuccess();
    Samples.assertEach(
        TextFiles.lines(receiver.outputFile()), count, VillasPeer.Frame::parse, Samples::frame);
  }
}
