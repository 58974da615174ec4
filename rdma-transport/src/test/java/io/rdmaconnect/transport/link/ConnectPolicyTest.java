package io.rdmaconnect.transport.link;

import static io.rdmaconnect.transport.Direction.INBOUND;
import static io.rdmaconnect.transport.Direction.OUTBOUND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.link.SimulatedLoop.Try;
import io.rdmaconnect.transport.protocol.send.SimulatedChannel;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Backoff and fallback, with no device and no real time. */
class ConnectPolicyTest {
  private static final String A = "192.0.2.1:1";
  private static final String B = "192.0.2.2:1";
  private static final String FIRST_WAIT = "rdma.reconnect.backoff.ms=100";

  /** Timers run every 2 ms. */
  private static final long TICK_MILLIS = 2;

  private SimulatedLoop loop;

  @AfterEach
  void close() {
    loop.close();
  }

  @Test
  void theWaitDoublesUpToItsLimitLessAQuarterOfJitter() {
    loop =
        new SimulatedLoop(
            OUTBOUND, "rdma.connect=" + A, FIRST_WAIT, "rdma.reconnect.backoff.max.ms=1000");

    loop.pass(100_000);

    assertWaits(loop.dials, 100, 200, 400, 800, 1000, 1000);
    assertWaits(loop.dials.subList(90, 93), 1000, 1000);
    assertThat(loop.status().faults()).isEqualTo(loop.dials.size());
  }

  @Test
  void aSenderTriesItsAddressesInTurnAndWaitsLongerAfterEachRound() {
    loop = new SimulatedLoop(OUTBOUND, "rdma.connect=" + A + "," + B, FIRST_WAIT);

    loop.pass(2000);

    assertThat(loop.dials).extracting(Try::address).startsWith(A, B, A, B, A);
    assertWaits(loop.dials, 100, 100, 200, 200, 400);
  }

  @Test
  void aReceiverDialsAllOfItsAddressesAtOnce() {
    loop = new SimulatedLoop(INBOUND, "rdma.connect=" + A + "," + B);

    assertThat(loop.dials).extracting(Try::address).containsExactly(A, B);
  }

  @Test
  void aConnectionThatWorkedResetsTheBackoff() {
    loop = new SimulatedLoop(OUTBOUND, "rdma.connect=" + A, FIRST_WAIT);
    loop.pass(10_000);
    SimulatedChannel peer = answerNextDial();
    peer.breakWith(LinkException.passing("Cut."));
    long cutAt = loop.millis();
    loop.dials.clear();

    loop.pass(200);

    assertThat(loop.dials.getFirst().atMillis() - cutAt).isBetween(100L, 101 + TICK_MILLIS);
    assertThat(peer.closed).isTrue();
  }

  @Test
  void aPermanentFaultEndsTheLinkInPlaceOfARetry() {
    loop = new SimulatedLoop(OUTBOUND, "rdma.connect=" + A);
    loop.dialFault = LinkException.permanent("No library.");

    assertThatThrownBy(() -> loop.pass(1000)).hasMessage("No library.");
  }

  @Test
  void listensOnlyOnceEveryDialledAddressHasFailed() {
    loop =
        new SimulatedLoop(
            OUTBOUND, "rdma.connect=" + A + "," + B, "rdma.listen=0.0.0.0:2", FIRST_WAIT);
    loop.pass(70);
    assertThat(loop.status().listening()).isFalse();

    loop.pass(1000);

    assertThat(loop.binds).extracting(Try::atMillis).containsExactly(loop.dials.get(1).atMillis());
    assertThat(loop.status().listening()).isTrue();
  }

  @Test
  void stopsDiallingWhileAPeerIsOnTheFallbackListener() {
    loop = new SimulatedLoop(OUTBOUND, "rdma.connect=" + A, "rdma.listen=0.0.0.0:2");
    SimulatedChannel peer = loop.connect(loop.binds.getFirst(), "rig");
    loop.dials.clear();

    loop.pass(10_000);
    assertThat(loop.dials).isEmpty();
    peer.breakWith(LinkException.orderly("Goodbye."));
    loop.pass(10);

    assertThat(loop.dials).hasSize(1);
  }

  @Test
  void aListenerThatLosesItsPortBindsAgainWithBackoff() {
    loop = new SimulatedLoop(INBOUND, "rdma.listen=" + A, FIRST_WAIT);
    loop.bindFault = LinkException.passing("The port is in use.");
    loop.binds.getFirst().outcome().failed(LinkException.passing("The device was removed."));
    loop.pass(1000);
    assertThat(loop.status().listening()).isFalse();
    assertThat(loop.status().detail()).isEqualTo("The port is in use.");

    loop.bindFault = null;
    loop.pass(2000);

    assertWaits(loop.binds, 100, 200, 400, 800);
    assertThat(loop.status().listening()).isTrue();
  }

  private SimulatedChannel answerNextDial() {
    loop.dialFault = null;
    loop.dials.clear();
    loop.pass(2000 + TICK_MILLIS);
    return loop.connect(loop.dials.getFirst(), "rig");
  }

  private static void assertWaits(List<Try> tries, long... millis) {
    for (int i = 0; i < millis.length; i++) {
      assertThat(tries.get(i + 1).atMillis() - tries.get(i).atMillis())
          .as("wait %d", i)
          .isBetween(millis[i] * 3 / 4, millis[i] + TICK_MILLIS);
    }
  }
}
