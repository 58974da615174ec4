package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.spi.Channel;
import io.rdmaconnect.transport.spi.Session;

/** What differs between a link that sends and one that receives. */
interface Role {
  Direction direction();

  /** Starts this link's protocol on a new connection. */
  Session openSession(Channel channel);

  /** The buffer's own work in each round, with or without a peer. */
  int doWork();
}
