package io.rdmaconnect.common.sequence;

/**
 * Follows one sender's sequence numbers, which may wrap, and tells gaps, repeats and restarts
 * apart. Each sample gives a step: the number of samples missing before it, {@link #REPEAT} or
 * {@link #START_OVER}.
 */
public final class SequenceTracker {
  /** The sample was seen before, or arrived late. */
  public static final long REPEAT = -1;

  /** The sender restarted, and this sample begins a new count. */
  public static final long START_OVER = -2;

  /** A sample further behind than this is taken as a restart: no network reorders so much. */
  private static final long MAX_LATENESS = 1024;

  private final int unusedBits;
  private final long maxLateness;
  private boolean started;
  private boolean reconnected;
  private long highest;

  /** Takes how many low bits of the sequence the format carries. */
  public SequenceTracker(int bits) {
    unusedBits = bits == 0 ? 0 : Long.SIZE - bits;
    maxLateness = Math.min(MAX_LATENESS, -1L >>> unusedBits >>> 2);
  }

  public boolean hasStarted() {
    return started;
  }

  public long highest() {
    return highest;
  }

  /** Sets the last sequence seen, as when resuming from a stored offset. */
  public void continueFrom(long sequence) {
    started = true;
    reconnected = false;
    highest = sequence;
  }

  /** Accepts any sequence next, with no gap. */
  public void forget() {
    started = false;
  }

  /** After this, a sample that is not ahead is a restart. For senders that never resend. */
  public void reconnected() {
    reconnected = true;
  }

  /** The step that this sample would give. The tracker does not change. */
  public long stepTo(long sequence) {
    if (!started) {
      return 0;
    }
    long ahead = (sequence - highest) << unusedBits >> unusedBits;
    if (ahead == 1) {
      return 0;
    }
    boolean isZero = sequence << unusedBits == 0;
    if (ahead > 0) {
      // From the upper half of a count that wraps, a restart at 0 looks like a long jump ahead.
      return isZero && ahead > maxLateness ? START_OVER : ahead - 1;
    }
    boolean isLate = ahead == 0 || (!isZero && ahead >= -maxLateness);
    return isLate && !reconnected ? REPEAT : START_OVER;
  }

  /** Takes the sample, and returns its step. */
  public long advance(long sequence) {
    long step = stepTo(sequence);
    if (step != REPEAT) {
      continueFrom(sequence);
    }
    return step;
  }
}
