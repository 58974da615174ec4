package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.it.VillasPeer.Frame;
import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.TextFiles;
import io.rdmaconnect.lab.machine.Wait;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A sink and a source on the one connection of a node that sends each sample back. */
@On(Link.VERBS)
class ClosedLoopIT extends LabTest {
  private final String address = link.freeAddress();
  private final String out = topics().create(name + "-out");
  private final String back = topics().create(name + "-back");

  @Test
  void samplesComeBackAndEitherConnectorCanStopWithoutEndingTheLink() {
    Connector source = create(paired(ConnectorConfig.source(back)));
    Wait.upTo(Duration.ofSeconds(20), "the source says what it waits for")
        .untilAsserted(
            () ->
                assertThat(Counters.ofSource(worker(), back).detail())
                    .contains("rdma.duplex.name", "same worker"));

    Connector sink = create(paired(ConnectorConfig.sink(out)).with("rdma.protocol", "send"));
    awaitListening(back);
    // The node dials only once, so all that follows is on one connection.
    Program node = start(VillasPeer.loopingNode(address)).awaitLog("Connected");
    write(0, 200);
    assertThat(cameBack(200)).isEqualTo(frames(0, 200));

    source.stop();
    write(200, 220);
    node.awaitWhileAlive("get 220 frames", () -> TextFiles.lines(node.outputFile()).size() == 220);
    source.resume();
    Wait.until("the source is back", () -> Counters.ofSource(worker(), back).isConnected());

    // The stopped node's adapter takes these, and the node answers when the sink has gone.
    node.signal("STOP");
    write(220, 240);
    topics().awaitCommittedOffset(out, out, 240);
    sink.stop();
    node.signal("CONT");

    Wait.patiently("the last frames come back")
        .untilAsserted(() -> assertThat(cameBack(220)).containsSequence(frames(220, 240)));
    assertThat(TextFiles.lines(node.outputFile())).map(Frame::parse).isEqualTo(frames(0, 240));
    assertThat(node.isAlive()).as(node::tail).isTrue();
  }

  private ConnectorConfig paired(ConnectorConfig config) {
    return config.listening(address).with("rdma.duplex.name", name);
  }

  private void write(int from, int to) {
    topics().write(IntStream.range(from, to).mapToObj(n -> Samples.record(out, 0, n)));
  }

  private List<Frame> cameBack(int atLeast) {
    return topics().read(back, atLeast).stream().map(record -> Frame.of(record.json())).toList();
  }

  private static List<Frame> frames(int from, int to) {
    return IntStream.range(from, to).mapToObj(Samples::frame).toList();
  }
}
