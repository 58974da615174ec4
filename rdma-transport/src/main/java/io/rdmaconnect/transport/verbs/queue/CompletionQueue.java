package io.rdmaconnect.transport.verbs.queue;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.verbs.ffi.Check;
import io.rdmaconnect.transport.verbs.ffi.Device;
import io.rdmaconnect.transport.verbs.ffi.FastPath;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import io.rdmaconnect.transport.verbs.ffi.Structs.Context;
import io.rdmaconnect.transport.verbs.ffi.Structs.Cq;
import io.rdmaconnect.transport.verbs.ffi.Structs.Wc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A completion queue, polled in batches. The accessors read the batch last polled. */
public final class CompletionQueue {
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

  public long address() {
    return cq;
  }

  /** The size that the device granted. */
  public int size() {
    return Memory.getInt(cq + Cq.CQE);
  }

  /** Returns how many completions it took, or a negative number if the queue is broken. */
  public int poll(int most) {
    return FastPath.pollCq(pollCq, cq, Math.min(most, batchSize), completions);
  }

  /** Asks for one event, at the next completion. One that is already queued raises none. */
  public void arm() {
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

  public long requestId(int index) {
    return Memory.getLong(at(index) + Wc.WR_ID);
  }

  /** Unless this is success, the only other valid field is the request's id. */
  public int status(int index) {
    return Memory.getInt(at(index) + Wc.STATUS);
  }

  public int opcode(int index) {
    return Memory.getInt(at(index) + Wc.OPCODE);
  }

  public int length(int index) {
    return Memory.getInt(at(index) + Wc.BYTE_LEN);
  }

  /** The immediate, which travels big-endian. */
  public int immediate(int index) {
    return Integer.reverseBytes(Memory.getInt(at(index) + Wc.IMM_DATA));
  }

  public int sourceQueuePair(int index) {
    return Memory.getInt(at(index) + Wc.SRC_QP);
  }

  public int sourceLid(int index) {
    return Memory.getUnsignedShort(at(index) + Wc.SLID);
  }

  public boolean hasGrh(int index) {
    return (Memory.getInt(at(index) + Wc.WC_FLAGS) & Ibv.IBV_WC_GRH) != 0;
  }

  private long at(int index) {
    return completions + (long) index * WC_BYTES;
  }
}
