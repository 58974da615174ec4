package io.rdmaconnect.transport.verbs.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkFixture;
import org.junit.jupiter.api.Test;

/** The sums are in KiB: the ring, receives, control messages, the queue pair and its two CQs. */
class LockedMemoryTest {
  private static final QueuePlan RING_SOURCE =
      new QueuePlan(
          LinkFixture.settings(Direction.INBOUND, "rdma.listen=rig:1"), Direction.INBOUND);

  /** 64 inline bytes make a send 320 bytes long, and 128 of those are rounded up to 64 KiB. */
  @Test
  void aRingPeersSendQueueIsAsLargeAsAConnectXMakesIt() {
    assertThat(new LockedMemory(RING_SOURCE, 4096).bytes(1) >> 10)
        .isEqualTo(1024 + 32 + 4 + 68 + 16 + 8);
  }

  @Test
  void withPagesOf64KibEachBufferAndQueueTakesWholeOnes() {
    assertThat(new LockedMemory(RING_SOURCE, 65_536).bytes(5) >> 10)
        .isEqualTo(5 * (1024 + 64 + 64 + 128 + 64 + 64));
  }
}
