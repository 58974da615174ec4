package io.rdmaconnect.transport.protocol.ring;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.buffer.RecordLayout;
import io.rdmaconnect.transport.spi.Wire;

/** Checks the copies of a sender's records: whole, not too large, in order and with no gap. */
final class RecordChecker {

  private final int maxRecordBytes;
  private long nextPosition;
  private boolean begun;

  RecordChecker(int maxRecordBytes) {
    this.maxRecordBytes = maxRecordBytes;
  }

  /** The first record may lie beyond this position, if the sender has discarded some. */
  void startAt(long position) {
    nextPosition = position;
  }

  long nextPosition() {
    return nextPosition;
  }

  void check(byte[] array, int record) {
    String fault = RecordLayout.fault(array, record);
    if (fault != null) {
      throw Wire.violation(fault);
    }
    checkPosition(RecordLayout.position(array, record));
    if (RecordLayout.payloadBytes(array, record) > maxRecordBytes) {
      throw tooLarge(RecordLayout.payloadBytes(array, record));
    }
  }

  /** Checks what can be known of a large record before memory is spent on it. */
  void checkAnnounced(long position, int recordBytes) {
    if (recordBytes < RecordLayout.HEADER_BYTES) {
      throw Wire.violation("a record shorter than its header");
    }
    if (recordBytes - RecordLayout.MAX_OVERHEAD_BYTES > maxRecordBytes) {
      throw tooLarge(recordBytes);
    }
    checkPosition(position);
  }

  void taken(long position, int records) {
    begun = true;
    nextPosition = position + records;
  }

  private void checkPosition(long position) {
    if ((begun ? position != nextPosition : position < nextPosition)
        || position == Long.MAX_VALUE) {
      throw Wire.violation("position " + position + " in place of " + nextPosition);
    }
  }

  private LinkException tooLarge(int bytes) {
    return LinkException.passing(
        "A record of %d bytes passes the receiver's rdma.max.record.bytes of %d. Raise that, or"
                .formatted(bytes, maxRecordBytes)
            + " send smaller records.");
  }
}
