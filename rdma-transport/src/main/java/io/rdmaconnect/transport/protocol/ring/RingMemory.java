package io.rdmaconnect.transport.protocol.ring;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A ring as an endless stream of bytes. A copy that passes the end goes on at the start. */
final class RingMemory {
  static final int MIN_BYTES = 4096;

  private final MemorySegment memory;
  final int size;

  /** The segment's size is a power of two. */
  RingMemory(MemorySegment memory) {
    this.memory = memory;
    this.size = (int) memory.byteSize();
  }

  /** The longest entry, and the amount of credit that is returned at once. */
  int quarter() {
    return size / 4;
  }

  int offset(long position) {
    return (int) position & (size - 1);
  }

  void put(long position, byte[] source, int from, int length) {
    int offset = offset(position);
    int first = Math.min(length, size - offset);
    MemorySegment.copy(source, from, memory, ValueLayout.JAVA_BYTE, offset, first);
    if (first < length) {
      MemorySegment.copy(source, from + first, memory, ValueLayout.JAVA_BYTE, 0, length - first);
    }
  }

  void get(long position, byte[] target, int to, int length) {
    int offset = offset(position);
    int first = Math.min(length, size - offset);
    MemorySegment.copy(memory, ValueLayout.JAVA_BYTE, offset, target, to, first);
    if (first < length) {
      MemorySegment.copy(memory, ValueLayout.JAVA_BYTE, 0, target, to + first, length - first);
    }
  }

  /** Reads in place what the peer may change at any time: a hint, to be checked after copying. */
  int peekInt(long position) {
    return memory.get(ValueLayout.JAVA_INT_UNALIGNED, offset(position));
  }

  byte peekByte(long position) {
    return memory.get(ValueLayout.JAVA_BYTE, offset(position));
  }
}
