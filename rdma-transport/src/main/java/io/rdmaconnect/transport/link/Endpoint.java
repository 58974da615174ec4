package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.spi.Channel;
import io.rdmaconnect.transport.spi.Connection;
import io.rdmaconnect.transport.spi.ConnectionFactory;
import io.rdmaconnect.transport.spi.NanoClock;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Keeps one listener bound, or one dialled connection up, trying again with backoff. */
final class Endpoint implements ConnectionFactory.Outcome, AutoCloseable {
  private final List<Address> addresses;
  private final boolean listens;
  private final ConnectionFactory factory;
  private final Peers peers;
  private final StatusReporter report;
  private final LinkSettings.Timeouts timeouts;
  private final NanoClock clock;
  private ConnectionFactory.@Nullable Attempt attempt;
  private boolean connected;
  private int current;
  private int failuresInARow;
  private int shortLivesInARow;
  private boolean wasUnanswered;
  private long nextTryNanos;

  /** A dialler tries its addresses in turn. A listener has one. */
  Endpoint(
      List<Address> addresses,
      boolean listens,
      ConnectionFactory factory,
      Peers peers,
      StatusReporter report,
      LinkSettings.Timeouts timeouts,
      NanoClock clock) {
    this.addresses = addresses;
    this.listens = listens;
    this.factory = factory;
    this.peers = peers;
    this.report = report;
    this.timeouts = timeouts;
    this.clock = clock;
    nextTryNanos = clock.nanoTime();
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
    if (!factory.isLookedUp(address, listens)) {
      return;
    }
    try {
      attempt = listens ? factory.listen(address, this) : factory.dial(address, this);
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
  public void connected(Connection connection, Channel channel) {
    if (listens) {
      peers.add(connection, channel, (_, _) -> {});
    } else {
      close();
      connected = true;
      peers.add(connection, channel, this::onDialledPeerEnded);
    }
  }

  @Override
  public void refused(String causeAndRemedy) {
    report.fault(causeAndRemedy);
  }

  @Override
  public void limited(String causeAndRemedy) {
    report.limited(causeAndRemedy);
  }

  @Override
  public void failed(LinkException fault) {
    close();
    if (fault.isPermanent()) {
      throw fault;
    }
    report.fault(fault.getMessage());
    backOff(clock.nanoTime());
  }

  @Override
  public void close() {
    ConnectionFactory.Attempt closing = attempt;
    attempt = null;
    if (closing != null) {
      closing.close();
    }
  }

  private void onDialledPeerEnded(Peers.Life life, long nowNanos) {
    connected = false;
    if (life == Peers.Life.NO_HANDSHAKE) {
      backOff(nowNanos);
      return;
    }
    failuresInARow = 0;
    // A peer that fails after each handshake must not be dialled in a tight loop.
    shortLivesInARow = life == Peers.Life.FAILED_SOON ? shortLivesInARow + 1 : 0;
    nextTryNanos = nowNanos + backoffNanos(Math.max(0, shortLivesInARow - 1));
  }

  private long backoffNanos(int rounds) {
    return Math.min(
        timeouts.firstBackoff().toNanos() << Math.min(rounds, 20),
        timeouts.longestBackoff().toNanos());
  }

  private void backOff(long nowNanos) {
    current = (current + 1) % addresses.size();
    long wait = backoffNanos(failuresInARow++ / addresses.size());
    wasUnanswered |= failuresInARow >= addresses.size();
    // Jitter keeps peers that failed together from dialling together.
    nextTryNanos = nowNanos + ThreadLocalRandom.current().nextLong(wait * 3 / 4, wait + 1);
  }
}
