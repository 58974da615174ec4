package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.spi.ConnectionFactory;
import io.rdmaconnect.transport.spi.NanoClock;
import java.util.ArrayList;
import java.util.List;

/**
 * Decides where a link dials and when it listens. A link with both kinds of address dials first,
 * and falls back to listening once nobody has answered.
 */
final class ConnectPolicy implements AutoCloseable {
  private final List<Endpoint> diallers = new ArrayList<>();
  private final List<Endpoint> listeners = new ArrayList<>();
  private final Peers peers;
  private final StatusReporter report;
  private final boolean multicast;

  ConnectPolicy(
      LinkSettings settings,
      Direction direction,
      ConnectionFactory factory,
      Peers peers,
      StatusReporter report,
      NanoClock clock) {
    this.peers = peers;
    this.report = report;
    LinkSettings.Addresses addresses = settings.addresses();
    Address group = addresses.multicastGroup();
    multicast = group != null;
    // Joining a multicast group is retried in the same way as a dial.
    List<Address> dialled = group != null ? List.of(group) : addresses.connect();
    List<List<Address>> shares =
        direction == Direction.OUTBOUND && !dialled.isEmpty()
            ? List.of(dialled)
            : dialled.stream().map(List::of).toList();
    for (List<Address> share : shares) {
      diallers.add(new Endpoint(share, false, factory, peers, report, settings.timeouts(), clock));
    }
    for (Address address : multicast ? List.<Address>of() : addresses.listen()) {
      listeners.add(
          new Endpoint(List.of(address), true, factory, peers, report, settings.timeouts(), clock));
    }
  }

  void tick(long nowNanos) {
    boolean listen = diallers.isEmpty();
    for (int i = 0; i < diallers.size(); i++) {
      // Do not dial a peer that has already connected to the fallback listener.
      if (peers.count() < diallers.size()) {
        diallers.get(i).startIfDue(nowNanos);
      }
      listen |= diallers.get(i).wasUnanswered();
    }
    boolean allBound = !listeners.isEmpty();
    for (int i = 0; i < listeners.size(); i++) {
      if (listen) {
        listeners.get(i).startIfDue(nowNanos);
      }
      allBound &= listeners.get(i).isActive();
    }
    report.listening(allBound || (multicast && peers.count() > 0));
  }

  @Override
  public void close() {
    diallers.forEach(Endpoint::close);
    listeners.forEach(Endpoint::close);
  }
}
