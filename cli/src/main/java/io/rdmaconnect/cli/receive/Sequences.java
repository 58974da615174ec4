package io.rdmaconnect.cli.receive;

/** Follows one sender's sequence numbers, and tells gaps, repeats and restarts apart. */
final class Sequences {
  private final int unusedBits;
  private boolean begun;
  private boolean mayHaveRestarted;
  private long expected;

  /** Numbers of fewer than 64 {@code bits} wrap. */
  Sequences(int bits) {
    this.unusedBits = Long.SIZE - bits;
  }

  /** The sender has a new connection, so a lower number next is a new start and no repeat. */
  void reconnected() {
    mayHaveRestarted = true;
  }

  /** Counts what this number shows, and returns how many samples are missing before it. */
  long next(long sequence, ReceiveMetrics metrics) {
    long ahead = begun ? (sequence - expected) << unusedBits >> unusedBits : 0;
    boolean startsOver = sequence == 0 && ahead < -1;
    if (startsOver || (ahead < 0 && mayHaveRestarted)) {
      metrics.restarts++;
      ahead = 0;
    }
    begun = true;
    mayHaveRestarted = false;
    if (ahead < 0) {
      metrics.repeats++;
      return 0;
    }
    if (ahead > 0) {
      metrics.gaps++;
      metrics.missing += Math.min(ahead, Long.MAX_VALUE - metrics.missing);
    }
    expected = sequence + 1;
    return ahead;
  }
}
