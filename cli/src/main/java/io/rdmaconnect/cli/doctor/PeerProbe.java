package io.rdmaconnect.cli.doctor;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.InboundHandler;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.Transport;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Connects to a peer and disconnects, without moving a record. As a sender it offers none, and as a
 * ring's receiver it never resumes the stream. It never receives on {@code send}, because a peer
 * there sends as soon as it is connected. The keys name the peer in {@code rdma.connect}.
 */
record PeerProbe(Map<String, String> keys, Duration timeout) {
  private static final String NAME = "rdma-connect-doctor";

  private record Role(Protocol protocol, Direction direction, String peer) {}

  private record Attempt(boolean answered, LinkStatus status) {}

  /** A ring comes last, since a peer on {@code send} would take its handshake for a sample. */
  private static final List<Role> ROLES =
      List.of(
          new Role(Protocol.SEND, Direction.OUTBOUND, "speaks send"),
          new Role(Protocol.RING, Direction.OUTBOUND, "receives on a ring"),
          new Role(Protocol.RING, Direction.INBOUND, "sends on a ring"),
          new Role(Protocol.TABLE, Direction.OUTBOUND, "reads a table"));

  Finding run() {
    LinkSettings given = LinkSettings.parse(keys, Direction.OUTBOUND, Protocol.SEND);
    boolean anyProtocol = keys.getOrDefault(LinkKey.PROTOCOL.key(), "auto").equals("auto");
    boolean onlyGiven = !anyProtocol || given.transport() == Transport.UD;
    String subject = "peer " + keys.get(LinkKey.CONNECT.key());
    Set<String> faults = new LinkedHashSet<>();
    for (Role role : ROLES) {
      if (role.protocol() != given.protocol() && (onlyGiven || role.protocol() == Protocol.SEND)) {
        continue;
      }
      try {
        Attempt attempt = attempt(role);
        if (attempt.answered()) {
          return Finding.ok(subject, "Answers, and " + role.peer() + ".");
        }
        LinkStatus status = attempt.status();
        if (status.faults() == 0 && status.state() != LinkState.FAILED) {
          faults.add(
              "Nothing answered in time. Check the address and the route, see whether the peer's"
                  + " connector is paused, or raise --timeout.");
          break;
        }
        faults.add(status.detail());
      } catch (LinkException e) {
        faults.add(e.getMessage());
        break;
      }
    }
    return Finding.problem(subject, String.join("\n", faults));
  }

  private Attempt attempt(Role role) {
    Map<String, String> roleKeys = new HashMap<>(keys);
    roleKeys.put(LinkKey.PROTOCOL.key(), role.protocol().name().toLowerCase(Locale.ROOT));
    // Under a real stream's name, the probe would take that stream's place.
    roleKeys.put(LinkKey.STREAM_NAME.key(), NAME);
    roleKeys.remove(LinkKey.DUPLEX_NAME.key());
    LinkSettings settings = LinkSettings.parse(roleKeys, role.direction(), role.protocol());
    if (role.direction() == Direction.INBOUND) {
      try (Inbound link = Inbound.open(NAME, settings)) {
        // The link counts a connection only once it is resumed, so wait for its handshake instead.
        var handshake = new HandshakeListener(link);
        LinkStatus status = FirstAttempt.await(link::status, _ -> handshake.hasArrived(), timeout);
        return new Attempt(handshake.hasArrived(), status);
      }
    }
    try (Outbound link = Outbound.open(NAME, settings, Outbound.Reconnect.RESEND)) {
      LinkStatus status = FirstAttempt.await(link::status, each -> each.connections() > 0, timeout);
      return new Attempt(status.connections() > 0, status);
    }
  }

  private static final class HandshakeListener implements InboundHandler {
    private final Inbound link;
    private boolean arrived;

    HandshakeListener(Inbound link) {
      this.link = link;
    }

    boolean hasArrived() {
      var _ = link.poll(this, 1, Duration.ZERO);
      return arrived;
    }

    @Override
    public void onConnect(InboundStream stream) {
      arrived = true;
    }

    @Override
    public void onRecord(InboundStream stream, InboundRecord record) {}
  }
}
