package io.rdmaconnect.transport.buffer;

import java.time.Instant;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** The time of day from the monotonic clock, since {@link Instant#now} allocates. */
final class WallClock {
  private static final long RECHECK_NANOS = 10_000_000;
  private static final long NANOS_PER_MILLI = 1_000_000;

  /** Smaller differences are the noise of reading two clocks, and would make time jump back. */
  private static final long STEP_NANOS = 100_000;

  private final LongSupplier monotonicNanos;
  private final LongSupplier wallMillis;
  private final Supplier<Instant> wall;
  private long offset;
  private long checkedAt;

  WallClock() {
    this(System::nanoTime, System::currentTimeMillis, Instant::now);
  }

  WallClock(LongSupplier monotonicNanos, LongSupplier wallMillis, Supplier<Instant> wall) {
    this.monotonicNanos = monotonicNanos;
    this.wallMillis = wallMillis;
    this.wall = wall;
    measure(true);
    checkedAt = monotonicNanos.getAsLong() - RECHECK_NANOS;
  }

  long epochNanos(long now) {
    if (now - checkedAt >= RECHECK_NANOS && hasStepped()) {
      measure(false);
    }
    return now + offset;
  }

  /** Milliseconds are coarse, but a step of less than one shows within a few checks. */
  private boolean hasStepped() {
    long before = monotonicNanos.getAsLong();
    long coarse = wallMillis.getAsLong() * NANOS_PER_MILLI;
    checkedAt = monotonicNanos.getAsLong();
    return coarse > checkedAt + offset + STEP_NANOS
        || coarse + NANOS_PER_MILLI < before + offset - STEP_NANOS;
  }

  private void measure(boolean first) {
    long before = monotonicNanos.getAsLong();
    Instant instant = wall.get();
    long after = monotonicNanos.getAsLong();
    if (first || after - before < STEP_NANOS) {
      offset = instant.getEpochSecond() * 1_000_000_000 + instant.getNano() - after;
    }
  }
}
