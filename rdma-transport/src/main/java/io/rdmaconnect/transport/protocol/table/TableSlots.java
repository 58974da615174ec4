package io.rdmaconnect.transport.protocol.table;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Which key has which slot. A cleared key keeps its slot until another key needs it. */
final class TableSlots {
  static final int NONE = -1;

  private final Map<ByteBuffer, Integer> byKey = new HashMap<>();
  private final Map<Integer, ByteBuffer> keys = new HashMap<>();
  private final BitSet cleared = new BitSet();
  final int capacity;
  private ByteBuffer probe = ByteBuffer.allocate(0);

  TableSlots(int capacity) {
    this.capacity = capacity;
  }

  /** The slot in which to store this key's value, or {@link #NONE} if the table is full. */
  int forValue(byte[] array, int from, int length) {
    int slot = find(array, from, length);
    if (slot == NONE) {
      slot = keys.size() < capacity ? keys.size() : cleared.nextSetBit(0);
      if (slot == NONE) {
        return NONE;
      }
      ByteBuffer key = ByteBuffer.wrap(Arrays.copyOfRange(array, from, from + length));
      byKey.remove(keys.put(slot, key));
      byKey.put(key, slot);
    }
    cleared.clear(slot);
    return slot;
  }

  /** The slot to clear for this key, or {@link #NONE} if it has none. */
  int forTombstone(byte[] array, int from, int length) {
    int slot = find(array, from, length);
    if (slot != NONE) {
      cleared.set(slot);
    }
    return slot;
  }

  private int find(byte[] array, int from, int length) {
    if (probe.capacity() < length) {
      probe = ByteBuffer.allocate(length);
    }
    Integer slot = byKey.get(probe.clear().put(array, from, length).flip());
    return slot == null ? NONE : slot;
  }
}
