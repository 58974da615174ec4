package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.spi.InboundMessageChannel;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import io.rdmaconnect.transport.verbs.queue.CompletionQueue;
import io.rdmaconnect.transport.verbs.queue.Health;
import io.rdmaconnect.transport.verbs.queue.QueuePlan;
import io.rdmaconnect.transport.verbs.queue.ReceivePool;
import java.util.function.BooleanSupplier;

/**
 * Receives the SENDs of one RC peer. A completion that is not polled keeps its receive buffer, and
 * the peer's adapter waits when it finds none posted: that is the backpressure.
 */
final class RcInboundChannel implements InboundMessageChannel.Connected {
  private final VerbsConnection connection;
  private final CompletionQueue completions;
  private final ReceivePool receives;
  private final Health health;
  private final int frameBytes;
  private final BooleanSupplier probe;

  RcInboundChannel(VerbsConnection connection, QueuePlan plan, BooleanSupplier probe) {
    this.connection = connection;
    this.probe = probe;
    completions = connection.receiveCompletions;
    receives = connection.receives;
    health = connection.health;
    frameBytes = plan.frameBytes();
  }

  @Override
  public int poll(Events events, int most) {
    // Read this before polling: every message from before the break is then already in the queue.
    boolean broken = health.isBroken();
    int count = completions.poll(most);
    if (count > 0) {
      deliver(count, events);
      return count;
    }
    if (count < 0) {
      health.failQueue();
    }
    if (broken) {
      health.throwIfBroken();
    }
    return connection.sends.reap();
  }

  @Override
  public Source source() {
    return new Source(connection.peerHost(), connection.peer(), null);
  }

  @Override
  public boolean probe() {
    return probe.getAsBoolean();
  }

  private void deliver(int count, Events events) {
    for (int i = 0; i < count; i++) {
      long index = completions.requestId(i);
      int status = completions.status(i);
      if (status == Ibv.IBV_WC_SUCCESS && completions.opcode(i) != Ibv.IBV_WC_RECV_RDMA_WITH_IMM) {
        events.onMessage(receives.memory(), receives.offset(index), completions.length(i));
      } else if (status == Ibv.IBV_WC_WR_FLUSH_ERR) {
        health.failCompletion(status);
      } else {
        reject(status, events);
      }
      receives.release(index);
    }
    // A stopped queue pair would flush reposted receives straight back.
    if (!health.isBroken()) {
      receives.repostIfLow(health);
    }
  }

  private void reject(int status, Events events) {
    String reason =
        status == Ibv.IBV_WC_SUCCESS
            ? "The peer made an RDMA WRITE, but this link speaks send. Check rdma.protocol."
            : "A frame failed with '%s': it is most likely longer than rdma.max.record.bytes (%d)."
                    .formatted(Health.describe(status), frameBytes)
                + " Raise that, or send shorter frames.";
    events.onRejected(reason);
    health.fail(LinkException.passing(reason));
  }
}
