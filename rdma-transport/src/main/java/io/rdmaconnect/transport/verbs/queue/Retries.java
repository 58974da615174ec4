package io.rdmaconnect.transport.verbs.queue;

import io.rdmaconnect.transport.LinkSettings;

/**
 * How long an RC queue pair goes on sending to a peer that does not answer.
 *
 * @param ackTimeout as N in 4.096 microseconds times 2 to the N
 */
public record Retries(int count, int ackTimeout) {
  private static final long TIMEOUT_UNIT_NANOS = 4096;

  /** Soft-RoCE takes a count of 7 to mean for ever. */
  private static final int MOST_FINITE_RETRIES = 6;

  /** 67 ms. With less, a busy switch or host would count as a dead one. */
  private static final int SHORTEST_TIMEOUT = 14;

  /** For a link that finds a dead peer by heartbeats or probes. */
  public static Retries patient(LinkSettings settings, int routesTimeout) {
    return new Retries(
        settings.tuning().retryCount(), settings.tuning().ackTimeout().orElse(routesTimeout));
  }

  /**
   * For a sender of frames. Only its adapter can tell a dead peer from one that has no receive
   * posted, so the retries must end within the peer timeout.
   */
  public static Retries withinPeerTimeout(LinkSettings settings, int routesTimeout) {
    int count = Math.min(settings.tuning().retryCount(), MOST_FINITE_RETRIES);
    long units = settings.timeouts().peer().toNanos() / (count + 1) / TIMEOUT_UNIT_NANOS;
    int fitting = Math.max(SHORTEST_TIMEOUT, Long.SIZE - 1 - Long.numberOfLeadingZeros(units));
    // A timeout of 0 is none at all.
    int usual = routesTimeout == 0 ? fitting : Math.min(routesTimeout, fitting);
    return new Retries(count, settings.tuning().ackTimeout().orElse(usual));
  }
}
