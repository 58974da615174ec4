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
   * Probes the peer if it is quiet, and says whether it has failed a probe. A full link asks in
   * every round, and gives such a peer's place to a new one. A protocol with heartbeats finds dead
   * peers itself.
   */
  default boolean failsProbe(long nowNanos) {
    return false;
  }

  /** Tells the peer and the link's user, as far as they can be told. Called once, last. */
  void end(String reason, boolean orderly);
}
