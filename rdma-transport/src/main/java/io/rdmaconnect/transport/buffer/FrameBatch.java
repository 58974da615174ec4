package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.common.Bytes;
import io.rdmaconnect.transport.OutboundRecord;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/**
 * One stream's frames of one poll, laid as records into one claim of a {@link ReceiveBuffer}. They
 * are counted and published together, which costs more than copying a frame does.
 */
final class FrameBatch {
  private final byte[] array;
  private int start;
  private int next;
  private int limit;

  /** Null while no batch is open. */
  @Nullable Stream stream;

  long polledNanos;
  int frames;
  long valueBytes;

  FrameBatch(byte[] array) {
    this.array = array;
  }

  static int recordBytes(int frameBytes) {
    return RecordLayout.HEADER_BYTES + Bytes.align(frameBytes);
  }

  void open(Stream of, int at, int room, long nowNanos) {
    stream = of;
    start = at;
    next = at;
    limit = at + room;
    polledNanos = nowNanos;
    frames = 0;
    valueBytes = 0;
  }

  @SuppressWarnings("ReferenceEquality")
  boolean takes(Stream of, int frameBytes) {
    return stream == of && recordBytes(frameBytes) <= limit - next;
  }

  void add(long position, MemorySegment source, long offset, int length) {
    RecordLayout.putHeader(array, next, position, OutboundRecord.NO_TIMESTAMP, -1, length);
    MemorySegment.copy(
        source, ValueLayout.JAVA_BYTE, offset, array, next + RecordLayout.HEADER_BYTES, length);
    next += recordBytes(length);
    frames++;
    valueBytes += length;
  }

  int bytes() {
    return next - start;
  }
}
