package io.rdmaconnect.transport.protocol;

import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.OutboundRecord;

/** Says when a sender's next record is due: by the start delay, the rate limit and the replay. */
public final class Pacer {
  /** How much lost time a rate limit makes up in a burst, so that late wake-ups cost no rate. */
  private static final long CATCH_UP_NANOS = 10_000_000;

  private static final double LONGEST_WAIT_NANOS = 1e18;

  /** Records of several streams in one partition are a little out of order, which is no step. */
  private static final double STEP_BACK_NANOS = 2e9;

  /** A pause of ten minutes in a recording is taken for a step of its clock. */
  private static final double STEP_AHEAD_NANOS = 600e9;

  private final long startDelayNanos;
  private final double intervalNanos;
  private final double replaySpeed;
  private final boolean unpaced;
  private long startNanos;
  private double nextDueSinceStart;
  private long firstTimestamp = OutboundRecord.NO_TIMESTAMP;
  private long latestTimestamp = OutboundRecord.NO_TIMESTAMP;
  private long firstSinceStart;
  private long dueSinceStart;
  private boolean holding;

  public Pacer(LinkSettings.Flow flow) {
    startDelayNanos = flow.startDelay().toNanos();
    intervalNanos = flow.recordsPerSecond() == 0 ? 0 : 1e9 / flow.recordsPerSecond();
    replaySpeed = flow.replaySpeed();
    unpaced = startDelayNanos == 0 && intervalNanos == 0 && replaySpeed == 0;
  }

  public boolean isUnpaced() {
    return unpaced;
  }

  public void start(long nowNanos) {
    startNanos = nowNanos + startDelayNanos;
  }

  /** Whether a record with this timestamp may leave now. If so, it counts as sent. */
  public boolean admit(long nowNanos, long timestampNanos) {
    if (unpaced) {
      return true;
    }
    long sinceStart = nowNanos - startNanos;
    boolean replayed = replaySpeed > 0 && timestampNanos != OutboundRecord.NO_TIMESTAMP;
    if (replayed && firstTimestamp != OutboundRecord.NO_TIMESTAMP && isStep(timestampNanos)) {
      // Pace on from the record before, as if the clock had not moved.
      firstSinceStart +=
          (long) (((double) latestTimestamp - (double) firstTimestamp) / replaySpeed);
      firstTimestamp = timestampNanos;
      latestTimestamp = timestampNanos;
    }
    double due = nextDueSinceStart;
    if (replayed && firstTimestamp != OutboundRecord.NO_TIMESTAMP) {
      double recorded = (double) timestampNanos - (double) firstTimestamp;
      due = Math.max(due, firstSinceStart + recorded / replaySpeed);
    }
    dueSinceStart = (long) Math.min(due, LONGEST_WAIT_NANOS);
    holding = sinceStart < dueSinceStart;
    if (holding) {
      return false;
    }
    if (replayed && firstTimestamp == OutboundRecord.NO_TIMESTAMP) {
      firstTimestamp = timestampNanos;
      firstSinceStart = sinceStart;
    }
    latestTimestamp = Math.max(latestTimestamp, timestampNanos);
    nextDueSinceStart =
        Math.max(nextDueSinceStart, (double) (sinceStart - CATCH_UP_NANOS)) + intervalNanos;
    return true;
  }

  private boolean isStep(long timestampNanos) {
    double ahead = (double) timestampNanos - (double) latestTimestamp;
    return ahead < -STEP_BACK_NANOS || ahead > STEP_AHEAD_NANOS;
  }

  /** The time until the record last refused is due, or no limit if none is waiting for its time. */
  public long idleNanos(long nowNanos) {
    long left = dueSinceStart - (nowNanos - startNanos);
    if (holding && left <= 0) {
      // Return 0 only once. If the record still waits after that, the pace is not the cause.
      holding = false;
      return 0;
    }
    return holding ? left : Long.MAX_VALUE;
  }
}
