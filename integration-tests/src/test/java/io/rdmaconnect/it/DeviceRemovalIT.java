package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.TopicReader;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Wait;
import java.util.List;
import org.junit.jupiter.api.Test;

@On(Link.VERBS)
class DeviceRemovalIT extends LabTest {
  private static final int COUNT = 3000;

  @Test
  void samplesFlowAgainOnceTheDeviceIsBack() {
    assumeTrue(machine().isGuest(), "It removes the device. Run: ./run test --soft-roce");
    String ring = topics().create(name + "-ring");
    String frames = topics().create(name + "-send");
    String ringAddress = link.freeAddress();
    String framesAddress = link.freeAddress();
    List<Connector> sources =
        List.of(
            create(ringSource(ring, ringAddress)),
            createListening(ConnectorConfig.source(frames).listening(framesAddress)));
    Program sender = send(ringAddress, "--count", COUNT, "--rate", 300);
    TopicReader reader = own(topics().reader(ring));
    reader.awaitCount(100);

    own(this::addDeviceIfMissing);
    machine().run("rdma", "link", "delete", "rxe0");
    Wait.until(
        "both tasks notice",
        () ->
            !Counters.ofSource(worker(), ring).isConnected()
                && !Counters.ofSource(worker(), frames).isListening());
    assertThat(reader.readToEnd().size()).as("records before the removal").isLessThan(COUNT);
    for (Connector source : sources) {
      assertThat(source.taskStates()).containsExactly("RUNNING");
      assertThat(Counters.ofSource(worker(), source.name()).detail())
          .containsIgnoringCase("device");
    }
    addDeviceIfMissing();

    sender.awaitSuccess();
    Samples.assertGenerated(reader.readToEnd(), COUNT);
    awaitListening(frames);
    start(VillasPeer.sender("rc", framesAddress, 100, 1000, 1)).awaitSuccess();
    Samples.assertEach(
        topics().read(frames, 100),
        100,
        record -> VillasPeer.Frame.of(record.json()),
        n -> VillasPeer.frame(0, n));
  }

  private void addDeviceIfMissing() {
    if (!machine().run("rdma", "link", "show").contains("rxe0")) {
      machine().run("rdma", "link", "add", "rxe0", "type", "rxe", "netdev", "fabric0");
    }
  }
}
