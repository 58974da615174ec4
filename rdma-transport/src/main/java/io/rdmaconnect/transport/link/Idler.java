package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.LinkSettings;

/** The idle strategy: with no work it spins, then yields, then tells its caller to sleep. */
final class Idler {
  private static final long SPIN_NANOS = 10_000;
  private static final long YIELD_NANOS = 50_000;

  /** With the kernel's timer slack, a dozing link looks at its rings about every 100 µs. */
  static final long DOZE_NANOS = 50_000;

  /** A peer that sends this often is never asked to wake the link. */
  private static final long DOZING_NANOS = 2_000_000;

  private final LinkSettings.Idle strategy;
  private final boolean dozes;
  private long lastWorkNanos;

  Idler(LinkSettings.Idle strategy, long nowNanos) {
    this(strategy, false, nowNanos);
  }

  Idler(LinkSettings.Idle strategy, boolean dozes, long nowNanos) {
    this.dozes = dozes && strategy == LinkSettings.Idle.BACKOFF;
    this.strategy = strategy;
    lastWorkNanos = nowNanos;
  }

  void worked(long nowNanos) {
    lastWorkNanos = nowNanos;
  }

  /** Spins or yields once and returns true, or returns false if the caller should sleep. */
  @SuppressWarnings("ThreadPriorityCheck")
  boolean pause(long nowNanos) {
    long idle = nowNanos - lastWorkNanos;
    if (strategy == LinkSettings.Idle.SLEEP) {
      return false;
    }
    if (strategy == LinkSettings.Idle.SPIN || idle < SPIN_NANOS) {
      Thread.onSpinWait();
      return true;
    }
    if (idle < YIELD_NANOS && !dozes) {
      Thread.yield();
      return true;
    }
    return false;
  }

  /** Whether the caller's sleep should be a short one, which no peer has to end. */
  boolean shouldDoze(long nowNanos) {
    return dozes && nowNanos - lastWorkNanos < DOZING_NANOS;
  }
}
