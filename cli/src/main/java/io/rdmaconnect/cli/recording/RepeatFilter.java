package io.rdmaconnect.cli.recording;

import io.rdmaconnect.formats.Sample;

/**
 * Tells a run's new samples from those that at-least-once delivery has written again. Unlike on a
 * link, a step back of any length is a repeat here: the source has already marked each restart.
 */
final class RepeatFilter {
  static final long REPEAT = -1;

  /** Half the count of the shortest sequence that is taken to wrap when no time shows it. */
  private static final long WRAP = 1L << 31;

  private boolean hasStarted;
  private boolean hasWrapped;
  private boolean isAmongRepeats;
  private long restarts;
  private long sequence;
  private long origin;
  private long arrival;
  private int partition;
  private long offset;
  private long index;

  /** The last sample taken that ended a record. */
  private final Sample last = new Sample();

  /** How many samples are missing before this one, or {@link #REPEAT}. */
  long stepTo(StoredSample next) {
    if (next.markedRepeat || next.restarts < restarts) {
      return REPEAT;
    }
    if (!hasStarted || next.restarts > restarts || !next.sample.hasSequence()) {
      return next.markedGap;
    }
    long ahead = next.sample.sequence() - sequence;
    if (ahead > 0) {
      boolean isFromBeforeTheWrap =
          hasWrapped && ahead > 1 && (next.sample.originNanos() < origin || ahead >= WRAP);
      return isFromBeforeTheWrap ? REPEAT : ahead - 1;
    }
    return (ahead == 0 && isFromTheSameMessage(next)) || wraps(next) ? next.markedGap : REPEAT;
  }

  /**
   * In a format with no sequence, the source numbers all samples of one message alike. Where it has
   * given them no index, their times tell them apart, and failing that their values.
   */
  private boolean isFromTheSameMessage(StoredSample next) {
    if (next.index >= 0 && index >= 0) {
      return next.index > index;
    }
    long nextOrigin = next.sample.originNanos();
    if (nextOrigin != origin) {
      return nextOrigin > origin;
    }
    if (isAmongRepeats || next.arrivalNanos != arrival) {
      return false;
    }
    return origin == 0
        || (next.partition == partition && (next.offset == offset || !next.sample.equals(last)));
  }

  /** A count that wraps falls to less than half, and the time goes on. */
  private boolean wraps(StoredSample next) {
    long fallen = next.sample.sequence();
    return next.restarts == restarts
        && fallen < sequence / 2
        && (sequence - fallen >= WRAP
            || (next.sample.originNanos() > origin && sequence >= Byte.MAX_VALUE));
  }

  /** Notes a repeat. A copy of the last sample taken may follow it, which no time would show. */
  void skip(StoredSample repeat) {
    isAmongRepeats |= repeat.sample.sequence() != sequence || repeat.sample.originNanos() != origin;
  }

  void take(StoredSample next) {
    isAmongRepeats = false;
    hasWrapped = hasStarted && next.restarts == restarts && (hasWrapped || wraps(next));
    hasStarted = true;
    restarts = next.restarts;
    sequence = next.sample.sequence();
    origin = next.sample.originNanos();
    arrival = next.arrivalNanos;
    partition = next.partition;
    offset = next.offset;
    index = next.index;
    if (next.endsRecord) {
      last.copyFrom(next.sample);
    }
  }
}
