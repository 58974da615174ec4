package io.rdmaconnect.connector.source;

/** Tells gaps, repeats and a sender that starts over apart, in sequences that may wrap. */
final class SequenceTracker {
  /** The step of a sample that came before, or came late. */
  static final long REPEAT = -1;

  /** The step of the first sample of a new count. */
  static final long START_OVER = -2;

  /** No network holds a frame back for longer than this many others. */
  private static final long MAX_LATENESS = 1024;

  private final int unusedBits;
  private final long maxLateness;
  private boolean started;
  private long highest;

  /**
   * @param bits how many low bits of the sequence the format carries
   */
  SequenceTracker(int bits) {
    unusedBits = bits == 0 ? 0 : Long.SIZE - bits;
    maxLateness = Math.min(MAX_LATENESS, -1L >>> unusedBits >>> 2);
  }

  boolean hasStarted() {
    return started;
  }

  long highest() {
    return highest;
  }

  void continueFrom(long sequence) {
    started = true;
    highest = sequence;
  }

  void forget() {
    started = false;
  }

  /** The number of samples missing before this one, or {@link #REPEAT} or {@link #START_OVER}. */
  long stepTo(long sequence) {
    if (!started) {
      return 0;
    }
    long ahead = (sequence - highest) << unusedBits >> unusedBits;
    if (ahead == 1) {
      return 0;
    }
    boolean isZero = sequence << unusedBits == 0;
    if (ahead > 0) {
      // Seen from the upper half of a wrapping count, a fresh 0 lies ahead.
      return isZero && ahead > maxLateness ? START_OVER : ahead - 1;
    }
    return ahead == 0 || (!isZero && ahead >= -maxLateness) ? REPEAT : START_OVER;
  }

  /** Takes the sample, and returns its step. */
  long advance(long sequence) {
    long step = stepTo(sequence);
    if (step != REPEAT) {
      continueFrom(sequence);
    }
    return step;
  }
}
