package io.rdmaconnect.transport.verbs.queue;

import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.verbs.cm.CmId;
import io.rdmaconnect.transport.verbs.ffi.Check;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import io.rdmaconnect.transport.verbs.ffi.Rdma;
import io.rdmaconnect.transport.verbs.ffi.Structs.QpAttr;
import java.lang.foreign.Arena;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;

/**
 * Moves an RC queue pair through its states. rdma_cm would do this with the retry counts and the
 * traffic class that the peer asks for, and VILLASnode asks for no retries at all. So rdma_cm only
 * supplies each state's attributes, and the link's own keys go over them.
 */
public record Transitions(CmId id, QueuePair pair) {
  /** From now on receives may be posted. */
  public void toInit() {
    move(Ibv.IBV_QPS_INIT, _ -> {});
  }

  /**
   * Call it once the peer's request or answer has come. Returns the class that the dialler chose.
   */
  public int toReadyToReceive(
      LinkSettings.QueuePairTuning tuning, int mtuBytes, int readsToAnswer) {
    // Again, since the access flags follow from what the two sides have agreed.
    toInit();
    int[] diallersClass = {0};
    move(
        Ibv.IBV_QPS_RTR,
        attributes -> {
          int mtuCode = Integer.numberOfTrailingZeros(mtuBytes / 128);
          Memory.putInt(
              attributes + QpAttr.PATH_MTU,
              Math.min(mtuCode, Memory.getInt(attributes + QpAttr.PATH_MTU)));
          Memory.putByte(attributes + QpAttr.MAX_DEST_RD_ATOMIC, readsToAnswer);
          // With rdma_cm's timer, a peer waits 655 ms each time that it finds no receive posted.
          Memory.putByte(attributes + QpAttr.MIN_RNR_TIMER, tuning.minRnrTimer());
          diallersClass[0] = Memory.getUnsignedByte(attributes + QpAttr.TRAFFIC_CLASS);
          if (Memory.getUnsignedByte(attributes + QpAttr.IS_GLOBAL) != 0) {
            Memory.putByte(
                attributes + QpAttr.TRAFFIC_CLASS, tuning.typeOfService().orElse(diallersClass[0]));
          }
        });
    return diallersClass[0];
  }

  /** The function is given the route's ACK timeout. */
  public void toReadyToSend(IntFunction<Retries> policy, int rnrRetryCount, int readsToStart) {
    move(
        Ibv.IBV_QPS_RTS,
        attributes -> {
          Retries retries = policy.apply(Memory.getUnsignedByte(attributes + QpAttr.TIMEOUT));
          Memory.putByte(attributes + QpAttr.TIMEOUT, retries.ackTimeout());
          Memory.putByte(attributes + QpAttr.RETRY_CNT, retries.count());
          Memory.putByte(attributes + QpAttr.RNR_RETRY, rnrRetryCount);
          Memory.putByte(attributes + QpAttr.MAX_RD_ATOMIC, readsToStart);
        });
  }

  /** Flushes both queues, so that the device no longer touches our memory. */
  public void toError() {
    try (Arena arena = Arena.ofConfined()) {
      long attributes = QpAttr.TYPE.allocate(arena);
      Memory.putInt(attributes + QpAttr.QP_STATE, Ibv.IBV_QPS_ERR);
      // It fails only if the device has gone, which has stopped the queue pair as well.
      Ibv.MODIFY_QP.call(pair.address(), attributes, Ibv.IBV_QP_STATE);
    }
  }

  private void move(int state, LongConsumer adjust) {
    try (Arena arena = Arena.ofConfined()) {
      long attributes = QpAttr.TYPE.allocate(arena);
      long mask = arena.allocate(Integer.BYTES, Integer.BYTES).address();
      Memory.putInt(attributes + QpAttr.QP_STATE, state);
      Check.errno(
          Rdma.INIT_QP_ATTR.call(id.address(), attributes, mask),
          "get the peer's path from rdma_cm");
      adjust.accept(attributes);
      Check.result(
          Ibv.MODIFY_QP.call(pair.address(), attributes, Memory.getInt(mask)),
          "ready a queue pair");
    }
  }
}
