package io.rdmaconnect.transport.protocol.ring;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.buffer.RecordLayout;
import io.rdmaconnect.transport.buffer.SendCursor;
import io.rdmaconnect.transport.protocol.Pacer;
import io.rdmaconnect.transport.protocol.control.Welcome;
import io.rdmaconnect.transport.spi.Wire;

/** Writes waiting records into the receiver's ring, as many in one write as its credit allows. */
final class RingWriter {
  /** A write that passes the ring's end takes two work requests. */
  private static final int REQUESTS_PER_WRITE = 2;

  private final Wire wire;
  private final SendCursor cursor;
  private final Pacer pacer;
  private final FragmentWriter fragmentWriter;
  private final RingMemory ring;
  private final int writeSlots;
  private long written;
  private long consumed;
  private int writes;
  private int writesSeen;

  RingWriter(Wire wire, Welcome welcome, SendCursor cursor, Pacer pacer) {
    int size = welcome.regionBytes();
    if (size < RingMemory.MIN_BYTES || Integer.bitCount(size) != 1) {
      throw Wire.violation("a ring size that is no power of two from 4096");
    }
    this.wire = wire;
    this.cursor = cursor;
    this.pacer = pacer;
    fragmentWriter = new FragmentWriter(wire);
    ring = new RingMemory(wire.attach(welcome.address(), welcome.key(), size));
    // Where announcements merge, as on shared memory, the receiver cannot count them.
    writeSlots = wire.writeSlots() == 0 ? 0 : welcome.writeSlots();
  }

  void onCredit(long nowConsumed, int nowWritesSeen) {
    if (nowConsumed < consumed
        || nowConsumed > written
        || (writeSlots > 0
            && Integer.compareUnsigned(nowWritesSeen - writesSeen, writes - writesSeen) > 0)) {
      throw Wire.violation("credit for what was never written");
    }
    consumed = nowConsumed;
    writesSeen = nowWritesSeen;
  }

  void onDone(long fragments) {
    fragmentWriter.onDone(fragments);
  }

  int write(long nowNanos) {
    fragmentWriter.releaseIfIdle(nowNanos);
    if (!cursor.hasNext()) {
      return 0;
    }
    if (wire.writeRoom() < REQUESTS_PER_WRITE
        || (writeSlots > 0 && writes - writesSeen >= writeSlots)) {
      cursor.stall();
      return 0;
    }
    int room = (int) Math.min(ring.quarter(), consumed + ring.size - written);
    int bytes = nextIsLarge() ? stageFragment(room, nowNanos) : stageRecords(room, nowNanos);
    if (bytes == 0) {
      return 0;
    }
    int offset = ring.offset(written);
    int toEnd = ring.size - offset;
    if (bytes > toEnd) {
      wire.write(offset, toEnd);
      wire.writeAndAnnounce(0, bytes - toEnd, bytes);
    } else {
      wire.writeAndAnnounce(offset, bytes, bytes);
    }
    wire.flush(false);
    written += bytes;
    writes++;
    return 1;
  }

  /** Stages a batch of adjacent records with one copy. */
  private int stageRecords(int room, long nowNanos) {
    byte[] array = cursor.array();
    int first = cursor.start();
    int bytes = pacer.isUnpaced() ? cursor.advanceBatch(room) : 0;
    if (bytes == 0) {
      bytes = advanceOneByOne(array, first, room, nowNanos);
    }
    ring.put(written, array, first, bytes);
    return bytes;
  }

  private int advanceOneByOne(byte[] array, int first, int room, long nowNanos) {
    int at = first;
    do {
      int length = Bytes.align(RecordLayout.length(array, at));
      if (length > room - (at - first)) {
        if (at == first) {
          cursor.stall();
        }
        break;
      }
      if (!mayLeave(array, at, nowNanos)) {
        break;
      }
      cursor.advance();
      at += length;
    } while (cursor.hasNext() && cursor.isInQueue() && cursor.start() == at);
    return at - first;
  }

  private int stageFragment(int room, long nowNanos) {
    if (room < Fragment.ENTRY_BYTES || !fragmentWriter.hasFreeBuffer()) {
      cursor.stall();
      return 0;
    }
    if (!fragmentWriter.isWithinRecord() && !mayLeave(cursor.array(), cursor.start(), nowNanos)) {
      return 0;
    }
    ring.put(
        written,
        fragmentWriter.offer(cursor.array(), cursor.start(), nowNanos),
        0,
        Fragment.ENTRY_BYTES);
    if (!fragmentWriter.isWithinRecord()) {
      cursor.advance();
    }
    return Fragment.ENTRY_BYTES;
  }

  private boolean nextIsLarge() {
    return !cursor.isInQueue()
        || RecordLayout.length(cursor.array(), cursor.start()) > ring.quarter();
  }

  private boolean mayLeave(byte[] array, int record, long nowNanos) {
    return cursor.fitsPeer(RecordLayout.payloadBytes(array, record))
        && pacer.admit(nowNanos, RecordLayout.timestamp(array, record));
  }
}
