package io.rdmaconnect.transport.verbs.cm;

import io.rdmaconnect.transport.Cidr;
import io.rdmaconnect.transport.verbs.ffi.Devices;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a port whose being down explains a failed dial. A spare port with no cable does not. */
final class DownPorts {
  private DownPorts() {}

  /** Cause and remedy, if no port is up, or the one on the peer's network is down. */
  static Optional<String> toward(InetAddress peer) {
    if (isOnNetworkOfRunningInterface(peer)) {
      // The usual case of a peer that is switched off.
      return Optional.empty();
    }
    return Devices.downPort(
            port ->
                interfacesOnNetworkOf(peer)
                    .anyMatch(each -> port.interfaces().contains(each.getName())))
        .or(() -> Devices.downPort(_ -> true));
  }

  private static boolean isOnNetworkOfRunningInterface(InetAddress peer) {
    return interfacesOnNetworkOf(peer).anyMatch(DownPorts::isRunning);
  }

  private static boolean isRunning(NetworkInterface candidate) {
    try {
      return candidate.isUp();
    } catch (SocketException e) {
      return false;
    }
  }

  private static Stream<NetworkInterface> interfacesOnNetworkOf(InetAddress peer) {
    try {
      return NetworkInterface.networkInterfaces()
          .filter(
              each ->
                  each.getInterfaceAddresses().stream()
                      .anyMatch(
                          own ->
                              new Cidr(own.getAddress(), own.getNetworkPrefixLength())
                                  .contains(peer)));
    } catch (SocketException e) {
      return Stream.empty();
    }
  }
}
