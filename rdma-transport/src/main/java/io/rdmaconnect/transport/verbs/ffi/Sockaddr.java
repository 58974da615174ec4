package io.rdmaconnect.transport.verbs.ffi;

import io.rdmaconnect.transport.linux.Libc;
import io.rdmaconnect.transport.linux.Libc.SockaddrIn;
import io.rdmaconnect.transport.linux.Libc.SockaddrIn6;
import io.rdmaconnect.transport.linux.Memory;
import java.lang.foreign.Arena;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;

/** Socket addresses between Java and C. */
public final class Sockaddr {
  private Sockaddr() {}

  public static long write(Arena arena, InetSocketAddress address) {
    long struct = SockaddrIn6.TYPE.allocate(arena);
    Memory.putShort(struct + SockaddrIn.PORT, Short.reverseBytes((short) address.getPort()));
    if (address.getAddress() instanceof Inet6Address six) {
      Memory.putShort(struct + SockaddrIn6.FAMILY, Libc.AF_INET6);
      Memory.putBytes(struct + SockaddrIn6.ADDRESS, six.getAddress());
      Memory.putInt(struct + SockaddrIn6.SCOPE, six.isLinkLocalAddress() ? six.getScopeId() : 0);
    } else {
      Memory.putShort(struct + SockaddrIn.FAMILY, Libc.AF_INET);
      Memory.putBytes(struct + SockaddrIn.ADDRESS, address.getAddress().getAddress());
    }
    return struct;
  }

  public static InetSocketAddress read(long struct) {
    byte[] host =
        Memory.getUnsignedShort(struct + SockaddrIn.FAMILY) == Libc.AF_INET6
            ? Memory.getBytes(struct + SockaddrIn6.ADDRESS, 16)
            : Memory.getBytes(struct + SockaddrIn.ADDRESS, 4);
    short port = (short) Memory.getUnsignedShort(struct + SockaddrIn.PORT);
    return new InetSocketAddress(address(host), Short.toUnsignedInt(Short.reverseBytes(port)));
  }

  /** Takes 4 or 16 bytes. */
  public static InetAddress address(byte[] bytes) {
    try {
      return InetAddress.getByAddress(bytes);
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException(e);
    }
  }

  public static String text(InetSocketAddress address) {
    String host = address.getAddress().getHostAddress();
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
  }
}
