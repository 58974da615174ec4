package io.rdmaconnect.transport.ring;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.buffer.Bytes;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.RecordLayout;
import io.rdmaconnect.transport.buffer.Stream;
import io.rdmaconnect.transport.wire.Wire;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** Fetches the pieces of large records, one at a time, and puts them together. */
final class PieceFetcher {
  private enum Step {
    AWAIT_ENTRY,
    RESERVE,
    READ,
    AWAIT_READ,
    DELIVER
  }

  private final Wire wire;
  private final ReceiveBuffer buffer;
  private final RecordChecker checker;
  private final long timeoutNanos;
  private final byte[] entry = new byte[Piece.ENTRY_BYTES];
  private Step step = Step.AWAIT_ENTRY;

  /** Null while a record is being dropped. */
  private byte @Nullable [] record;

  private int recordBytes;
  private int filled;
  private long position;
  private long done;
  private boolean holdsBuffers;
  private long lastProgressNanos;

  PieceFetcher(Wire wire, ReceiveBuffer buffer, RecordChecker checker, LinkSettings settings) {
    this.wire = wire;
    this.buffer = buffer;
    this.checker = checker;
    this.timeoutNanos = settings.timeouts().peer().toNanos();
  }

  /** Whether the ring's next entry must be a piece. */
  boolean expectsPiece() {
    return step != Step.AWAIT_ENTRY || filled > 0;
  }

  /** How many pieces the sender may have back. */
  long done() {
    return done;
  }

  /** Works on the piece at this place in the ring, and says whether its entry is finished with. */
  boolean fetch(Stream stream, RingMemory ring, long at, long nowNanos) {
    if (step == Step.AWAIT_ENTRY) {
      ring.get(at, entry, 0, Piece.ENTRY_BYTES);
      checkEntry();
      step = filled == 0 ? Step.RESERVE : Step.READ;
    }
    if (step == Step.RESERVE && reserve()) {
      lastProgressNanos = nowNanos;
      step = Step.READ;
    }
    if (step == Step.READ && (record == null || startRead())) {
      step = Step.AWAIT_READ;
    }
    if (step == Step.AWAIT_READ && takePiece()) {
      lastProgressNanos = nowNanos;
      step = filled == recordBytes ? Step.DELIVER : Step.AWAIT_ENTRY;
    }
    if (step == Step.DELIVER && deliver(stream)) {
      filled = 0;
      step = Step.AWAIT_ENTRY;
    }
    return step == Step.AWAIT_ENTRY;
  }

  void checkTimers(long nowNanos) {
    long idle = nowNanos - lastProgressNanos;
    if (record != null && step != Step.DELIVER && idle > timeoutNanos) {
      // It holds heap that other peers' large records wait for.
      throw LinkException.passing(
          "The peer stopped within a large record for longer than rdma.peer.timeout.ms. Check the"
              + " peer, or raise the timeout.");
    }
    if (holdsBuffers && record == null && idle > Piece.KEEP_BUFFERS_NANOS) {
      holdsBuffers = false;
      wire.releaseLargeBuffers();
    }
  }

  void abandon() {
    if (record != null) {
      buffer.cancelLarge(record.length);
      record = null;
    }
  }

  private void checkEntry() {
    if (filled == 0) {
      recordBytes = Bytes.getInt(entry, Piece.RECORD_BYTES);
      position = RecordLayout.position(entry, 0);
      checker.checkAnnounced(position, recordBytes);
    }
    if (RecordLayout.length(entry, 0) != Piece.ENTRY_BYTES
        || entry[RecordLayout.KIND] != Piece.KIND
        || RecordLayout.position(entry, 0) != position
        || Bytes.getInt(entry, Piece.RECORD_BYTES) != recordBytes
        || Bytes.getInt(entry, Piece.OFFSET) != filled
        || pieceBytes() <= 0
        || pieceBytes() > Math.min(Wire.PIECE_BYTES, recordBytes - filled)) {
      throw ControlChannel.violation("a piece that does not fit its large record");
    }
  }

  private boolean reserve() {
    if (!buffer.reserveLarge(recordBytes)) {
      return buffer.dropsWhenFull() && !buffer.isAssembling();
    }
    try {
      record = new byte[recordBytes];
      return true;
    } catch (OutOfMemoryError e) {
      buffer.cancelLarge(recordBytes);
      throw LinkException.passing(
          "The heap has no room for a record of "
              + recordBytes
              + " bytes. Raise -Xmx, or lower rdma.max.record.bytes.");
    }
  }

  private boolean startRead() {
    holdsBuffers = true;
    return wire.startRead(
        Bytes.getLong(entry, Piece.ADDRESS), Bytes.getInt(entry, Piece.KEY), pieceBytes());
  }

  private boolean takePiece() {
    if (record != null) {
      MemorySegment piece = wire.readResult();
      if (piece == null) {
        return false;
      }
      MemorySegment.copy(piece, ValueLayout.JAVA_BYTE, 0, record, filled, pieceBytes());
    }
    filled += pieceBytes();
    done++;
    return true;
  }

  private boolean deliver(Stream stream) {
    if (record != null) {
      if (RecordLayout.length(record, 0) != recordBytes
          || RecordLayout.position(record, 0) != position) {
        throw ControlChannel.violation("a large record that is not the one it announced");
      }
      checker.check(record, 0);
      if (buffer.addLarge(stream, record)) {
        record = null;
        checker.taken(position, 1);
        return true;
      }
      if (!buffer.dropsWhenFull()) {
        return false;
      }
      abandon();
    }
    buffer.drop(stream, 1, recordBytes - RecordLayout.HEADER_BYTES, position + 1);
    checker.taken(position, 1);
    return true;
  }

  private int pieceBytes() {
    return Bytes.getInt(entry, Piece.PIECE_BYTES);
  }
}
