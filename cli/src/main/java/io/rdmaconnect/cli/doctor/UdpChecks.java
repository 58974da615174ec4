package io.rdmaconnect.cli.doctor;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.Transport;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Checks what a link on udp needs, which is no device and no locked memory. It sends nothing. */
final class UdpChecks {
  private UdpChecks() {}

  static List<Finding> link(LinkSettings settings, Direction direction, Duration timeout) {
    List<Finding> findings = new ArrayList<>();
    if (direction == Direction.INBOUND) {
      findings.add(receiveBuffer(settings.udp()));
    }
    if (settings.addresses().multicastGroup() != null) {
      findings.add(BindProbe.join(Transport.UDP, settings.addresses(), timeout));
    } else {
      for (Address address : settings.addresses().listen()) {
        findings.add(BindProbe.run(Transport.UDP, address, timeout));
      }
    }
    Address bind = settings.udp().bind();
    if (bind != null) {
      Finding free = BindProbe.run(Transport.UDP, bind, timeout);
      findings.add(
          free.isProblem()
              ? Finding.warning(
                  "bind " + bind,
                  free.text().replace(LinkKey.LISTEN.key(), LinkKey.UDP_BIND.key())
                      + " A source on the sink's own worker may have the port.")
              : Finding.ok("bind " + bind, free.text()));
    }
    return findings;
  }

  static Finding receiveBuffer(LinkSettings.Udp udp) {
    String subject = "socket buffer";
    try (DatagramChannel socket = DatagramChannel.open()) {
      socket.setOption(StandardSocketOptions.SO_RCVBUF, udp.receiveBufferBytes());
      int granted = socket.getOption(StandardSocketOptions.SO_RCVBUF);
      return granted < udp.receiveBufferBytes()
          ? Finding.warning(subject, udp.explainSmallBuffer(granted))
          : Finding.ok(subject, "The kernel grants the " + granted + " bytes asked for.");
    } catch (IOException e) {
      return Finding.problem(
          subject, "Cannot open a UDP socket: " + e.getMessage() + ". Allow this user sockets.");
    }
  }

  /** The keys name the peer in {@code rdma.connect}. */
  static Finding peer(Map<String, String> keys, Duration timeout) {
    String subject = "peer " + keys.get(LinkKey.CONNECT.key());
    LinkSettings settings = LinkSettings.parse(keys, Direction.OUTBOUND, Protocol.SEND);
    try (Outbound link =
        Outbound.open("rdma-connect-doctor", settings, Outbound.Reconnect.RESEND)) {
      LinkStatus status = FirstAttempt.await(link::status, each -> each.connections() > 0, timeout);
      return status.connections() > 0
          ? Finding.warning(
              subject,
              "This host has a route to it. Only a datagram could show whether it listens: send one"
                  + " with `rdma-connect send --count 1`, if the peer may be given a sample.")
          : Finding.problem(subject, status.detail());
    } catch (LinkException e) {
      return Finding.problem(subject, e.getMessage());
    }
  }
}
