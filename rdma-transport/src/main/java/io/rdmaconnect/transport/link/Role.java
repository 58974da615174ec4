package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.wire.Fabric;

/** What differs between a link that sends and one that receives. */
interface Role {
  Direction direction();

  /** A fabric whose connections speak this link's protocol. */
  Fabric fabric(Poller poller, String linkName);

  /** The buffer's own work in each round, with or without a peer. */
  int doWork();
}
