package io.rdmaconnect.transport;

import io.rdmaconnect.common.config.ConfigValues;
import java.util.Map;

/** What the two ends of a link say to each other. */
public enum Protocol {
  /** One SEND a record, with no handshake. Only the value crosses the link. */
  SEND,
  /** Records written into the receiver's ring, with credit and acknowledgements. */
  RING,
  /** The newest value of each key, written into a fixed slot of the receiver's memory. */
  TABLE;

  /**
   * The protocol that a config asks for, even while it has faults: a bad value of {@code
   * rdma.protocol} or {@code rdma.transport} reads as the default.
   *
   * @param usual what {@code rdma.protocol=auto} means on {@code rc}
   */
  public static Protocol resolve(Map<String, String> config, Protocol usual) {
    var keys = new ConfigValues(config);
    if (!keys.text(LinkKey.PROTOCOL).equals("auto")) {
      return keys.choice(LinkKey.PROTOCOL, Protocol.class);
    }
    return switch (keys.choice(LinkKey.TRANSPORT, Transport.class)) {
      case RC -> usual;
      case UD, UDP -> SEND;
      case SHM -> RING;
    };
  }
}
