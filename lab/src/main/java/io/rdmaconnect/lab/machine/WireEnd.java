package io.rdmaconnect.lab.machine;

import java.net.InetAddress;
import java.net.InetSocketAddress;

/**
 * Where one guest meets a {@link Wire}. It outlives a power-off.
 *
 * @param host the last byte of the guest's addresses
 * @param framePort the UDP port on which QEMU takes Ethernet frames
 * @param monitorPort the TCP port of QEMU's monitor
 */
record WireEnd(int host, int mtu, int framePort, int monitorPort) {
  WireEnd(int host, int mtu) {
    this(host, mtu, Ports.next(), Ports.next());
  }

  InetSocketAddress frameAddress() {
    return new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), framePort);
  }
}
