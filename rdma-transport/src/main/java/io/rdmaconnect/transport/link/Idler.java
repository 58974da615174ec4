package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.LinkSettings;

/** The idle strategy: with no work it spins, then yields, then tells its caller to sleep. */
final class Idler {
  private static final long SPIN_NANOS = 10_000;
  private static final long YIELD_NANOS = 50_000;

  private final LinkSettings.Idle strategy;
  private long lastWorkNanos;

  Idler(LinkSettings.Idle strategy, long nowNanos) {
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
    if (idle < YIELD_NANOS) {
      Thread.yield();
      return true;
    }
    return false;
  }
}
