package io.rdmaconnect.lab.machine;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Hands out each port once, from below the range that the kernel gives to outgoing sockets. */
final class Ports {
  private static final int END = 32_768;

  // Two labs on one host start far apart.
  private static int next = 20_000 + (int) (ProcessHandle.current().pid() % 20) * 500;

  private Ports() {}

  static synchronized int next() {
    while (next < END) {
      int port = next++;
      if (isFree(port)) {
        return port;
      }
    }
    throw new IllegalStateException("No port below " + END + " is free on loopback.");
  }

  private static boolean isFree(int port) {
    try (var _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return true;
    } catch (IOException taken) {
      return false;
    }
  }
}
