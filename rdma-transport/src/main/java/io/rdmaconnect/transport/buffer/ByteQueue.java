package io.rdmaconnect.transport.buffer;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * A bounded queue of entries in one array, from one producer thread to one consumer thread. An
 * entry starts with its length, is aligned to eight bytes and never wraps. Positions count bytes
 * from the start, and only grow.
 */
final class ByteQueue {
  static final int FULL = -1;

  /** In place of a length: the next entry is at the start of the array. */
  private static final int SKIP_TO_START = -1;

  // Far enough apart that no two share a cache line, or the pair that a CPU prefetches.
  private static final int PUBLISHED = 16;
  private static final int RELEASED = 32;
  private static final int PRODUCERS_TAIL = 48;
  private static final int PRODUCERS_VIEW_OF_RELEASED = 49;

  private final byte[] array;
  private final int mask;
  private final AtomicLongArray positions = new AtomicLongArray(64);

  /** The capacity is rounded down to a power of two. */
  ByteQueue(int capacity) {
    array = new byte[Integer.highestOneBit(capacity)];
    mask = array.length - 1;
  }

  byte[] array() {
    return array;
  }

  int capacity() {
    return array.length;
  }

  /** Any thread: the bytes in use. */
  long size() {
    long released = positions.get(RELEASED);
    return positions.get(PUBLISHED) - released;
  }

  /** Producer: whether {@link #claim} would succeed. */
  boolean hasRoom(int length, int spare) {
    long tail = positions.getPlain(PRODUCERS_TAIL);
    int toEnd = array.length - index(tail);
    long end = tail + (length > toEnd ? toEnd : 0) + length + spare;
    if (end - positions.getPlain(PRODUCERS_VIEW_OF_RELEASED) <= array.length) {
      return true;
    }
    long released = positions.get(RELEASED);
    positions.setPlain(PRODUCERS_VIEW_OF_RELEASED, released);
    return end - released <= array.length;
  }

  /**
   * Producer: finds room for an entry of up to this aligned length, leaving {@code spare} bytes
   * free. A claim that is not committed costs nothing but what it skipped at the array's end.
   *
   * @return the entry's index, or {@link #FULL}
   */
  int claim(int length, int spare) {
    if (!hasRoom(length, spare)) {
      return FULL;
    }
    long tail = positions.getPlain(PRODUCERS_TAIL);
    int index = index(tail);
    if (length <= array.length - index) {
      return index;
    }
    Bytes.putInt(array, index, SKIP_TO_START);
    positions.setPlain(PRODUCERS_TAIL, tail + array.length - index);
    return 0;
  }

  /**
   * Producer: publishes the claimed entry. A volatile write, so that a check for sleepers can
   * follow.
   */
  void commit(int length) {
    append(length);
    publish();
  }

  /** Producer: keeps the claimed entry, which the consumer sees only after {@link #publish}. */
  void append(int length) {
    positions.setPlain(PRODUCERS_TAIL, positions.getPlain(PRODUCERS_TAIL) + length);
  }

  void publish() {
    positions.set(PUBLISHED, positions.getPlain(PRODUCERS_TAIL));
  }

  /** Consumer: the position after the last entry. */
  long published() {
    return positions.get(PUBLISHED);
  }

  /** Consumer: where the entry at or after this position starts. There must be one. */
  long entryAt(long position) {
    int index = index(position);
    return Bytes.getInt(array, index) == SKIP_TO_START ? position + array.length - index : position;
  }

  int index(long position) {
    return (int) position & mask;
  }

  /** Consumer: lets the producer reuse all before this position. */
  void release(long position) {
    positions.set(RELEASED, position);
  }
}
