package io.rdmaconnect.transport.verbs.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkFixture;
import io.rdmaconnect.transport.LinkSettings;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class RetriesTest {
  @Property(seed = "15", tries = 200)
  void aSendersRetriesEndWithinThePeerTimeout(
      @ForAll @IntRange(min = 500, max = 3_600_000) int timeoutMs,
      @ForAll @IntRange(max = 7) int count,
      @ForAll @IntRange(max = 31) int routesTimeout) {
    LinkSettings settings =
        LinkFixture.settings(
            Direction.OUTBOUND,
            "rdma.connect=192.0.2.1:1",
            "rdma.peer.timeout.ms=" + timeoutMs,
            "rdma.qp.retry.count=" + count);

    Retries retries = Retries.withinPeerTimeout(settings, routesTimeout);

    assertThat(retries.count()).isBetween(Math.min(count, 6), 6);
    assertThat(retries.ackTimeout()).isPositive();
    assertThat((retries.count() + 1) * (4096L << retries.ackTimeout()))
        .isLessThanOrEqualTo(timeoutMs * 1_000_000L);
  }
}
