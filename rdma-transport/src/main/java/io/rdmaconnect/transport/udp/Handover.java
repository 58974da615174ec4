package io.rdmaconnect.transport.udp;

import io.rdmaconnect.transport.spi.Channel;
import io.rdmaconnect.transport.spi.Connection;
import io.rdmaconnect.transport.spi.ConnectionFactory;

/** An open socket that the link has yet to be given. Until then, closing this closes the socket. */
final class Handover implements ConnectionFactory.Attempt {
  private final Connection connection;
  private final Channel channel;
  private final ConnectionFactory.Outcome outcome;
  private boolean isOver;

  Handover(Connection connection, Channel channel, ConnectionFactory.Outcome outcome) {
    this.connection = connection;
    this.channel = channel;
    this.outcome = outcome;
  }

  /** Only the first call does anything. */
  void complete() {
    if (!isOver) {
      isOver = true;
      outcome.connected(connection, channel);
    }
  }

  @Override
  public void close() {
    if (!isOver) {
      isOver = true;
      connection.close();
    }
  }
}
