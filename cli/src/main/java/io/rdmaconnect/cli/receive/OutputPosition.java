package io.rdmaconnect.cli.receive;

import io.rdmaconnect.transport.Rejections;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/**
 * How far a partition or a sender's run has been written. One record can make several lines, so
 * this holds the last line's offset or ring position, and how many lines of its record are to come.
 */
final class OutputPosition {
  /** Only the newest can be unknown to their sender. */
  private static final int MAX_HOLES = 64;

  private final SequencedMap<Long, Long> holes = new LinkedHashMap<>();
  private long furthest = -1;
  private long furthestMore;
  private long index = -1;
  private long more;

  /** Of a run's records before {@link #next}, those that gave no line. */
  Rejections rejections = Rejections.NONE;

  /** Whether that line has already been written. */
  boolean covers(long index, long more) {
    return index < this.index || (index == this.index && more >= this.more);
  }

  /** Whether that line is at or before the furthest one written, which may not be the last. */
  boolean hasReached(long index, long more) {
    return index < furthest || (index == furthest && more >= furthestMore);
  }

  void moveTo(long index, long more) {
    this.index = index;
    this.more = more;
    if (!hasReached(index, more)) {
      furthest = index;
      furthestMore = more;
    }
  }

  /** Takes a run's line from the file. A position that has no line was rejected or dropped. */
  void recover(long position, long more) {
    if (position > next()) {
      holes.putLast(next(), position);
      if (holes.size() > MAX_HOLES) {
        holes.pollFirstEntry();
      }
    }
    moveTo(position, more);
  }

  /** How many positions from this one on have no line in the file as it was found. */
  long holesFrom(long position) {
    return holes.entrySet().stream()
        .mapToLong(hole -> Math.max(0, hole.getValue() - Math.max(hole.getKey(), position)))
        .sum();
  }

  /** The offset or position to resume at: that of the first record not completely written. */
  long next() {
    return more > 0 ? index : index + 1;
  }
}
