package io.rdmaconnect.transport.protocol.table;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.buffer.RecordLayout;
import io.rdmaconnect.transport.buffer.SendCursor;
import io.rdmaconnect.transport.protocol.Pacer;
import io.rdmaconnect.transport.protocol.control.Welcome;
import io.rdmaconnect.transport.spi.Wire;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.BitSet;

/**
 * Writes waiting records into their keys' slots, a batch at a time. Of a key's records in one batch
 * only the newest is written, and no batch starts before the last has landed, so one copy in each
 * slot is always whole.
 */
final class TableWriter {
  private static final int MAX_BATCH_RECORDS = 16_384;

  private final Wire wire;
  private final SendCursor cursor;
  private final Pacer pacer;
  private final TableSlots slots;
  private final MemorySegment image;
  private final byte[] copy;
  private final BitSet changed = new BitSet();
  private final BitSet secondCopyIsNext = new BitSet();

  // Where in the send buffer each changed slot's newest record lies.
  private final byte[][] newestArrays;
  private final int[] newestStarts;

  TableWriter(Wire wire, Welcome welcome, SendCursor cursor, Pacer pacer) {
    long copyBytes = (long) welcome.maxRecordBytes() + RecordLayout.HEADER_BYTES;
    if (copyBytes % TableLayout.COPY_ALIGNMENT != 0
        || copyBytes > 1 << 20
        || welcome.regionBytes() % (copyBytes * TableLayout.COPIES) != 0) {
      throw Wire.violation("a table that is no whole number of slots");
    }
    this.wire = wire;
    this.cursor = cursor;
    this.pacer = pacer;
    copy = new byte[(int) copyBytes];
    slots = new TableSlots(welcome.regionBytes() / copy.length / TableLayout.COPIES);
    image = wire.attach(welcome.address(), welcome.key(), welcome.regionBytes());
    newestArrays = new byte[slots.capacity][];
    newestStarts = new int[slots.capacity];
  }

  int write(long nowNanos) {
    if (!wire.hasLanded()) {
      return 0;
    }
    int work = cursor.acknowledge(cursor.position()) + collect(nowNanos);
    if (!changed.isEmpty()) {
      for (int slot = changed.nextSetBit(0); slot >= 0; slot = changed.nextSetBit(slot + 1)) {
        writeSlot(slot, newestArrays[slot], newestStarts[slot]);
      }
      wire.flush(true);
      changed.clear();
    }
    return work;
  }

  void acknowledgeIfLanded() {
    if (changed.isEmpty() && wire.hasLanded()) {
      cursor.acknowledge(cursor.position());
    }
  }

  private int collect(long nowNanos) {
    int room = wire.writeRoom();
    int records = 0;
    while (room > 0 && records < MAX_BATCH_RECORDS && cursor.hasNext()) {
      byte[] array = cursor.array();
      int record = cursor.start();
      int key = RecordLayout.keyStart(array, record);
      int keyLength = RecordLayout.keyLength(array, record);
      int valueLength = RecordLayout.valueLength(array, record);
      if (!cursor.fitsPeer((long) keyLength + Math.max(valueLength, 0))
          || !pacer.admit(nowNanos, RecordLayout.timestamp(array, record))) {
        break;
      }
      int slot =
          valueLength < 0
              ? slots.forTombstone(array, key, keyLength)
              : slots.forValue(array, key, keyLength);
      if (slot != TableSlots.NONE) {
        room -= changed.get(slot) ? 0 : 1;
        changed.set(slot);
        newestArrays[slot] = array;
        newestStarts[slot] = record;
      } else if (valueLength >= 0) {
        failIfAllEarlierHaveLanded(records);
        break;
      }
      cursor.advance();
      records++;
    }
    return records;
  }

  private void failIfAllEarlierHaveLanded(int recordsInBatch) {
    if (recordsInBatch == 0) {
      throw cursor.cannotGoOn(
          "The peer's table is full: all of its %s slots hold other keys.".formatted(slots.capacity)
              + " Give the reader more (rdma.table.slots), or clear keys with tombstones and compact the topic.");
    }
  }

  private void writeSlot(int slot, byte[] array, int record) {
    int keyLength = RecordLayout.keyLength(array, record);
    int valueLength = RecordLayout.valueLength(array, record);
    int payload = keyLength + Math.max(valueLength, 0);
    int used = Bytes.align(RecordLayout.HEADER_BYTES + payload);
    Bytes.putLong(copy, used - Long.BYTES, 0);
    RecordLayout.putHeader(
        copy,
        0,
        RecordLayout.position(array, record) + 1,
        RecordLayout.timestamp(array, record),
        keyLength,
        valueLength);
    System.arraycopy(
        array, RecordLayout.valueStart(array, record), copy, RecordLayout.HEADER_BYTES, payload);
    Bytes.putLong(copy, TableLayout.CHECKSUM, TableLayout.checksum(copy, used));

    int offset = (slot * TableLayout.COPIES + (secondCopyIsNext.get(slot) ? 1 : 0)) * copy.length;
    secondCopyIsNext.flip(slot);
    MemorySegment.copy(copy, 0, image, ValueLayout.JAVA_BYTE, offset, used);
    wire.write(offset, used);
  }
}
