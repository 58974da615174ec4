package io.rdmaconnect.transport.udp;

import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.spi.Connection;

/** A socket, as the link's loop sees it. The kernel sends what it has taken, even after a close. */
record UdpConnection(String peer, Resources resources) implements Connection {
  @Override
  public void arm() {}

  @Override
  public void disarm() {}

  @Override
  public boolean isDrained() {
    return true;
  }

  @Override
  public void close() {
    resources.close();
  }
}
