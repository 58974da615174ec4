package io.rdmaconnect.transport.verbs.queue;

import io.rdmaconnect.transport.linux.Errno;
import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.verbs.cm.CmId;
import io.rdmaconnect.transport.verbs.ffi.Check;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import io.rdmaconnect.transport.verbs.ffi.Rdma;
import io.rdmaconnect.transport.verbs.ffi.Structs.Qp;
import io.rdmaconnect.transport.verbs.ffi.Structs.QpAttr;
import io.rdmaconnect.transport.verbs.ffi.Structs.QpInitAttr;
import java.lang.foreign.Arena;

/**
 * A queue pair, and how much of it may be used. An adapter may grant more than was asked, but the
 * completion queues are sized for what was asked.
 */
public record QueuePair(long address, int sendDepth, int inlineBytes) {
  private static final int INLINE_STEP_BYTES = 32;

  /** Every device makes a send queue this deep, so a failure then has another cause. */
  private static final int MODEST_DEPTH = 128;

  /** What a queue pair is made from. With a shared receive queue, the receive depth is 0. */
  public record Parts(
      long protectionDomain,
      CompletionQueue sendCompletions,
      CompletionQueue receiveCompletions,
      long sharedReceiveQueue,
      int sendDepth,
      int receiveDepth) {}

  /** A queue pair's attributes, as the device reports them. */
  public record Attributes(
      int sendDepth,
      int receiveDepth,
      int inlineBytes,
      int retryCount,
      int rnrRetryCount,
      int ackTimeout,
      int minRnrTimer,
      int trafficClass,
      int readDepth) {}

  /**
   * Steps the inline size down, and then the depth, until the device takes them. Any failure
   * counts, since some providers set no {@code errno}.
   */
  public static QueuePair create(Resources owner, CmId id, QueuePlan plan, Parts parts) {
    int depth = parts.sendDepth();
    int inline = plan.inlineBytes();
    try (Arena arena = Arena.ofConfined()) {
      while (true) {
        long attributes = initAttributes(arena, plan, parts, depth, inline);
        long made =
            plan.isDatagram()
                ? createOnId(owner, id, parts, attributes)
                : createAlone(owner, parts, attributes);
        if (made != 0) {
          int granted = Memory.getInt(attributes + QpInitAttr.MAX_INLINE_DATA);
          return new QueuePair(
              made,
              Math.min(depth, Memory.getInt(attributes + QpInitAttr.MAX_SEND_WR)),
              Math.min(granted, plan.asked().inlineBytes().orElse(granted)));
        }
        if (inline > 0) {
          inline = Math.max(0, inline - INLINE_STEP_BYTES);
        } else if (depth > MODEST_DEPTH) {
          depth = Math.max(MODEST_DEPTH, depth / 2);
          inline = plan.inlineBytes();
        } else {
          throw Check.failure(Errno.last(), "make a queue pair of " + depth + " sends");
        }
      }
    }
  }

  /** rdma_cm readies a UD queue pair itself, and attaches it to its group. */
  private static long createOnId(Resources owner, CmId id, Parts parts, long attributes) {
    if (Rdma.CREATE_QP.call(id.address(), parts.protectionDomain(), attributes) != 0) {
      return 0;
    }
    owner.onClose(() -> Rdma.DESTROY_QP.call(id.address()));
    return id.queuePair();
  }

  /** rdma_cm is not given an RC queue pair, so that {@link Transitions} can move it. */
  private static long createAlone(Resources owner, Parts parts, long attributes) {
    long made = Ibv.CREATE_QP.call(parts.protectionDomain(), attributes);
    if (made != 0) {
      owner.onClose(() -> Check.freed(Ibv.DESTROY_QP.call(made), "a queue pair"));
    }
    return made;
  }

  public int number() {
    return Memory.getInt(address + Qp.QP_NUM);
  }

  public Attributes query() {
    try (Arena arena = Arena.ofConfined()) {
      long attributes = QpAttr.TYPE.allocate(arena);
      long initial = QpInitAttr.TYPE.allocate(arena);
      int wanted =
          Ibv.IBV_QP_CAP
              | Ibv.IBV_QP_AV
              | Ibv.IBV_QP_TIMEOUT
              | Ibv.IBV_QP_RETRY_CNT
              | Ibv.IBV_QP_RNR_RETRY
              | Ibv.IBV_QP_MIN_RNR_TIMER
              | Ibv.IBV_QP_MAX_QP_RD_ATOMIC;
      Check.result(Ibv.QUERY_QP.call(address, attributes, wanted, initial), "query a queue pair");
      return new Attributes(
          Memory.getInt(initial + QpInitAttr.MAX_SEND_WR),
          Memory.getInt(initial + QpInitAttr.MAX_RECV_WR),
          Memory.getInt(initial + QpInitAttr.MAX_INLINE_DATA),
          Memory.getUnsignedByte(attributes + QpAttr.RETRY_CNT),
          Memory.getUnsignedByte(attributes + QpAttr.RNR_RETRY),
          Memory.getUnsignedByte(attributes + QpAttr.TIMEOUT),
          Memory.getUnsignedByte(attributes + QpAttr.MIN_RNR_TIMER),
          Memory.getUnsignedByte(attributes + QpAttr.TRAFFIC_CLASS),
          Memory.getUnsignedByte(attributes + QpAttr.MAX_RD_ATOMIC));
    }
  }

  private static long initAttributes(
      Arena arena, QueuePlan plan, Parts parts, int sendDepth, int inlineBytes) {
    long attributes = QpInitAttr.TYPE.allocate(arena);
    Memory.putLong(attributes + QpInitAttr.SEND_CQ, parts.sendCompletions().address());
    Memory.putLong(attributes + QpInitAttr.RECV_CQ, parts.receiveCompletions().address());
    Memory.putLong(attributes + QpInitAttr.SRQ, parts.sharedReceiveQueue());
    Memory.putInt(attributes + QpInitAttr.MAX_SEND_WR, sendDepth);
    Memory.putInt(attributes + QpInitAttr.MAX_RECV_WR, parts.receiveDepth());
    Memory.putInt(attributes + QpInitAttr.MAX_SEND_SGE, 1);
    Memory.putInt(attributes + QpInitAttr.MAX_RECV_SGE, parts.receiveDepth() == 0 ? 0 : 1);
    Memory.putInt(attributes + QpInitAttr.MAX_INLINE_DATA, inlineBytes);
    Memory.putInt(
        attributes + QpInitAttr.QP_TYPE, plan.isDatagram() ? Ibv.IBV_QPT_UD : Ibv.IBV_QPT_RC);
    return attributes;
  }
}
