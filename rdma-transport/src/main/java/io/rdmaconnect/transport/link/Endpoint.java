package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.wire.Connection;
import io.rdmaconnect.transport.wire.Fabric;
import io.rdmaconnect.transport.wire.Session;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Keeps one listener bound, or one dialled connection up, trying again with backoff. */
final class Endpoint implements Fabric.Outcome, AutoCloseable {
  private final List<Address> addresses;
  private final boolean listens;
  private final Fabric fabric;
  private final Peers peers;
  private final Report report;
  private final LinkSettings.Timeouts timeouts;
  private Fabric.@Nullable Attempt attempt;
  private boolean connected;
  private int current;
  private int failuresInARow;
  private boolean wasUnanswered;
  private long nextTryNanos = System.nanoTime();

  /** A dialler tries its addresses in turn. A listener has one. */
  Endpoint(
      List<Address> addresses,
      boolean listens,
      Fabric fabric,
      Peers peers,
      Report report,
      LinkSettings.Timeouts timeouts) {
    this.addresses = addresses;
    this.listens = listens;
    this.fabric = fabric;
    this.peers = peers;
    this.report = report;
    this.timeouts = timeouts;
  }

  boolean isActive() {
    return attempt != null || connected;
  }

  /** Whether all addresses have ever failed one after another. */
  boolean wasUnanswered() {
    return wasUnanswered;
  }

  void startIfDue(long nowNanos) {
    if (isActive() || nowNanos - nextTryNanos < 0) {
      return;
    }
    Address address = addresses.get(current);
    if (!fabric.isLookedUp(address, listens)) {
      return;
    }
    try {
      attempt = listens ? fabric.listen(address, this) : fabric.dial(address, this);
      if (listens) {
        failuresInARow = 0;
        report.waiting("Listening on " + address + ", and waiting for a peer.");
      }
    } catch (LinkException e) {
      failed(e);
    }
  }

  @Override
  public @Nullable String refusal() {
    return peers.refusal();
  }

  @Override
  public void connected(Connection connection, Session session) {
    if (listens) {
      peers.add(connection, session, (worked, nowNanos) -> {});
    } else {
      close();
      connected = true;
      peers.add(connection, session, this::onDialledPeerEnded);
    }
  }

  @Override
  public void refused(String causeAndRemedy) {
    report.fault(causeAndRemedy);
  }

  @Override
  public void failed(LinkException fault) {
    close();
    if (fault.isPermanent()) {
      throw fault;
    }
    report.fault(fault.getMessage());
    backOff(System.nanoTime());
  }

  @Override
  public void close() {
    Fabric.Attempt closing = attempt;
    attempt = null;
    if (closing != null) {
      closing.close();
    }
  }

  private void onDialledPeerEnded(boolean worked, long nowNanos) {
    connected = false;
    if (worked) {
      failuresInARow = 0;
      nextTryNanos = nowNanos + timeouts.firstBackoff().toNanos();
    } else {
      backOff(nowNanos);
    }
  }

  private void backOff(long nowNanos) {
    current = (current + 1) % addresses.size();
    int rounds = Math.min(failuresInARow++ / addresses.size(), 20);
    wasUnanswered |= failuresInARow >= addresses.size();
    long wait =
        Math.min(timeouts.firstBackoff().toNanos() << rounds, timeouts.longestBackoff().toNanos());
    // Jitter keeps peers that failed together from dialling together.
    nextTryNanos = nowNanos + ThreadLocalRandom.current().nextLong(wait * 3 / 4, wait + 1);
  }
}
