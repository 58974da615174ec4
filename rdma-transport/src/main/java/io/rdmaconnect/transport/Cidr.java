package io.rdmaconnect.transport;

import java.net.InetAddress;

/** An IPv4 or IPv6 block. A lone address is a block of one. */
public record Cidr(InetAddress network, int prefixBits) {
  public Cidr {
    int most = network.getAddress().length * Byte.SIZE;
    if (prefixBits < 0 || prefixBits > most) {
      throw new IllegalArgumentException("The prefix must be from 0 to " + most + ".");
    }
  }

  /** Reads {@code 192.0.2.0/24} or an address, and never asks DNS. */
  public static Cidr parse(String text) {
    int slash = text.indexOf('/');
    // A zone names an interface, which the worker that validates need not have.
    String literal = (slash < 0 ? text : text.substring(0, slash)).replaceFirst("%[\\w.-]+$", "");
    try {
      if (!literal.contains(":") && !literal.matches("\\d+(\\.\\d+){3}")) {
        throw new IllegalArgumentException("not four numbers");
      }
      InetAddress network = InetAddress.ofLiteral(literal);
      return new Cidr(
          network,
          slash < 0
              ? network.getAddress().length * Byte.SIZE
              : Integer.parseInt(text.substring(slash + 1)));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "'%s' is no IP address or CIDR block. Write one like 192.0.2.7, 192.0.2.0/24 or 2001:db8::/32."
              .formatted(text),
          e);
    }
  }

  public boolean contains(InetAddress address) {
    byte[] ours = network.getAddress();
    byte[] theirs = address.getAddress();
    if (ours.length != theirs.length) {
      return false;
    }
    for (int bit = 0; bit < prefixBits; bit++) {
      if (((ours[bit / 8] ^ theirs[bit / 8]) & (0x80 >> (bit % 8))) != 0) {
        return false;
      }
    }
    return true;
  }
}
