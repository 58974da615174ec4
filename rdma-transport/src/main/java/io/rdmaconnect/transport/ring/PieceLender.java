package io.rdmaconnect.transport.ring;

import io.rdmaconnect.transport.buffer.Bytes;
import io.rdmaconnect.transport.buffer.RecordLayout;
import io.rdmaconnect.transport.wire.Window;
import io.rdmaconnect.transport.wire.Wire;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Offers large records piece by piece from a few registered buffers, so that a record may be larger
 * than the memlock limit.
 */
final class PieceLender {
  private final Wire wire;
  private final byte[] entry = new byte[Piece.ENTRY_BYTES];
  private long offered;
  private long done;
  private int offsetInRecord;
  private boolean holdsBuffers;
  private long lastOfferNanos;

  PieceLender(Wire wire) {
    this.wire = wire;
  }

  boolean hasFreeBuffer() {
    return offered - done < Wire.LOAN_PIECES;
  }

  boolean isWithinRecord() {
    return offsetInRecord > 0;
  }

  /** Lends the record's next piece, and returns the ring entry that announces it. */
  byte[] lend(byte[] array, int record, long nowNanos) {
    int recordBytes = RecordLayout.length(array, record);
    int pieceBytes = Math.min(recordBytes - offsetInRecord, Wire.PIECE_BYTES);
    long slot = offered++ % Wire.LOAN_PIECES * Wire.PIECE_BYTES;
    Window loan = wire.loanWindow();
    holdsBuffers = true;
    lastOfferNanos = nowNanos;
    MemorySegment.copy(
        array, record + offsetInRecord, loan.memory(), ValueLayout.JAVA_BYTE, slot, pieceBytes);

    Bytes.putInt(entry, RecordLayout.LENGTH, Piece.ENTRY_BYTES);
    entry[RecordLayout.KIND] = Piece.KIND;
    Bytes.putLong(entry, RecordLayout.POSITION, RecordLayout.position(array, record));
    Bytes.putInt(entry, Piece.RECORD_BYTES, recordBytes);
    Bytes.putInt(entry, Piece.OFFSET, offsetInRecord);
    Bytes.putInt(entry, Piece.PIECE_BYTES, pieceBytes);
    Bytes.putInt(entry, Piece.KEY, loan.key());
    Bytes.putLong(entry, Piece.ADDRESS, loan.address() + slot);
    offsetInRecord = (offsetInRecord + pieceBytes) % recordBytes;
    return entry;
  }

  void onDone(long pieces) {
    if (pieces < done || pieces > offered) {
      throw ControlChannel.violation("a DONE for a piece that was not on offer");
    }
    done = pieces;
  }

  void releaseIfIdle(long nowNanos) {
    if (holdsBuffers && done == offered && nowNanos - lastOfferNanos > Piece.KEEP_BUFFERS_NANOS) {
      holdsBuffers = false;
      wire.releaseLargeBuffers();
    }
  }
}
