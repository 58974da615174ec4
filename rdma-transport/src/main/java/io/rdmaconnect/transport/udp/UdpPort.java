package io.rdmaconnect.transport.udp;

import io.rdmaconnect.transport.LinkException;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A bound socket, which one receiver and any senders of this process share if they name the same
 * address. Many rigs take datagrams only from the port that they send to, and a second socket on
 * that port would take datagrams away from the first. Thread-safe.
 */
final class UdpPort {
  /** Also the lock of every change, so that each new socket can be told in the kernel's list. */
  private static final Map<InetSocketAddress, UdpPort> SHARED = new HashMap<>();

  private static final int MAX_STALE_DATAGRAMS = 1 << 16;

  final DatagramChannel socket;
  final @Nullable KernelDrops drops;

  private final InetSocketAddress address;
  private final List<InetSocketAddress> targets = new ArrayList<>();
  private final ByteBuffer ignored = ByteBuffer.allocateDirect(1);
  private boolean hasReceiver;
  private List<?> sendOptions = List.of();

  private UdpPort(InetSocketAddress address) throws IOException {
    this.address = address;
    var table = KernelDrops.Table.of(familyOf(address), address.getPort());
    Set<String> before = address.getPort() == 0 ? Set.of() : table.inodes();
    socket = open(address);
    try {
      socket.configureBlocking(false);
      // Only a group's receivers may share a port. Elsewhere the later socket would take all.
      socket.setOption(
          StandardSocketOptions.SO_REUSEADDR, address.getAddress().isMulticastAddress());
      socket.bind(address);
    } catch (IOException e) {
      socket.close();
      throw e;
    }
    drops = address.getPort() == 0 ? null : table.findNew(before);
  }

  /** Opens a socket of the address's own family, so that 0.0.0.0 means IPv4 alone. */
  static DatagramChannel open(InetSocketAddress address) throws IOException {
    try {
      return DatagramChannel.open(familyOf(address));
    } catch (UnsupportedOperationException e) {
      throw LinkException.permanent(
          "Cannot use %s: IPv6 is off on this host, or by java.net.preferIPv4Stack. Turn it on, or use IPv4."
              .formatted(text(address)),
          e);
    }
  }

  /** A group's address gives a socket of its own, which gets no other group's datagrams. */
  static UdpPort forReceiver(InetSocketAddress local) throws IOException {
    synchronized (SHARED) {
      UdpPort known = SHARED.get(local);
      // For a second receiver the bind fails, as it would in another process.
      UdpPort port = known == null || known.hasReceiver ? bind(local) : known;
      port.hasReceiver = true;
      port.settle();
      if (port.equals(known)) {
        port.discardBacklog();
      }
      return port;
    }
  }

  /** Port 0 gives a socket of its own. */
  static UdpPort forSender(InetSocketAddress local, InetSocketAddress target) throws IOException {
    synchronized (SHARED) {
      UdpPort known = SHARED.get(local);
      UdpPort port = known == null ? bind(local) : known;
      port.targets.add(target);
      try {
        port.settle();
      } catch (IOException e) {
        port.releaseSender(target);
        throw e;
      }
      return port;
    }
  }

  /** A socket has one set of options, so it is false if another sender has given different ones. */
  boolean agreesOn(List<?> options) {
    synchronized (SHARED) {
      if (targets.size() == 1) {
        sendOptions = options;
      }
      return sendOptions.equals(options);
    }
  }

  void releaseReceiver() throws IOException {
    synchronized (SHARED) {
      hasReceiver = false;
      settle();
    }
  }

  void releaseSender(InetSocketAddress target) throws IOException {
    synchronized (SHARED) {
      targets.remove(target);
      settle();
    }
  }

  /**
   * Throws the error that an earlier datagram has drawn, such as ICMP's port unreachable.
   *
   * @return false if the socket cannot hear of errors, since it is not connected
   */
  synchronized boolean checkForErrors() throws IOException {
    if (!socket.isConnected()) {
      return false;
    }
    var _ = socket.receive(ignored.clear());
    return true;
  }

  /** What came while only senders had the socket is stale, and its times of arrival are unknown. */
  private synchronized void discardBacklog() throws IOException {
    int left = MAX_STALE_DATAGRAMS;
    while (left > 0 && socket.receive(ignored.clear()) != null) {
      left--;
    }
    if (drops != null) {
      var _ = drops.take();
    }
  }

  private static UdpPort bind(InetSocketAddress local) throws IOException {
    var port = new UdpPort(local);
    if (local.getPort() != 0 && !local.getAddress().isMulticastAddress()) {
      SHARED.put(local, port);
    }
    return port;
  }

  /** Only a connected socket hears of ICMP errors, but it hears no other peer. */
  private synchronized void settle() throws IOException {
    if (!hasReceiver && targets.isEmpty()) {
      SHARED.remove(address, this);
      socket.close();
    } else if (hasReceiver
        || targets.size() > 1
        || targets.getFirst().getAddress().isMulticastAddress()) {
      socket.disconnect();
    } else if (!socket.isConnected()) {
      socket.connect(targets.getFirst());
    }
  }

  /** Explains why this address could not be bound. The key is the one that gave it. */
  static LinkException cannotBind(InetSocketAddress local, String key, IOException cause) {
    String reason = String.valueOf(cause.getMessage());
    String remedy;
    if (reason.contains("in use")) {
      remedy =
          "Stop the program or connector that has the port (`ss -uapn sport = %s` names it), or change %s."
              .formatted(local.getPort(), key);
    } else if (reason.contains("denied")) {
      remedy = "Give " + key + " a port above 1023.";
    } else {
      remedy = "Check that " + key + " is an address of this host.";
    }
    return LinkException.passing(
        "Cannot bind UDP %s: %s. %s".formatted(text(local), reason, remedy));
  }

  static String text(InetSocketAddress address) {
    String host = address.getAddress().getHostAddress();
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
  }

  static boolean isIpv4(InetSocketAddress address) {
    return address.getAddress() instanceof Inet4Address;
  }

  private static ProtocolFamily familyOf(InetSocketAddress address) {
    return isIpv4(address) ? StandardProtocolFamily.INET : StandardProtocolFamily.INET6;
  }
}
