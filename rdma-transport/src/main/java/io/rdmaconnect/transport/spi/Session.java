package io.rdmaconnect.transport.spi;

/** One protocol's state on one connection. */
public interface Session {
  /**
   * Does one bounded round of work.
   *
   * @return how much it did; 0 lets the link idle
   * @throws io.rdmaconnect.transport.LinkException when the session is over
   */
  int doWork(long nowNanos);

  /** Whether records can move: the handshake, if there is one, is done. */
  boolean isReady();

  /** How long an idle link may sleep. It wakes every 50 ms anyway, for the longer timers. */
  default long idleNanos(long nowNanos) {
    return Long.MAX_VALUE;
  }

  /**
   * How long the peer has been silent. A full link evicts its most silent peer, so a protocol with
   * heartbeats, which finds dead peers itself, returns 0.
   */
  default long silentNanos(long nowNanos) {
    return 0;
  }

  /** Tells the peer and the link's user, as far as they can be told. Called once, last. */
  void end(String reason, boolean orderly);
}
