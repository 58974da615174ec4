package io.rdmaconnect.transport;

/** What the two ends of a link say to each other. */
public enum Protocol {
  /** One SEND a record, with no handshake. Only the value crosses the link. */
  SEND,
  /** Records written into the receiver's ring, with credit and acknowledgements. */
  RING,
  /** The newest value of each key, written into a fixed slot of the receiver's memory. */
  TABLE
}
