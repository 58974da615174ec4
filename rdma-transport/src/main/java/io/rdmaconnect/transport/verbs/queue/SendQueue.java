package io.rdmaconnect.transport.verbs.queue;

import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.verbs.ffi.Check;
import io.rdmaconnect.transport.verbs.ffi.Device;
import io.rdmaconnect.transport.verbs.ffi.FastPath;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import io.rdmaconnect.transport.verbs.ffi.Structs.Context;
import io.rdmaconnect.transport.verbs.ffi.Structs.SendWr;
import io.rdmaconnect.transport.verbs.ffi.Structs.Sge;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Chains work requests and posts them in one call. Only some are signalled, and a completion also
 * completes every earlier request. So requests are numbered from 1, and a completion's id says how
 * many are done.
 */
public final class SendQueue {
  private static final int WR_BYTES = SendWr.TYPE.bytes();
  private static final int SGE_BYTES = Sge.TYPE.bytes();

  private final long qp;
  private final MemorySegment postSend;
  private final CompletionQueue completions;
  private final Health health;
  private final int depth;
  private final int inlineBytes;
  private final int signalInterval;
  private final int chainCapacity;
  private final long requests;
  private final long elements;
  private final long badRequest;
  private int chained;
  private long added;
  private long lastSignalled;
  private long completed;

  private int failure = Ibv.IBV_WC_SUCCESS;

  /**
   * @param reserve places that the caller may keep free. A request is signalled before the rest of
   *     the queue fills, or no completion would ever make room.
   */
  public SendQueue(
      Arena arena,
      Device device,
      QueuePair pair,
      CompletionQueue completions,
      Health health,
      LinkSettings.Queues asked,
      int reserve) {
    qp = pair.address();
    postSend = device.operation(Context.POST_SEND);
    this.completions = completions;
    this.health = health;
    depth = pair.sendDepth();
    inlineBytes = pair.inlineBytes();
    signalInterval = Math.clamp(asked.signalInterval().orElse(depth / 2), 1, depth - reserve);
    chainCapacity = Math.min(asked.batchSize(), depth);
    requests = SendWr.TYPE.allocate(arena, chainCapacity);
    elements = Sge.TYPE.allocate(arena, chainCapacity);
    badRequest = arena.allocate(Long.BYTES, Long.BYTES).address();
    for (int i = 0; i < chainCapacity; i++) {
      Memory.putLong(request(i) + SendWr.SG_LIST, elements + (long) i * SGE_BYTES);
    }
  }

  public int depth() {
    return depth;
  }

  public int room() {
    return depth - (int) (added - completed);
  }

  public long added() {
    return added;
  }

  public long completed() {
    return completed;
  }

  /** The status of the first request that failed, or success. */
  public int failure() {
    return failure;
  }

  public boolean awaitsCompletion() {
    return completed < lastSignalled;
  }

  /** Addresses every later send to one UD destination. */
  public void addressTo(long addressHandle, int queuePair, int queueKey) {
    for (int i = 0; i < chainCapacity; i++) {
      Memory.putLong(request(i) + SendWr.AH, addressHandle);
      Memory.putInt(request(i) + SendWr.REMOTE_QPN, queuePair);
      Memory.putInt(request(i) + SendWr.REMOTE_QKEY, queueKey);
    }
  }

  public void send(RegisteredMemory source, long offset, int length) {
    add(Ibv.IBV_WR_SEND, source, offset, length);
  }

  public void write(
      RegisteredMemory source, long offset, int length, long remoteAddress, int remoteKey) {
    target(add(Ibv.IBV_WR_RDMA_WRITE, source, offset, length), remoteAddress, remoteKey);
  }

  /** A WRITE of no bytes needs no key at either end. */
  public void writeNothing() {
    target(add(Ibv.IBV_WR_RDMA_WRITE, 0, 0, 0), 0, 0);
  }

  public void writeWithImmediate(
      RegisteredMemory source,
      long offset,
      int length,
      long remoteAddress,
      int remoteKey,
      int immediate) {
    long request = add(Ibv.IBV_WR_RDMA_WRITE_WITH_IMM, source, offset, length);
    target(request, remoteAddress, remoteKey);
    Memory.putInt(request + SendWr.IMM_DATA, Integer.reverseBytes(immediate));
  }

  public void read(RegisteredMemory destination, int length, long remoteAddress, int remoteKey) {
    target(add(Ibv.IBV_WR_RDMA_READ, destination, 0, length), remoteAddress, remoteKey);
  }

  /** Posts the chain. A caller that will wait for its last request must have that signalled. */
  public void post(boolean signalLast) {
    if (chained == 0) {
      return;
    }
    long last = request(chained - 1);
    if (signalLast) {
      signal(last);
    }
    Memory.putLong(last + SendWr.NEXT, 0);
    chained = 0;
    int error = FastPath.call(postSend, qp, requests, badRequest);
    if (error != 0) {
      // Part of the chain may have been posted. That does not matter, as the connection ends.
      health.fail(Check.failure(Math.abs(error), "post a send"));
    }
  }

  /** Takes the completions that have come, and returns how many. */
  public int reap() {
    if (completed == added || failure != Ibv.IBV_WC_SUCCESS) {
      return 0;
    }
    int count = completions.poll(Integer.MAX_VALUE);
    if (count < 0) {
      health.failQueue();
    }
    for (int i = 0; i < count; i++) {
      failure = completions.status(i);
      if (failure != Ibv.IBV_WC_SUCCESS) {
        // Requests complete in order, so all before the first failure have succeeded.
        completed = completions.requestId(i) - 1;
        health.failCompletion(failure);
        break;
      }
      completed = completions.requestId(i);
    }
    return Math.max(count, 0);
  }

  private long add(int opcode, RegisteredMemory local, long offset, int length) {
    return add(opcode, local.address() + offset, local.localKey(), length);
  }

  private long add(int opcode, long address, int localKey, int length) {
    if (chained == chainCapacity) {
      post(false);
    }
    long element = elements + (long) chained * SGE_BYTES;
    long request = request(chained++);
    Memory.putLong(element + Sge.ADDR, address);
    Memory.putInt(element + Sge.LENGTH, length);
    Memory.putInt(element + Sge.LKEY, localKey);
    Memory.putLong(request + SendWr.WR_ID, ++added);
    Memory.putLong(request + SendWr.NEXT, request + WR_BYTES);
    // Some adapters read a scatter/gather element of length 0 as 2 GiB.
    Memory.putInt(request + SendWr.NUM_SGE, length == 0 ? 0 : 1);
    Memory.putInt(request + SendWr.OPCODE, opcode);
    boolean inline = length > 0 && length <= inlineBytes && opcode != Ibv.IBV_WR_RDMA_READ;
    Memory.putInt(request + SendWr.SEND_FLAGS, inline ? Ibv.IBV_SEND_INLINE : 0);
    if (added - lastSignalled >= signalInterval) {
      signal(request);
    }
    return request;
  }

  private void signal(long newestRequest) {
    long flags = newestRequest + SendWr.SEND_FLAGS;
    Memory.putInt(flags, Memory.getInt(flags) | Ibv.IBV_SEND_SIGNALED);
    lastSignalled = added;
  }

  private static void target(long request, long remoteAddress, int remoteKey) {
    Memory.putLong(request + SendWr.REMOTE_ADDR, remoteAddress);
    Memory.putInt(request + SendWr.RKEY, remoteKey);
  }

  private long request(int index) {
    return requests + (long) index * WR_BYTES;
  }
}
