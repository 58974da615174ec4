package io.rdmaconnect.transport.buffer;

import io.rdmaconnect.transport.linux.TimeOfDay;

/** The time of day from the monotonic clock, which a link has read anyway. */
final class WallClock {
  private static final long RECHECK_NANOS = 1_000_000_000;

  /** Smaller differences are the noise of reading two clocks, and would make time jump back. */
  private static final long STEP_NANOS = 100_000;

  private final TimeOfDay timeOfDay = new TimeOfDay();
  private long offset;
  private long checkedAt;

  long epochNanos(long now) {
    if (offset == 0 || now - checkedAt >= RECHECK_NANOS) {
      long before = System.nanoTime();
      long wall = timeOfDay.epochNanos();
      long after = System.nanoTime();
      long measured = wall - after;
      boolean undisturbed = after - before < STEP_NANOS;
      if (offset == 0 || (undisturbed && Math.abs(measured - offset) > STEP_NANOS)) {
        offset = measured;
      }
      checkedAt = after;
    }
    return now + offset;
  }
}
