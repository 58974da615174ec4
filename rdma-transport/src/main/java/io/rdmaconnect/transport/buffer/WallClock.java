package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.transport.spi.NanoClock;
import java.time.Instant;

/**
 * The time of day from monotonic time. The two differ by a constant until someone steps the clock.
 * Reading the precise clock allocates, so the coarse one is watched for a step in between.
 */
final class WallClock {
  private static final long RECHECK_NANOS = 1_000_000_000;
  private static final long REMEASURE_NANOS = 60 * RECHECK_NANOS;
  private static final long COARSE_NANOS = 1_000_000;

  /** Smaller differences are the noise of reading two clocks, and would make time jump back. */
  private static final long STEP_NANOS = 100_000;

  private final NanoClock clock;
  private long offset;
  private long checkedAt;
  private long measuredAt;

  WallClock(NanoClock clock) {
    this.clock = clock;
  }

  long epochNanos() {
    return epochNanos(clock.nanoTime());
  }

  long epochNanos(long now) {
    if (offset == 0 || now - checkedAt >= RECHECK_NANOS) {
      checkedAt = now;
      long drift = System.currentTimeMillis() * COARSE_NANOS - (now + offset);
      if (Math.abs(drift) > 2 * COARSE_NANOS || now - measuredAt >= REMEASURE_NANOS) {
        measure();
      }
    }
    return now + offset;
  }

  private void measure() {
    long before = clock.nanoTime();
    Instant instant = Instant.now();
    measuredAt = clock.nanoTime();
    long measured = instant.getEpochSecond() * 1_000_000_000 + instant.getNano() - measuredAt;
    boolean undisturbed = measuredAt - before < STEP_NANOS;
    if (offset == 0 || (undisturbed && Math.abs(measured - offset) > STEP_NANOS)) {
      offset = measured;
    }
  }
}
