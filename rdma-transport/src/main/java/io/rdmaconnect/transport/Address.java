package io.rdmaconnect.transport;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.Optional;

/** Where a link listens or dials. Parsing looks nothing up. */
public sealed interface Address {
  /** The path of a Unix socket. */
  record Socket(String path) implements Address {
    private static final int MAX_PATH_BYTES = 107;

    public Socket {
      if (!path.startsWith("/") && path.matches(".*:\\d+")) {
        throw new IllegalArgumentException(
            "'%s' looks like host:port, but shm takes a Unix socket's path, such as /run/rdma/rig.sock."
                .formatted(path));
      }
      if (path.isEmpty()
          || path.chars().anyMatch(Character::isISOControl)
          || path.getBytes(StandardCharsets.UTF_8).length > MAX_PATH_BYTES) {
        throw new IllegalArgumentException(
            "A Unix socket's path has 1 to 107 bytes and no control characters. Choose a shorter"
                + " or plainer one.");
      }
    }

    @Override
    public String toString() {
      return path;
    }
  }

  /** A port on a host, which for listening may also be an interface or a CIDR block. */
  record Network(String host, int port) implements Address {
    public Network {
      if (port < 1 || port > 65_535) {
        throw new IllegalArgumentException("The port is " + port + ". Use one from 1 to 65535.");
      }
      if (isNumeric(host)) {
        var _ = Cidr.parse(host);
      } else if (!host.matches("[\\w.-]+")) {
        throw new IllegalArgumentException(
            "The host is no IP address, name, interface or CIDR block. Write host:port, such as"
                + " 192.0.2.1:1337, or 0.0.0.0:1337 for every interface.");
      }
    }

    /** Reads {@code host:port} or {@code [host]:port}. */
    public static Network parse(String text) {
      int colon = text.lastIndexOf(':');
      if (colon < 0 || !text.substring(colon + 1).matches("\\d{1,5}")) {
        throw new IllegalArgumentException(
            "'%s' has no port. Write host:port, such as 192.0.2.1:1337.".formatted(text)
                + " A socket's path needs rdma.transport=shm, and addressing by LID alone is not supported.");
      }
      String host = text.substring(0, colon);
      if (host.startsWith("[") && host.endsWith("]")) {
        host = host.substring(1, host.length() - 1);
      } else if (host.contains(":")) {
        throw new IllegalArgumentException(
            "'" + text + "' is ambiguous. Put an IPv6 address in brackets: [2001:db8::1]:1337.");
      }
      return new Network(host, Integer.parseInt(text.substring(colon + 1)));
    }

    /** Whether the host is an IP address or a block, and so needs no DNS. */
    public boolean isNumeric() {
      return isNumeric(host);
    }

    private static boolean isNumeric(String host) {
      return host.contains("/") || host.contains(":") || host.matches("[0-9.]+");
    }

    public boolean isBlock() {
      return host.contains("/");
    }

    /** Looks the host up, which may wait for DNS. */
    public InetSocketAddress resolveRemote() {
      try {
        return new InetSocketAddress(InetAddress.getByName(host), port);
      } catch (UnknownHostException e) {
        throw LinkException.passing(
            "Cannot find the host %s: no interface or DNS entry has that name. Check the spelling, or use its IP address."
                .formatted(host));
      }
    }

    /** Finds this host's own address: in the block, on the interface, or by name. */
    public InetSocketAddress resolveLocal() {
      try {
        if (isBlock()) {
          Cidr block = Cidr.parse(host);
          return local(
              NetworkInterface.networkInterfaces()
                  .flatMap(NetworkInterface::inetAddresses)
                  .filter(block::contains)
                  .findFirst());
        }
        NetworkInterface named = NetworkInterface.getByName(host);
        if (named == null) {
          return resolveRemote();
        }
        return local(
            named.getInterfaceAddresses().stream()
                .map(InterfaceAddress::getAddress)
                .min(
                    Comparator.comparing((InetAddress each) -> !(each instanceof Inet4Address))
                        .thenComparing(InetAddress::isLinkLocalAddress)));
      } catch (SocketException e) {
        throw LinkException.passing("Cannot list this host's interfaces: " + e.getMessage() + ".");
      }
    }

    private InetSocketAddress local(Optional<InetAddress> found) {
      return new InetSocketAddress(
          found.orElseThrow(
              () ->
                  LinkException.passing(
                      "This host has no address in %s. Give the interface one, or change rdma.listen; `rdma-connect doctor` lists the addresses."
                          .formatted(host))),
          port);
    }

    @Override
    public String toString() {
      return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
  }
}
