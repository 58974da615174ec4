package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.ConnectorConfig;
import java.util.List;
import org.junit.jupiter.api.Test;

@On(Link.VERBS)
class MulticastIT extends LabTest {
  private static final String GROUP = "239.77.0.8:1337";

  @Test
  void twoConnectorsInOneGroupEachGetEveryFrame() {
    int count = 2000;
    List<String> taps = List.of(name + "-a", name + "-b");
    for (String tap : taps) {
      createListening(
          ConnectorConfig.source(topics().create(tap))
              .listening(link.freeAddress())
              .with("rdma.transport", "ud")
              .with("rdma.multicast.group", GROUP));
    }

    // Nothing holds a datagram sender back, so it goes at a pace that an emulated worker can keep.
    start(
            cli(
                "send",
                "--multicast",
                GROUP,
                "--listen",
                link.freeAddress(),
                "--count",
                count,
                "--rate",
                150))
        .awaitSuccess();

    taps.forEach(tap -> Samples.assertGenerated(topics().read(tap, count), count));
  }

  @Test
  void theLogSaysThatAGroupsPortDoesNotSeparateStreams() {
    createListening(
        ConnectorConfig.source(topics().create(name))
            .listening(link.freeAddress())
            .with("rdma.transport", "ud")
            .with("rdma.multicast.group", "239.77.0.7:1338"));

    assertThat(worker().program().output().lines().filter(line -> line.contains(name)))
        .anySatisfy(
            line ->
                assertThat(line).contains("239.77.0.7").containsPattern("WARN.*port.*is ignored"));
  }
}
