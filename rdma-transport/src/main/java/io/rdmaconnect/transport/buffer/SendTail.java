package io.rdmaconnect.transport.buffer;

import java.lang.invoke.VarHandle;

/**
 * Where a sender adds its next record. It claims a stretch of the queue at a time, so that adding a
 * record touches nothing that the link's thread reads.
 */
final class SendTail {
  /** Lets the link work on a long batch while the user still adds to it. */
  private static final int STRETCH_BYTES = 128 << 10;

  private final ByteQueue queue;
  private final Runnable wakeLink;

  // Padding against false sharing. HotSpot keeps fields of type long in their declared order.
  @SuppressWarnings({"unused", "MultiVariableDeclaration"})
  private long before0, before1, before2, before3, before4, before5, before6;

  private long flushed;
  private long next;
  private long end;
  long records;
  private long valueBytes;

  @SuppressWarnings({"unused", "MultiVariableDeclaration"})
  private long after0, after1, after2, after3, after4, after5, after6;

  SendTail(ByteQueue queue, Runnable wakeLink) {
    this.queue = queue;
    this.wakeLink = wakeLink;
  }

  /** The index at which an entry of this aligned length can go, or {@link ByteQueue#FULL}. */
  int claim(int entryBytes) {
    return next + entryBytes <= end ? (int) next : claimStretch(entryBytes);
  }

  /** Keeps the claimed entry, which the link sees after the next flush. */
  void add(int entryBytes, int valueLength) {
    next += entryBytes;
    records++;
    valueBytes += Math.max(valueLength, 0);
  }

  void flush() {
    if (next > flushed) {
      queue.commit((int) (next - flushed));
      flushed = next;
      wakeLink.run();
    }
  }

  /** Any thread. The fence keeps the result at or above an acknowledged count read before it. */
  long records() {
    VarHandle.acquireFence();
    return records;
  }

  /** As {@link #records}. */
  long valueBytes() {
    VarHandle.acquireFence();
    return valueBytes;
  }

  private int claimStretch(int entryBytes) {
    flush();
    int at = queue.claim(entryBytes, 0);
    if (at != ByteQueue.FULL) {
      flushed = at;
      next = at;
      end = next + Math.max(entryBytes, Math.min(queue.contiguousRoom(), STRETCH_BYTES));
    }
    return at;
  }
}
