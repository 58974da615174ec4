package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.LinkSettings;

/** Spins, then yields, then says that it is time to sleep. */
final class Idler {
  private static final long SPIN_NANOS = 10_000;
  private static final long YIELD_NANOS = 50_000;

  private final LinkSettings.Idle strategy;
  private long lastWorkNanos = System.nanoTime();

  Idler(LinkSettings.Idle strategy) {
    this.strategy = strategy;
  }

  void worked(long nowNanos) {
    lastWorkNanos = nowNanos;
  }

  /** Passes a moment and returns true, or returns false if the caller should sleep. */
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
