package io.rdmaconnect.connector.source.offsets;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An offset as the note of a ring sender's receipt. The worker stores offsets late, so after a
 * crash the sender's copy is the newer one. It is a version, and then numbers of 64 bits.
 */
final class OffsetNote {
  private static final byte VERSION = 1;
  private static final int OWN_NUMBERS = 5;
  private static final int NUMBERS = OWN_NUMBERS + RunCounts.FIELDS.size();

  private OffsetNote() {}

  static byte[] write(StreamOffset offset, RunCounts counts) {
    ByteBuffer note = ByteBuffer.allocate(1 + NUMBERS * Long.BYTES).put(VERSION);
    note.asLongBuffer()
        .put(
            new long[] {
              offset.position,
              offset.sample,
              offset.hasSequence ? 1 : 0,
              offset.sequence,
              offset.restarts
            })
        .put(counts.numbers());
    return note.array();
  }

  /** Null if the bytes are no such note of a place that the sender has been acknowledged. */
  static @Nullable StreamOffset read(byte[] note, long run, long oldestPosition) {
    if (note.length != 1 + NUMBERS * Long.BYTES || note[0] != VERSION) {
      return null;
    }
    long[] numbers = new long[NUMBERS];
    ByteBuffer.wrap(note, 1, note.length - 1).asLongBuffer().get(numbers);
    long[] counts = Arrays.copyOfRange(numbers, OWN_NUMBERS, NUMBERS);
    boolean isSound =
        numbers[0] >= 0
            && numbers[0] <= oldestPosition
            && numbers[1] >= 0
            && numbers[1] <= Integer.MAX_VALUE
            && numbers[4] >= 0
            && counts[0] >= 0
            && Arrays.stream(counts, 2, counts.length)
                .allMatch(count -> count >= 0 && count <= Long.MAX_VALUE / 2);
    return isSound
        ? new StreamOffset(
            run,
            numbers[0],
            (int) numbers[1],
            numbers[2] != 0,
            numbers[3],
            numbers[4],
            RunCounts.of(counts))
        : null;
  }
}
