package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Transport;
import io.rdmaconnect.transport.spi.Channel;
import io.rdmaconnect.transport.spi.Connection;
import io.rdmaconnect.transport.spi.NanoClock;
import io.rdmaconnect.transport.spi.Session;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A link's connections. Each gets a turn in every round, and a fault in one ends only that one. */
final class Peers {
  /** How long a closing connection may take to deliver its goodbye. */
  private static final long LINGER_NANOS = 1_000_000_000;

  /** A connection that a fault ends sooner than this counts as a failed dial, for the backoff. */
  private static final long SHORT_LIFE_NANOS = 2_000_000_000;

  private static final long SLOW_HANDSHAKE_NANOS = 2_000_000_000;

  /** Told when a connection ends, and how far it came. */
  interface Origin {
    void ended(Life life, long nowNanos);
  }

  enum Life {
    NO_HANDSHAKE,
    FAILED_SOON,
    WORKED
  }

  private static final class Peer {
    final Connection connection;
    final Session session;
    final Origin origin;
    final long addedNanos;
    boolean slow;
    boolean ready;
    boolean failsProbe;
    long endedNanos;

    Peer(Connection connection, Session session, Origin origin, long addedNanos) {
      this.addedNanos = addedNanos;
      this.connection = connection;
      this.session = session;
      this.origin = origin;
    }
  }

  private final int capacity;
  private final boolean listens;
  private final String refusalWhenFull;
  private final Role role;
  private final StatusReporter report;
  private final NanoClock clock;
  private final List<Peer> active = new ArrayList<>();
  private final List<Peer> closing = new ArrayList<>();
  private int firstTurn;

  Peers(LinkSettings settings, Role role, StatusReporter report, NanoClock clock) {
    boolean sends = role.direction() == Direction.OUTBOUND;
    // A UDP port is one connection, whose session counts the senders.
    int ports = settings.transport() == Transport.UDP ? settings.addresses().listen().size() : 0;
    capacity = sends ? 1 : Math.max(ports, settings.guards().maxPeers());
    listens = !settings.addresses().listen().isEmpty();
    refusalWhenFull =
        sends
            ? "it already has a receiver, and serves one at a time."
            : "it has as many peers as rdma.max.peers allows. Raise that, or add a task.";
    this.role = role;
    this.clock = clock;
    this.report = report;
  }

  int count() {
    return active.size();
  }

  @Nullable String refusal() {
    return active.size() < capacity || unresponsive() != null ? null : refusalWhenFull;
  }

  void add(Connection connection, Channel channel, Origin origin) {
    long now = clock.nanoTime();

    if (active.size() >= capacity) {
      Peer dead = unresponsive();
      if (dead == null) {

        connection.close();
        origin.ended(Life.NO_HANDSHAKE, now);
        return;
      }
      end(
          dead,
          LinkException.orderly("It did not answer a probe, and a new peer has taken its place."),
          now);
    }
    var peer = new Peer(connection, role.openSession(channel), origin, now);
    active.add(peer);
    // Report a session with no handshake now, or that would hide a fault of its first round.
    followHandshake(peer, now);
  }

  int doWork(long nowNanos) {
    int work = 0;
    int count = active.size();
    // The first turn rotates, so that no peer always finds the buffer emptiest.
    firstTurn = firstTurn + 1 < count ? firstTurn + 1 : 0;
    for (int turn = 0, index = firstTurn; turn < count; turn++) {
      Peer peer = active.get(index);
      index = index + 1 < count ? index + 1 : 0;
      try {
        work += peer.session.doWork(nowNanos);
        peer.failsProbe = listens && count == capacity && peer.session.failsProbe(nowNanos);
      } catch (LinkException e) {
        end(peer, e, nowNanos);
        return work + 1;
      }
      if (!peer.ready) {
        followHandshake(peer, nowNanos);
      }
    }
    return work + closeDrained(nowNanos);
  }

  /** Asks every connection to wake the link. */
  void arm(long nowNanos) {
    for (int i = active.size() - 1; i >= 0; i--) {
      try {
        active.get(i).connection.arm();
      } catch (LinkException e) {
        end(active.get(i), e, nowNanos);
      }
    }
  }

  void disarm() {
    for (int i = 0; i < active.size(); i++) {
      active.get(i).connection.disarm();
    }
  }

  long idleNanos(long nowNanos) {
    long nanos = closing.isEmpty() ? Long.MAX_VALUE : 1_000_000;
    for (int i = 0; i < active.size(); i++) {
      nanos = Math.min(nanos, active.get(i).session.idleNanos(nowNanos));
    }
    return nanos;
  }

  /** Says goodbye to all. Rounds must go on until {@link #isEmpty}, which takes a bounded time. */
  void endAll(LinkException why, long nowNanos) {
    while (!active.isEmpty()) {
      retire(active.getLast(), why, nowNanos);
    }
  }

  boolean isEmpty() {
    return active.isEmpty() && closing.isEmpty();
  }

  /** Closes what is left without waiting. */
  void close() {
    closing.addAll(active);
    active.clear();
    closing.forEach(peer -> peer.connection.close());
    closing.clear();
  }

  private void followHandshake(Peer peer, long nowNanos) {
    if (peer.session.isReady()) {
      peer.ready = true;
      report.connected(peer.connection.peer());
    } else if (!peer.slow && nowNanos - peer.addedNanos > SLOW_HANDSHAKE_NANOS) {
      peer.slow = true;
      report.waiting(
          "Waiting for the handshake with "
              + peer.connection.peer()
              + ". A source answers only while it is not paused, Kafka is up and the stream's name is free.");
    }
  }

  private void end(Peer peer, LinkException why, long nowNanos) {
    retire(peer, why, nowNanos);
    if (why.isPermanent()) {
      throw why;
    }
    boolean failedSoon = !why.isOrderly() && nowNanos - peer.addedNanos < SHORT_LIFE_NANOS;
    Life life = failedSoon ? Life.FAILED_SOON : Life.WORKED;
    peer.origin.ended(peer.ready ? life : Life.NO_HANDSHAKE, nowNanos);
  }

  private void retire(Peer peer, LinkException why, long nowNanos) {
    active.remove(peer);
    peer.endedNanos = nowNanos;
    closing.add(peer);
    peer.session.end(why.getMessage(), why.isOrderly());
    report.disconnected(peer.connection.peer(), peer.ready, why);
  }

  private int closeDrained(long nowNanos) {
    int closed = 0;
    for (int i = closing.size() - 1; i >= 0; i--) {
      Peer peer = closing.get(i);
      if (peer.connection.isDrained() || nowNanos - peer.endedNanos > LINGER_NANOS) {
        closing.remove(i).connection.close();
        closed++;
      }
    }
    return closed;
  }

  private @Nullable Peer unresponsive() {
    return active.stream().filter(peer -> peer.failsProbe).findFirst().orElse(null);
  }
}
