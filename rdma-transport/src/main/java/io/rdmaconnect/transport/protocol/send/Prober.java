package io.rdmaconnect.transport.protocol.send;

import java.util.function.BooleanSupplier;

/** Tells a quiet peer from a dead one, since {@code send} has no heartbeat. */
final class Prober {
  /** A full link probes this often, so that a dead peer's place is free when a new one dials. */
  static final long QUIET_NANOS = 1_000_000_000;

  private final BooleanSupplier probe;

  /** When the peer was last heard, or last sent a probe. */
  private long sinceNanos;

  /** Takes what sends a probe, and returns false if the one before is still unanswered. */
  Prober(BooleanSupplier probe) {
    this.probe = probe;
  }

  void heard(long nowNanos) {
    sinceNanos = nowNanos;
  }

  /** Probes a peer that has been quiet this long. True if the last probe has waited as long. */
  boolean fails(long nowNanos, long patienceNanos) {
    if (nowNanos - sinceNanos <= patienceNanos) {
      return false;
    }
    if (!probe.getAsBoolean()) {
      return true;
    }
    sinceNanos = nowNanos;
    return false;
  }
}
