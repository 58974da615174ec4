package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Transport;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.shm.ShmFabric;
import io.rdmaconnect.transport.verbs.VerbsFabric;
import io.rdmaconnect.transport.wire.Fabric;
import io.rdmaconnect.transport.wire.Greeting;
import io.rdmaconnect.transport.wire.Session;
import io.rdmaconnect.transport.wire.Wire;
import java.util.function.Function;

/** Picks the fabric for a ring or a table, which run on either. */
final class Fabrics {
  private Fabrics() {}

  static Fabric forWires(
      Poller poller,
      String linkName,
      LinkSettings settings,
      Direction direction,
      Function<Wire, Session> sessions) {
    return settings.transport() == Transport.SHM
        ? new ShmFabric(
            poller,
            settings,
            new Greeting(settings.protocol(), direction),
            settings.windowBytes(),
            sessions)
        : VerbsFabric.forWires(poller, linkName, settings, direction, sessions);
  }
}
