package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.verbs.Structs.Context;
import io.rdmaconnect.transport.verbs.Structs.Cq;
import io.rdmaconnect.transport.verbs.Structs.Wc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A completion queue, polled in batches. The accessors read the batch last polled. */
final class CompletionQueue {
  private static final int WC_BYTES = Wc.TYPE.bytes();

  private final long cq;
  private final MemorySegment pollCq;
  private final MemorySegment requestNotification;
  private final long completions;
  private final int batchSize;
  private boolean armed;

  CompletionQueue(
      Resources owner, Arena arena, Device device, long channel, int size, int batchSize) {
    int entries = Math.min(size, device.maxCompletions());
    long made =
        Check.pointer(
            Ibv.CREATE_CQ.call(device.context(), entries, 0, channel, 0),
            "make a completion queue of " + entries + " entries");
    owner.onClose(() -> Check.freed(Ibv.DESTROY_CQ.call(made), "a completion queue"));
    cq = made;
    pollCq = device.operation(Context.POLL_CQ);
    requestNotification = device.operation(Context.REQ_NOTIFY_CQ);
    completions = Wc.TYPE.allocate(arena, batchSize);
    this.batchSize = batchSize;
  }

  long address() {
    return cq;
  }

  /** The size that the device granted. */
  int size() {
    return Memory.getInt(cq + Cq.CQE);
  }

  int batchSize() {
    return batchSize;
  }

  /** Returns how many completions it took, or a negative number if the queue is broken. */
  int poll(int most) {
    return FastPath.pollCq(pollCq, cq, Math.min(most, batchSize), completions);
  }

  /** Asks for one event, at the next completion. One that is already there raises none. */
  void arm() {
    if (!armed) {
      if (FastPath.requestNotification(requestNotification, cq) != 0) {
        throw LinkException.passing("Cannot arm a completion queue: the device has failed.");
      }
      armed = true;
    }
  }

  void fired() {
    armed = false;
  }

  long requestId(int index) {
    return Memory.getLong(at(index) + Wc.WR_ID);
  }

  /** If this is not success, only the request's id holds besides. */
  int status(int index) {
    return Memory.getInt(at(index) + Wc.STATUS);
  }

  int opcode(int index) {
    return Memory.getInt(at(index) + Wc.OPCODE);
  }

  int length(int index) {
    return Memory.getInt(at(index) + Wc.BYTE_LEN);
  }

  /** The immediate, which travels big-endian. */
  int immediate(int index) {
    return Integer.reverseBytes(Memory.getInt(at(index) + Wc.IMM_DATA));
  }

  int sourceQueuePair(int index) {
    return Memory.getInt(at(index) + Wc.SRC_QP);
  }

  int sourceLid(int index) {
    return Memory.getUnsignedShort(at(index) + Wc.SLID);
  }

  boolean hasGrh(int index) {
    return (Memory.getInt(at(index) + Wc.WC_FLAGS) & Ibv.IBV_WC_GRH) != 0;
  }

  private long at(int index) {
    return completions + (long) index * WC_BYTES;
  }
}
