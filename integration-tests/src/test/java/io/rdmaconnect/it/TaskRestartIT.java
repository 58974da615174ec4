package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.machine.Wait;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A sink dials a source on the same worker, so that each restart also ends a connection. */
@On(Link.VERBS)
class TaskRestartIT extends LabTest {
  private final String in = topics().create(name + "-in");
  private final String out = topics().create(name + "-out");

  @Test
  void restartsLeaveThreadsDescriptorsQueuePairsAndLockedMemoryAsTheyWere() {
    restartAndCompare(6);
  }

  @Soak
  @Test
  void soDoFiftyRestarts() {
    restartAndCompare(50);
  }

  private void restartAndCompare(int restarts) {
    String address = link.freeAddress();
    List<Connector> ends = List.of(create(ringSource(out, address)), create(ringSink(in, address)));
    awaitConnected();
    passOneRecord(0);
    Footprint before = Footprint.of(worker());
    assertThat(before.queuePairs()).isGreaterThanOrEqualTo(2);
    assertThat(before.pinnedKib()).isPositive();
    assertThat(before.descriptors()).containsKey("/dev/infiniband/rdma_cm");

    for (int restart = 0; restart < restarts; restart++) {
      ends.get(restart % 2).restartTask(0);
      awaitConnected();
    }
    passOneRecord(1);

    Wait.patiently("the worker holds what it held before")
        .untilAsserted(() -> assertThat(Footprint.of(worker())).isEqualTo(before));
  }

  private void awaitConnected() {
    Wait.until(
        "both tasks are connected",
        () ->
            Counters.ofSink(worker(), in).isConnected()
                && Counters.ofSource(worker(), out).isConnected());
  }

  private void passOneRecord(int n) {
    topics().write(Stream.of(Samples.record(in, 0, n)));
    topics().awaitCommittedOffset(in, in, n + 1);
    assertThat(topics().read(out, n + 1).getLast().sequence()).isEqualTo(n);
  }
}
