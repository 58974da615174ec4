package io.rdmaconnect.cli.send;

/** Spaces records evenly. Due times count from the start, so late wake-ups cause no drift. */
final class RateLimiter implements Schedule {
  /** After a longer stall the schedule restarts, since catching up could overrun the receiver. */
  private static final long MAX_LAG_NANOS = 100_000_000;

  private final double intervalNanos;
  private long startNanos;
  private long acquired;

  RateLimiter(double perSecond) {
    this.intervalNanos = 1e9 / perSecond;
  }

  @Override
  public long tryAcquire(long nowNanos) {
    long wait = (long) (acquired * intervalNanos) - (nowNanos - startNanos);
    if (acquired == 0 || wait < -MAX_LAG_NANOS) {
      startNanos = nowNanos;
      acquired = 0;
    } else if (wait > 0) {
      return wait;
    }
    acquired++;
    return 0;
  }
}
