package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.spi.DuplexChannel;
import io.rdmaconnect.transport.spi.InboundMessageChannel;
import io.rdmaconnect.transport.spi.OutboundMessageChannel;
import io.rdmaconnect.transport.verbs.queue.QueuePlan;

/**
 * Both directions of {@code send} on one queue pair. The receiver's probes share the send queue.
 */
final class VerbsDuplexChannel implements DuplexChannel {
  private final VerbsOutboundChannel outbound;
  private final RcInboundChannel inbound;

  VerbsDuplexChannel(VerbsConnection connection, QueuePlan plan) {
    var sending = new VerbsOutboundChannel(connection, plan);
    outbound = sending;
    // A frame in flight is a probe itself: the adapter gives up on a dead peer.
    inbound =
        new RcInboundChannel(
            connection, plan, () -> sending.hasFramesInFlight() || sending.probe());
  }

  @Override
  public InboundMessageChannel.Connected inbound() {
    return inbound;
  }

  @Override
  public OutboundMessageChannel outbound() {
    return outbound;
  }

  @Override
  public void forgetInFlight() {
    outbound.forgetInFlight();
  }
}
