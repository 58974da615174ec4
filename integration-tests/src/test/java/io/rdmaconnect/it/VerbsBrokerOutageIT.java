package io.rdmaconnect.it;

import static io.rdmaconnect.it.BrokerOutage.withSmallBuffers;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.TopicRecord;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Wait;
import java.util.List;
import org.junit.jupiter.api.Test;

/** This worker's heartbeat interval is longer than the outage, so it keeps its tasks. */
@On(Link.VERBS)
@Soak
class VerbsBrokerOutageIT extends LabTest {
  private static final int RING_COUNT = 10_000;

  @Test
  void aRingLosesNothingAndSendAccountsForEveryFrame() {
    String ring = topics().create(name + "-ring");
    String frames = topics().create(name + "-send");
    String ringAddress = link.freeAddress();
    String framesAddress = link.freeAddress();
    create(withSmallBuffers(ringSource(ring, ringAddress)).with("rdma.ring.bytes", 1 << 16));
    createListening(withSmallBuffers(ConnectorConfig.source(frames)).listening(framesAddress));
    Program ringSender = send(ringAddress, "--count", RING_COUNT, "--rate", 500);
    topics().read(ring, 100);
    Program frameSender = start(VillasPeer.sender("rc", framesAddress, Long.MAX_VALUE, 1000, 1));
    topics().read(frames, 100);

    BrokerOutage.endure(lab.broker(), ringSender, frameSender);

    // A gap is marked on the record after it, so the sender goes on until one has been kept. Then
    // it stops, as an emulated worker cannot clear a backlog under this load.
    Wait.until("frames are dropped", () -> Counters.ofSource(worker(), frames).get("Dropped") > 0);
    long keptBefore = kept(frames);
    Wait.until("frames are kept again", () -> kept(frames) > keptBefore + 1000);
    assertThat(frameSender.stop()).isZero();
    long sent = Long.parseLong(frameSender.output().strip());

    ringSender.awaitSuccess();
    Samples.assertGenerated(topics().read(ring, RING_COUNT), RING_COUNT);

    Counters counters =
        Wait.patiently("nothing is in flight")
            .until(() -> Counters.ofSource(worker(), frames), each -> each.get("InFlight") == 0);
    List<TopicRecord> records = topics().read(frames, (int) counters.get("Delivered"));
    assertThatGapsMarkWhatIsMissing(records);
    assertThat(records).anyMatch(record -> record.gap() > 0);
    assertThat(counters.get("Received")).isEqualTo(sent);
    assertThat(counters.get("Delivered")).isEqualTo(records.size());
    assertThat(counters.get("Dropped")).isPositive().isEqualTo(sent - records.size());
    assertThat(counters.get("Rejected")).isZero();
  }

  private long kept(String source) {
    Counters counters = Counters.ofSource(worker(), source);
    return counters.get("Received") - counters.get("Dropped");
  }

  private static void assertThatGapsMarkWhatIsMissing(List<TopicRecord> records) {
    long next = 0;
    for (TopicRecord record : records) {
      assertThat(record.sequence()).as("the sequence after its gap").isEqualTo(next + record.gap());
      next = record.sequence() + 1;
    }
  }
}
