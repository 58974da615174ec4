package io.rdmaconnect.transport.udp;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.spi.HostLookups;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.channels.DatagramChannel;

/** A group, and the interface on which a link uses it. */
record MulticastGroup(InetSocketAddress address, NetworkInterface on) {
  /** Whether {@link #find} would not wait for DNS. It is true for a link with no group. */
  static boolean isLookedUp(LinkSettings.Addresses addresses, HostLookups lookups) {
    return addresses.multicastGroup() == null
        || addresses.listen().stream()
            .allMatch(local -> lookups.isReady((Address.Network) local, true));
  }

  /** Takes the interface that {@code rdma.listen} names, or else that of the group's route. */
  static MulticastGroup find(
      InetSocketAddress group, LinkSettings.Addresses addresses, HostLookups lookups) {
    try {
      InetAddress local =
          addresses.listen().isEmpty()
              ? null
              : lookups.take((Address.Network) addresses.listen().getFirst(), true).getAddress();
      if (local == null || local.isAnyLocalAddress()) {
        local = sourceOfRoute(group);
      }
      NetworkInterface on = NetworkInterface.getByInetAddress(local);
      if (on == null) {
        throw noInterface(group, "none has the address " + local.getHostAddress());
      }
      return new MulticastGroup(UdpPort.isIpv4(group) ? group : scoped(group, on), on);
    } catch (IOException e) {
      throw noInterface(group, String.valueOf(e.getMessage()));
    }
  }

  /** Connecting a UDP socket finds the route, and sends nothing. */
  private static InetAddress sourceOfRoute(InetSocketAddress group) throws IOException {
    try (DatagramChannel socket = UdpPort.open(group)) {
      return ((InetSocketAddress) socket.connect(group).getLocalAddress()).getAddress();
    }
  }

  /** The kernel takes a link-local group only with its interface. */
  private static InetSocketAddress scoped(InetSocketAddress group, NetworkInterface on)
      throws IOException {
    return new InetSocketAddress(
        Inet6Address.getByAddress(null, group.getAddress().getAddress(), on.getIndex()),
        group.getPort());
  }

  private static LinkException noInterface(InetSocketAddress group, String reason) {
    return LinkException.passing(
        "Cannot find an interface for the group %s: %s. Name one in rdma.listen, such as eth0:%s."
            .formatted(UdpPort.text(group), reason, group.getPort()));
  }
}
