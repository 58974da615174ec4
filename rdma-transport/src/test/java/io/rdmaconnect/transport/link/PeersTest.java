package io.rdmaconnect.transport.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.protocol.send.SimulatedChannel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Eviction and fair turns, with no device and no real time. */
class PeersTest {
  private final SimulatedLoop loop =
      new SimulatedLoop(Direction.INBOUND, "rdma.listen=192.0.2.1:1", "rdma.max.peers=2");
  private final SimulatedChannel first = connect("first");
  private final SimulatedChannel second = connect("second");

  @AfterEach
  void close() {
    loop.close();
  }

  @Test
  void aFullLinkKeepsQuietPeersThatAnswerProbes() {
    loop.pass(5000);

    assertThat(first.probes).isBetween(3, 5);
    assertThat(loop.binds.getFirst().outcome().refusal()).contains("rdma.max.peers");
  }

  @Test
  void aLinkWithRoomProbesNobodyEarly() {
    second.breakWith(LinkException.passing("Cut."));

    loop.pass(5000);

    assertThat(first.probes).isZero();
  }

  @Test
  void aNewPeerReplacesOneThatFailsAProbe() {
    second.answersProbes = false;
    loop.pass(2500);

    SimulatedChannel third = connect("third");

    assertThat(second.closed).isTrue();
    assertThat(first.closed || third.closed).isFalse();
    assertThat(loop.user.endings).singleElement().asString().contains("did not answer a probe");
    assertThat(loop.status().peers()).isEqualTo(2);
  }

  @Test
  void aPeerThatHasJustConnectedIsNotEvictedByTheNext() {
    second.answersProbes = false;
    loop.pass(2500);
    var third = new SimulatedChannel("third");
    var fourth = new SimulatedChannel("fourth");

    loop.binds.getFirst().outcome().connected(third, third);
    loop.binds.getFirst().outcome().connected(fourth, fourth);
    loop.pass(1);

    assertThat(third.closed).isFalse();
    assertThat(fourth.closed).isTrue();
  }

  @Test
  void aFaultEndsOnlyItsOwnConnection() {
    first.breakWith(LinkException.passing("Cut."));
    second.arrived.add(new byte[8]);

    loop.pass(2);

    assertThat(first.closed).isTrue();
    assertThat(loop.user.records).extracting(got -> got.stream().name()).containsExactly("second");
    assertThat(loop.status().faults()).isOne();
  }

  @Test
  void aBusyPeerDelaysAnotherByOneBatchAtMost() {
    for (int i = 0; i < 1000; i++) {
      first.arrived.add(new byte[8]);
    }
    second.arrived.add(new byte[8]);

    loop.pass(1);

    assertThat(second.arrived).isEmpty();
    assertThat(first.arrived).hasSize(1000 - 64);
  }

  private SimulatedChannel connect(String name) {
    return loop.connect(loop.binds.getFirst(), name);
  }
}
