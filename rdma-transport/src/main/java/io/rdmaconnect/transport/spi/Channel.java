package io.rdmaconnect.transport.spi;

/** What a connection offers to the protocol that runs on it. The link's settings pick the kind. */
public sealed interface Channel
    permits Wire, InboundMessageChannel, OutboundMessageChannel, DuplexChannel {}
