package io.rdmaconnect.lab.machine;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;

/** Hands out each port once, from below the range that the kernel gives to outgoing sockets. */
final class Ports {
  private static final int FIRST = 20_000;
  private static final int END = 32_000;
  private static final int BLOCK = 500;

  /**
   * A lab holds the first port of each of its blocks, so no other takes the port of a server that
   * is down.
   */
  private static final List<ServerSocket> CLAIMS = new ArrayList<>();

  private static int next = FIRST;

  private Ports() {}

  static synchronized int next() {
    while (next < END) {
      int port = next++;
      if (port % BLOCK == 0) {
        next = claim(port) ? next : port + BLOCK;
      } else if (isFree(port)) {
        return port;
      }
    }
    throw new IllegalStateException("No port below " + END + " is free on loopback.");
  }

  private static boolean claim(int port) {
    try {
      return CLAIMS.add(new ServerSocket(port, 1, InetAddress.getLoopbackAddress()));
    } catch (IOException taken) {
      return false;
    }
  }

  private static boolean isFree(int port) {
    try (var _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return true;
    } catch (IOException taken) {
      return false;
    }
  }
}
