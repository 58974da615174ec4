package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.common.Bytes;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * A bounded queue of entries in one array, from one producer thread to one consumer thread. An
 * entry starts with its length, is aligned to eight bytes and never wraps. Positions count bytes
 * from the start, and only grow.
 *
 * <p>If producer and consumer are one thread, an empty queue rewinds to the start of the array, and
 * so stays in the processor's cache. Between two threads rewinding is slower than going on, since
 * each cache line would have to be fetched back from the consumer's core with no prefetch.
 */
final class ByteQueue {
  static final int FULL = -1;

  private static final int REWIND_AFTER_BYTES = 8 << 10;

  /** In place of a length: the next entry is at the start of the array. */
  private static final int SKIP_TO_START = -1;

  // Indexes into positions. The three groups lie 128 bytes apart, against false sharing.
  private static final int PUBLISHED = 16;
  private static final int REWOUND_TO = 17;
  private static final int RELEASED = 32;
  private static final int PRODUCERS_TAIL = 48;
  private static final int PRODUCERS_VIEW_OF_RELEASED = 49;

  final byte[] array;
  private final int mask;
  private final boolean oneThread;
  private final AtomicLongArray positions = new AtomicLongArray(64);

  ByteQueue(int capacity, boolean oneThread) {
    this.oneThread = oneThread;
    array = new byte[Bytes.align(capacity)];
    mask = Integer.bitCount(array.length) == 1 ? array.length - 1 : 0;
  }

  int capacity() {
    return array.length;
  }

  /** Any thread: the bytes in use. */
  long size() {
    long published = positions.get(PUBLISHED);
    return Math.max(0, published - released());
  }

  /** Producer: whether {@link #claim} would succeed. */
  boolean hasRoom(int length, int spare) {
    long tail = positions.getPlain(PRODUCERS_TAIL);
    int toEnd = array.length - index(tail);
    long end = tail + (length > toEnd ? toEnd : 0) + length + spare;
    if (end - positions.getPlain(PRODUCERS_VIEW_OF_RELEASED) <= array.length) {
      return true;
    }
    long released = released();
    positions.setPlain(PRODUCERS_VIEW_OF_RELEASED, released);
    return end - released <= array.length;
  }

  /**
   * Producer: finds room for an entry of up to this aligned length, leaving {@code spare} bytes
   * free. A claim need not be committed.
   *
   * @return the entry's index, or {@link #FULL}
   */
  int claim(int length, int spare) {
    if (!hasRoom(length, spare)) {
      return FULL;
    }
    long tail = positions.getPlain(PRODUCERS_TAIL);
    int index = index(tail);
    if (oneThread && index >= REWIND_AFTER_BYTES && positions.get(RELEASED) == tail) {
      rewindTo(tail + array.length - index);
      return 0;
    }
    if (length <= array.length - index) {
      return index;
    }
    Bytes.putInt(array, index, SKIP_TO_START);
    positions.setPlain(PRODUCERS_TAIL, tail + array.length - index);
    return 0;
  }

  /** Producer: publishes what it has written from the claimed index on. */
  void commit(int length) {
    long tail = positions.getPlain(PRODUCERS_TAIL) + length;
    positions.setPlain(PRODUCERS_TAIL, tail);
    announce(PUBLISHED, tail);
  }

  /** Producer: the bytes from the last claim's index on that are known to be free. */
  int contiguousRoom() {
    long tail = positions.getPlain(PRODUCERS_TAIL);
    long free = positions.getPlain(PRODUCERS_VIEW_OF_RELEASED) + array.length - tail;
    return (int) Math.min(free, array.length - index(tail));
  }

  /** Consumer: the position after the last entry. */
  long published() {
    return positions.get(PUBLISHED);
  }

  /** Consumer: where the entry at or after this position starts. There must be one. */
  long entryAt(long after) {
    long position = oneThread ? Math.max(after, positions.getPlain(REWOUND_TO)) : after;
    int index = index(position);
    return Bytes.getInt(array, index) == SKIP_TO_START ? position + array.length - index : position;
  }

  int index(long position) {
    // The usual sizes are powers of two, which spares a division.
    return mask != 0 ? (int) position & mask : (int) (position % array.length);
  }

  /** Consumer: lets the producer reuse all before this position. */
  void release(long position) {
    announce(RELEASED, position);
  }

  /** Between two threads the write is volatile, so that a check for sleepers can follow. */
  private void announce(int which, long position) {
    if (oneThread) {
      positions.setRelease(which, position);
    } else {
      positions.set(which, position);
    }
  }

  private void rewindTo(long position) {
    positions.setOpaque(REWOUND_TO, position);
    positions.setPlain(PRODUCERS_TAIL, position);
    positions.setPlain(PRODUCERS_VIEW_OF_RELEASED, position);
  }

  private long released() {
    return Math.max(positions.get(RELEASED), positions.getOpaque(REWOUND_TO));
  }
}
