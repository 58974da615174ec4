package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.wire.Fabric;
import java.util.ArrayList;
import java.util.List;

/** Decides where a link dials and when it listens. */
final class Rendezvous implements AutoCloseable {
  private final List<Endpoint> diallers = new ArrayList<>();
  private final List<Endpoint> listeners = new ArrayList<>();
  private final Peers peers;
  private final Report report;
  private final boolean multicast;

  Rendezvous(
      LinkSettings settings, Direction direction, Fabric fabric, Peers peers, Report report) {
    this.peers = peers;
    this.report = report;
    LinkSettings.Addresses addresses = settings.addresses();
    Address group = addresses.multicastGroup();
    multicast = group != null;
    // Joining a group is a dial that the fabric answers.
    List<Address> dialled = group != null ? List.of(group) : addresses.connect();
    List<List<Address>> shares =
        direction == Direction.OUTBOUND && !dialled.isEmpty()
            ? List.of(dialled)
            : dialled.stream().map(List::of).toList();
    for (List<Address> share : shares) {
      diallers.add(new Endpoint(share, false, fabric, peers, report, settings.timeouts()));
    }
    for (Address address : multicast ? List.<Address>of() : addresses.listen()) {
      listeners.add(
          new Endpoint(List.of(address), true, fabric, peers, report, settings.timeouts()));
    }
  }

  void tick(long nowNanos) {
    boolean listen = diallers.isEmpty();
    for (int i = 0; i < diallers.size(); i++) {
      // A peer that has come to the fallback listener needs no dialling.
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
