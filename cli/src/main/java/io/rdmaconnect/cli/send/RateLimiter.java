package io.rdmaconnect.cli.send;

/** The times at which records are due. Each follows from the start, so errors do not add up. */
final class RateLimiter {
  /** Further behind than this, catching up would be a burst that a receiver may not take. */
  private static final long MAX_LAG_NANOS = 100_000_000;

  private final double intervalNanos;
  private long startNanos;
  private long acquired;

  RateLimiter(double perSecond) {
    this.intervalNanos = 1e9 / perSecond;
  }

  /** How long until the next record is due. At zero it is, and counts as sent. */
  long tryAcquire(long nowNanos) {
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
