package io.rdmaconnect.transport.spi;

/** A connection on which {@code send} goes both ways. */
public non-sealed interface DuplexChannel extends Channel {
  InboundMessageChannel.Connected inbound();

  OutboundMessageChannel outbound();

  /** A sender has left. What it has in flight still goes out, but is not the next one's. */
  void forgetInFlight();
}
