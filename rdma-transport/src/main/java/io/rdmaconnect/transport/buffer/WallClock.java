package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.transport.spi.NanoClock;
import java.time.Instant;

/** The time of day from monotonic time. It reads the system's clock only once a second. */
final class WallClock {
  private static final long RECHECK_NANOS = 1_000_000_000;

  /** Smaller differences are the noise of reading two clocks, and would make time jump back. */
  private static final long STEP_NANOS = 100_000;

  private final NanoClock clock;
  private long offset;
  private long checkedAt;

  WallClock(NanoClock clock) {
    this.clock = clock;
  }

  long epochNanos() {
    return epochNanos(clock.nanoTime());
  }

  long epochNanos(long now) {
    if (offset == 0 || now - checkedAt >= RECHECK_NANOS) {
      long before = clock.nanoTime();
      Instant instant = Instant.now();
      long after = clock.nanoTime();
      long measured = instant.getEpochSecond() * 1_000_000_000 + instant.getNano() - after;
      boolean undisturbed = after - before < STEP_NANOS;
      if (offset == 0 || (undisturbed && Math.abs(measured - offset) > STEP_NANOS)) {
        offset = measured;
      }
      checkedAt = after;
    }
    return now + offset;
  }
}
