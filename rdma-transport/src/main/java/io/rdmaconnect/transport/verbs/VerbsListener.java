package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.wire.Fabric;
import io.rdmaconnect.transport.wire.Greeting;
import io.rdmaconnect.transport.wire.Session;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Listens on one address. On a wildcard it has no device until a request comes, so queues are made
 * for each request. On UD all senders to one port are pointed to the same queue pair.
 */
final class VerbsListener implements Fabric.Attempt {
  private final VerbsFabric fabric;
  private final Fabric.Outcome outcome;
  private final InetSocketAddress local;
  private final CmId id;
  private final Map<List<Long>, VerbsConnection> datagramPorts = new HashMap<>();

  static VerbsListener open(VerbsFabric fabric, InetSocketAddress local, Fabric.Outcome outcome) {
    return Resources.build(
        resources -> {
          CmId id = resources.own(fabric.createId());
          id.setTypeOfService(fabric.plan().settings().tuning());
          id.listen(local);
          requireActivePort(id, local);
          var listener = new VerbsListener(fabric, local, id, outcome);
          id.onEvent(listener::onEvent);
          return listener;
        });
  }

  /**
   * Binding can succeed on a port that is down, and the link would then wait without saying why.
   */
  private static void requireActivePort(CmId id, InetSocketAddress local) {
    if (id.context() != 0) {
      Device device = Device.of(id.context());
      if (device.port(id.port()).state() != Ibv.IBV_PORT_ACTIVE) {
        throw LinkException.passing(
            "Cannot listen on "
                + Sockaddr.text(local)
                + ": "
                + Devices.portIsDown(device.name(), id.port()));
      }
    }
  }

  private VerbsListener(
      VerbsFabric fabric, InetSocketAddress local, CmId id, Fabric.Outcome outcome) {
    this.fabric = fabric;
    this.local = local;
    this.id = id;
    this.outcome = outcome;
  }

  @Override
  public void close() {
    id.close();
  }

  private void onEvent(CmEvent event) {
    switch (event.type()) {
      case Rdma.RDMA_CM_EVENT_CONNECT_REQUEST -> onRequest(fabric.adopt(event.id()), event);
      case Rdma.RDMA_CM_EVENT_DEVICE_REMOVAL, Rdma.RDMA_CM_EVENT_ADDR_CHANGE ->
          outcome.failed(
              LinkException.passing(
                  "The RDMA device of "
                      + Sockaddr.text(local)
                      + " was removed or changed. The link waits for its return."));
      default -> {}
    }
  }

  private void onRequest(CmId request, CmEvent event) {
    String peer = request.peer().getAddress().getHostAddress();
    String refusal = refusal(request, event);
    if (refusal != null) {
      try (request) {
        request.reject(Greeting.refusal(refusal));
      }
      outcome.refused("Refused " + peer + ": " + refusal);
      return;
    }
    try {
      accept(request, event);
    } catch (LinkException e) {
      outcome.refused("Cannot serve " + peer + ". " + e.getMessage());
    }
  }

  private @Nullable String refusal(CmId request, CmEvent event) {
    if (!fabric.plan().settings().guards().allows(request.peer().getAddress())) {
      return "the address is not in the listener's rdma.allowed.peers. Add it there, if it is yours.";
    }
    String mismatch = fabric.greeting().mismatch(event.privateData());
    return mismatch != null || fabric.plan().isDatagram() ? mismatch : outcome.refusal();
  }

  private void accept(CmId request, CmEvent event) {
    List<Long> port = List.of(request.context(), (long) request.port());
    datagramPorts.values().removeIf(VerbsConnection::isOver);
    VerbsConnection serving = datagramPorts.get(port);
    if (serving != null) {
      try (request) {
        request.accept(DatagramWatch.answer(serving.pair.number()));
      }
      return;
    }
    VerbsConnection connection = null;
    Session session;
    try {
      // Its receives are posted before the accept: VILLASnode asks for no retries.
      connection = fabric.openConnection(request);
      session = fabric.openSession(connection, false, outcome);
      request.accept(
          fabric.plan().isDatagram()
              ? DatagramWatch.answer(connection.pair.number())
              : fabric.terms(connection, event.readsToAnswer(), event.readsToStart()));
      fabric.finishSetUp(request, connection);
    } catch (LinkException e) {
      request.reject(Greeting.refusal(e.getMessage()));
      if (connection != null) {
        connection.close();
      }
      request.close();
      throw e;
    }
    if (fabric.plan().isDatagram()) {
      datagramPorts.put(port, connection);
    }
    // Not waiting for ESTABLISHED, since a completion can come before it.
    outcome.connected(connection, session);
  }
}
