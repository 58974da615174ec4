package io.rdmaconnect.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.Collector;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.RingLinkContract;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("verbs")
class RingOverVerbsTest extends RingLinkContract {
  @Override
  protected String[] commonKeys() {
    return new String[] {"rdma.transport=rc", "rdma.reconnect.backoff.max.ms=200"};
  }

  @Override
  protected int tableUpdates() {
    return 100_000;
  }

  @Override
  protected String newAddress() {
    return TestDevice.newAddress();
  }

  @Test
  void fiveHundredReconnectsLeaveNothingBehind() throws Exception {
    String address = newAddress();
    String[] small = {"rdma.buffer.bytes=1048576", "rdma.qp.max.recv.wrs=16"};
    Inbound inbound = listening(address, "rdma.ring.bytes=4096", small[1]);
    Collector got = new Collector();
    String pinned = TestDevice.pinnedMemory();
    long queuePairs = queuePairs();
    long descriptors = 0;
    for (int i = 0; i <= 500; i++) {
      try (Outbound outbound = dialling(address, small)) {
        offer(outbound, numbered(i));
        got.pollFor(inbound, i + 1);
        assertThat(i > 0 || queuePairs() == queuePairs + 2).as("the count sees both ends").isTrue();
      }
      if (i == 0) {
        eventually(() -> TestDevice.pinnedMemory().equals(pinned) && queuePairs() == queuePairs);
        descriptors = openDescriptors();
      }
    }

    long before = descriptors;
    eventually(() -> TestDevice.pinnedMemory().equals(pinned) && openDescriptors() <= before);
    assertThat(queuePairs()).isEqualTo(queuePairs);
    assertThat(linkThreads()).isEqualTo(1);
    assertThat(inbound.status().reconnects()).isEqualTo(500);
  }

  @Test
  void refusesAPeerThatIsNotAllowedAndOneThatSpeaksSend() {
    String guarded = newAddress();
    Inbound inbound = listening(guarded, "rdma.allowed.peers=198.51.100.0/24");
    Outbound stranger = dialling(guarded);
    eventually(() -> stranger.status().detail().contains("rdma.allowed.peers"));
    assertThat(inbound.status().connections()).isZero();

    String open = newAddress();
    Inbound ring = listening(open, "rdma.allowed.peers=" + TestDevice.host() + "/32");
    Outbound frames = dialling(open, "rdma.protocol=send");
    eventually(() -> frames.status().detail().contains("speaks ring and the other send"));
    eventually(() -> ring.status().detail().contains("speaks ring and the other send"));
  }

  private static long queuePairs() throws Exception {
    return TestDevice.run("rdma resource show qp")
        .lines()
        .filter(qp -> qp.contains("type RC"))
        .count();
  }
}
