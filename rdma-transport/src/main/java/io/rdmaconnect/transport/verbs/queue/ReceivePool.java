package io.rdmaconnect.transport.verbs.queue;

import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.verbs.ffi.Check;
import io.rdmaconnect.transport.verbs.ffi.FastPath;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import io.rdmaconnect.transport.verbs.ffi.Structs.RecvWr;
import io.rdmaconnect.transport.verbs.ffi.Structs.Sge;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.OptionalInt;

/**
 * Receive buffers, registered once, each with a work request that is written once. Used ones are
 * chained, and posted again in one call when few are left. A buffer's index is its request's id.
 */
public final class ReceivePool {
  private static final int WR_BYTES = RecvWr.TYPE.bytes();
  private static final int CACHE_LINE_BYTES = 64;

  private final RegisteredMemory buffers;
  private final long stride;
  private final int count;
  private final int lowWatermark;
  private final long requests;
  private final long badRequest;
  private MemorySegment postFunction = MemorySegment.NULL;
  private long queue;
  private long firstUsed;
  private int used;

  public ReceivePool(
      Resources owner, long protectionDomain, int count, int bufferBytes, OptionalInt watermark) {
    this.count = count;
    stride = stride(bufferBytes);
    lowWatermark = Math.min(watermark.orElse(count * 3 / 4), count - 1);
    buffers =
        RegisteredMemory.register(
            owner, protectionDomain, count * stride, Ibv.IBV_ACCESS_LOCAL_WRITE, "receive buffers");
    Arena arena = owner.arena();
    requests = RecvWr.TYPE.allocate(arena, count);
    badRequest = arena.allocate(Long.BYTES, Long.BYTES).address();
    long elements = Sge.TYPE.allocate(arena, count);
    for (int index = count - 1; index >= 0; index--) {
      long element = elements + (long) index * Sge.TYPE.bytes();
      Memory.putLong(element + Sge.ADDR, buffers.address() + offset(index));
      Memory.putInt(element + Sge.LENGTH, bufferBytes);
      Memory.putInt(element + Sge.LKEY, buffers.localKey());
      long request = requests + (long) index * WR_BYTES;
      Memory.putLong(request + RecvWr.WR_ID, index);
      Memory.putLong(request + RecvWr.SG_LIST, element);
      Memory.putInt(request + RecvWr.NUM_SGE, 1);
      release(index);
    }
  }

  public static long stride(int bufferBytes) {
    return Math.ceilDiv(bufferBytes, CACHE_LINE_BYTES) * (long) CACHE_LINE_BYTES;
  }

  /** Posts every buffer to a queue pair or a shared receive queue, which gets them from now on. */
  public void attach(long receiveQueue, MemorySegment post) {
    queue = receiveQueue;
    postFunction = post;
    Check.result(post(), "post receives");
  }

  public int count() {
    return count;
  }

  public RegisteredMemory buffers() {
    return buffers;
  }

  public MemorySegment memory() {
    return buffers.memory();
  }

  public long offset(long index) {
    return index * stride;
  }

  /** Takes back a buffer whose bytes have been copied out. */
  public void release(long index) {
    long request = requests + index * WR_BYTES;
    Memory.putLong(request + RecvWr.NEXT, firstUsed);
    firstUsed = request;
    used++;
  }

  public void repostIfLow(Health health) {
    if (count - used <= lowWatermark) {
      repost(health);
    }
  }

  public void repost(Health health) {
    int error = post();
    if (error != 0) {
      health.fail(Check.failure(Math.abs(error), "post receives"));
    }
  }

  private int post() {
    if (used == 0) {
      return 0;
    }
    int error = FastPath.call(postFunction, queue, firstUsed, badRequest);
    // After a failure, the requests from the bad one on were not posted.
    firstUsed = error == 0 ? 0 : Memory.getLong(badRequest);
    used = 0;
    for (long left = firstUsed; left != 0; left = Memory.getLong(left + RecvWr.NEXT)) {
      used++;
    }
    return error;
  }
}
