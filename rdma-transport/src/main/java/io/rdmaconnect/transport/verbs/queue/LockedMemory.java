package io.rdmaconnect.transport.verbs.queue;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.spi.Wire;

/**
 * Estimates what a link locks. Each buffer and each queue takes whole pages. The queues are those
 * of a ConnectX, as rdma-core's {@code providers/mlx5/verbs.c} sizes them.
 */
record LockedMemory(QueuePlan plan, long pageBytes) {
  private static final int BLOCK_BYTES = 64;
  private static final int ELEMENT_BYTES = 16;
  private static final int RC_OVERHEAD_BYTES = 192;
  private static final int UD_OVERHEAD_BYTES = 64;
  private static final int LARGEST_SEND_BYTES = 1024;
  private static final int LARGEST_SEND_QUEUE_BYTES = 2 << 20;

  long bytes(int peers) {
    int connections = plan.direction() == Direction.OUTBOUND || plan.isDatagram() ? 1 : peers;
    long receivePool = pages(plan.receivePoolBytes());
    long perPeer = otherBuffers() + queuePair() + completionQueues();
    if (!plan.sharesReceives()) {
      return connections * (receivePool + perPeer);
    }
    long sharedQueue = pages(queue(plan.receiveBuffers() + 1, 2 * ELEMENT_BYTES));
    return receivePool + sharedQueue + connections * perPeer;
  }

  private long otherBuffers() {
    if (plan.settings().protocol() == Protocol.SEND) {
      return plan.direction() == Direction.OUTBOUND ? pages(plan.sendPoolBytes()) : 0;
    }
    // A sender keeps a copy of the receiver's ring or table. Assume that it has the default size.
    return pages(plan.settings().windowBytes())
        + pages((long) Wire.CONTROL_SLOTS * Wire.CONTROL_BYTES);
  }

  /** Its two queues lie in one buffer. */
  private long queuePair() {
    int overhead = plan.isDatagram() ? UD_OVERHEAD_BYTES : RC_OVERHEAD_BYTES;
    long payload = roundUp(Integer.BYTES + plan.inlineBytes(), ELEMENT_BYTES);
    long send = Math.min(roundUp(overhead + payload, BLOCK_BYTES), LARGEST_SEND_BYTES);
    long sends = Math.min(queue(plan.asked().sendRequests(), send), LARGEST_SEND_QUEUE_BYTES);
    long receives =
        plan.sharesReceives() ? 0 : queue(plan.asked().receiveRequests(), ELEMENT_BYTES);
    return pages(sends + receives);
  }

  private long completionQueues() {
    LinkSettings.Queues asked = plan.asked();
    int sends = Math.max(asked.sendCompletions(), asked.sendRequests());
    int receives = Math.max(asked.receiveCompletions(), asked.receiveRequests());
    return pages(queue(sends + 1, BLOCK_BYTES)) + pages(queue(receives + 1, BLOCK_BYTES));
  }

  /** A queue is rounded up to a power of two. */
  private static long queue(int entries, long entryBytes) {
    return Long.highestOneBit(2L * entries * entryBytes - 1);
  }

  private long pages(long bytes) {
    return roundUp(bytes, pageBytes);
  }

  private static long roundUp(long bytes, long unit) {
    return Math.ceilDiv(bytes, unit) * unit;
  }
}
