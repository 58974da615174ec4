package io.rdmaconnect.transport;

import java.net.InetAddress;
import java.util.List;
import java.util.OptionalLong;

/** What this host offers for RDMA. */
public final class Host {
  private Host() {}

  /**
   * One port of one device.
   *
   * @param state as verbs names it: ACTIVE, DOWN, INIT or ARMED. It is INACCESSIBLE if this process
   *     cannot open the device
   * @param linkLayer InfiniBand, Ethernet for RoCE, or iWARP, which links refuse
   * @param mtuBytes 0 if the device is inaccessible
   * @param interfaces the network interfaces on this port
   * @param addresses their IP addresses
   */
  public record Port(
      String device,
      int number,
      String state,
      String linkLayer,
      int mtuBytes,
      List<String> interfaces,
      List<InetAddress> addresses) {
    public boolean isActive() {
      return state.equals("ACTIVE");
    }

    public boolean isAccessible() {
      return !state.equals("INACCESSIBLE");
    }

    public boolean isIwarp() {
      return linkLayer.equals("iWARP");
    }
  }

  /**
   * Every port of every device; empty with no device.
   *
   * @throws LinkException if libibverbs or librdmacm is missing
   */
  public static List<Port> ports() {
    return TransportProvider.INSTANCE.ports();
  }

  /** The bytes that this process may lock, or empty if it has no limit. */
  public static OptionalLong memlockLimitBytes() {
    return TransportProvider.INSTANCE.memlockLimitBytes();
  }

  /** About how many bytes a link locks with this many peers. */
  public static long lockedBytes(LinkSettings settings, Direction direction, int peers) {
    return TransportProvider.INSTANCE.lockedBytes(settings, direction, peers);
  }
}
