package io.rdmaconnect.transport.protocol.table;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.RecordLayout;
import io.rdmaconnect.transport.buffer.Stream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Finds the slots of a table that hold a newer whole value, and makes a record of each. */
final class TableScanner {
  private final MemorySegment table;
  private final ReceiveBuffer buffer;
  private final Stream stream;
  private final byte[] copy;
  private final long[] versions;
  private final BitSet cleared = new BitSet();
  private final Map<Integer, ByteBuffer> keys = new HashMap<>();

  /** A key that was cleared and set again may be seen in its new slot before it leaves the old. */
  private final Map<ByteBuffer, Integer> newestSlots = new HashMap<>();

  private long position;
  private boolean behind;

  TableScanner(MemorySegment table, int copyBytes, ReceiveBuffer buffer, Stream stream) {
    this.table = table;
    this.buffer = buffer;
    this.stream = stream;
    copy = new byte[copyBytes];
    versions = new long[(int) (table.byteSize() / copyBytes / TableLayout.COPIES)];
  }

  int scan() {
    // Without the fence the JIT may read the table once and keep the result.
    VarHandle.acquireFence();
    int changes = 0;
    behind = false;
    for (int slot = 0; slot < versions.length; slot++) {
      long first = (long) slot * TableLayout.COPIES * copy.length;
      long second = first + copy.length;
      boolean secondIsNewer = versionAt(second) > versionAt(first);
      if ((readIfNewer(slot, secondIsNewer ? second : first)
              || readIfNewer(slot, secondIsNewer ? first : second))
          && report(slot)) {
        changes++;
      }
    }
    return changes;
  }

  /** Tells the user that the table is ready, unless the last scan left a slot unread. */
  boolean reportReady() {
    return !behind && buffer.ready(stream);
  }

  private long versionAt(long offset) {
    return table.get(ValueLayout.JAVA_LONG_UNALIGNED, offset + TableLayout.VERSION);
  }

  private boolean readIfNewer(int slot, long offset) {
    if (versionAt(offset) <= versions[slot]) {
      return false;
    }
    MemorySegment.copy(table, ValueLayout.JAVA_BYTE, offset, copy, 0, copy.length);
    int used = TableLayout.usedBytes(copy);
    return used >= 0
        && Bytes.getLong(copy, TableLayout.CHECKSUM) == TableLayout.checksum(copy, used)
        && Bytes.getLong(copy, TableLayout.VERSION) > versions[slot];
  }

  /** With no room in the buffer the slot stays unread, and a later scan takes its newest value. */
  private boolean report(int slot) {
    int valueLength = RecordLayout.valueLength(copy, 0);
    int keyStart = RecordLayout.HEADER_BYTES + Math.max(valueLength, 0);
    var key =
        ByteBuffer.wrap(
            Arrays.copyOfRange(copy, keyStart, keyStart + RecordLayout.keyLength(copy, 0)));
    long version = Bytes.getLong(copy, TableLayout.VERSION);
    ByteBuffer previous = keys.get(slot);
    if (previous != null && !previous.equals(key) && holds(slot, previous)) {
      // The tombstone that freed this slot may have been overwritten before a scan saw it.
      if (!cleared.get(slot) && !add(previous, -1)) {
        return false;
      }
      newestSlots.remove(previous);
    }
    Integer other = newestSlots.get(key);
    if (other == null || versions[other] < version) {
      if (!add(key, valueLength)) {
        return false;
      }
      newestSlots.put(key, slot);
      cleared.set(slot, valueLength < 0);
    }
    keys.put(slot, key);
    versions[slot] = version;
    return true;
  }

  private boolean holds(int slot, ByteBuffer key) {
    Integer newest = newestSlots.get(key);
    return newest != null && newest == slot;
  }

  private boolean add(ByteBuffer key, int valueLength) {
    int valueBytes = Math.max(valueLength, 0);
    int bytes = Bytes.align(RecordLayout.HEADER_BYTES + valueBytes + key.capacity());
    int at = buffer.claimRecords(stream, bytes);
    if (at == ReceiveBuffer.FULL) {
      behind = true;
      return false;
    }
    byte[] array = buffer.array();
    long timestamp = RecordLayout.timestamp(copy, 0);
    RecordLayout.putHeader(array, at, position++, timestamp, key.capacity(), valueLength);
    int value = at + RecordLayout.HEADER_BYTES;
    System.arraycopy(copy, RecordLayout.HEADER_BYTES, array, value, valueBytes);
    key.get(0, array, value + valueBytes, key.capacity());
    buffer.commitRecords(stream, bytes, 1, valueBytes);
    return true;
  }
}
