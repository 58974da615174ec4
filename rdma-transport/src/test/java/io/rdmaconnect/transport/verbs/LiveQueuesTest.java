package io.rdmaconnect.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.verbs.queue.QueuePair;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Asks the device itself what became of the keys. */
@Tag("verbs")
class LiveQueuesTest {
  private final BareConnections connections = new BareConnections();
  private List<VerbsConnection> ends;

  @AfterEach
  void close() {
    connections.close();
  }

  @Test
  void queueSizesAndInlineLimitReachTheDevice() {
    connect(
        "rdma.qp.max.send.wrs=500",
        "rdma.qp.max.recv.wrs=250",
        "rdma.cq.send.size=4000",
        "rdma.cq.recv.size=2000",
        "rdma.inline.max.bytes=200");

    for (VerbsConnection end : ends) {
      // A device may round up, but the defaults lie below each of these ranges.
      QueuePair.Attributes live = end.pair.query();
      assertThat(live.sendDepth()).isBetween(500, 1024);
      assertThat(live.receiveDepth()).isBetween(250, 256);
      assertThat(live.inlineBytes()).isBetween(200, 320);
      assertThat(end.pair.inlineBytes()).isEqualTo(200);
      assertThat(end.sendCompletions.size()).isBetween(4000, 4096);
      assertThat(end.receiveCompletions.size()).isBetween(2000, 2048);
    }
  }

  @Test
  void inlineStepsDownToWhatTheDeviceGivesAndACqIsNeverSmallerThanItsQueue() {
    connect("rdma.inline.max.bytes=4096", "rdma.cq.send.size=1");

    assertThat(ends.getFirst().pair.inlineBytes())
        .isBetween(104, 1024)
        .isEqualTo(ends.getFirst().pair.query().inlineBytes());
    assertThat(ends.getFirst().sendCompletions.size()).isGreaterThanOrEqualTo(128);
  }

  @Test
  void inlineCanBeTurnedOff() {
    connect("rdma.inline.enabled=false");

    assertThat(ends.getFirst().pair.inlineBytes()).isZero();
  }

  @Test
  void retriesTimersTypeOfServiceAndReadDepthReachTheDevice() {
    connect(
        "rdma.qp.retry.count=3",
        "rdma.qp.rnr.retry.count=5",
        "rdma.qp.ack.timeout=15",
        "rdma.qp.min.rnr.timer=9",
        "rdma.qp.tos=104",
        "rdma.qp.read.depth=2");

    for (VerbsConnection end : ends) {
      assertThat(end.pair.query())
          .extracting("retryCount", "rnrRetryCount", "ackTimeout", "minRnrTimer", "readDepth")
          .containsExactly(3, 5, 15, 9, 2);
      if (end.port.ethernet()) {
        assertThat(end.pair.query().trafficClass()).isEqualTo(104);
      }
    }
  }

  /** VILLASnode asks for no retries, whether it dials or listens. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void ourRetryCountsHoldWhenThePeerAsksForNone(boolean weListen) {
    // The depth tells the two ends apart.
    String[] ours = {
      "rdma.qp.retry.count=5", "rdma.qp.rnr.retry.count=6", "rdma.qp.max.send.wrs=500"
    };
    String[] theirs = {"rdma.qp.retry.count=0", "rdma.qp.rnr.retry.count=0"};
    String address = TestDevice.newAddress();
    connections.listen(address, weListen ? ours : theirs);
    connections.dial(address, weListen ? theirs : ours);

    assertThat(connections.await(2))
        .map(end -> end.pair.query())
        .filteredOn(live -> live.sendDepth() >= 500)
        .singleElement()
        .extracting("retryCount", "rnrRetryCount")
        .containsExactly(5, 6);
  }

  private void connect(String... keys) {
    String address = TestDevice.newAddress();
    connections.listen(address, keys);
    connections.dial(address, keys);
    ends = connections.await(2);
  }
}
