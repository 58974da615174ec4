package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.spi.Channel;
import io.rdmaconnect.transport.spi.ConnectionFactory;
import io.rdmaconnect.transport.spi.Greeting;
import io.rdmaconnect.transport.verbs.cm.CmEvent;
import io.rdmaconnect.transport.verbs.cm.CmId;
import io.rdmaconnect.transport.verbs.ffi.Device;
import io.rdmaconnect.transport.verbs.ffi.Devices;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import io.rdmaconnect.transport.verbs.ffi.Rdma;
import io.rdmaconnect.transport.verbs.ffi.Sockaddr;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Listens on one address. On a wildcard address the device is not known until a request comes, so
 * the queues are made for each request. On UD, all senders to one device port get the same queue
 * pair.
 */
final class VerbsListener implements ConnectionFactory.Attempt {
  private final VerbsConnectionFactory factory;
  private final ConnectionFactory.Outcome outcome;
  private final InetSocketAddress local;
  private final CmId id;
  private final Map<List<Long>, VerbsConnection> datagramPorts = new HashMap<>();

  /** The resources own the id until the listener has been made. */
  VerbsListener(
      Resources resources,
      VerbsConnectionFactory factory,
      InetSocketAddress local,
      ConnectionFactory.Outcome outcome) {
    this.factory = factory;
    this.local = local;
    this.outcome = outcome;
    id = resources.own(factory.createId());
    id.setTypeOfService(factory.plan.settings().tuning());
    id.listen(local);
    requireActivePort(id, local);
    id.onEvent(this::onEvent);
  }

  /** Binding can succeed on a port that is down, and the link would then wait in silence. */
  private static void requireActivePort(CmId id, InetSocketAddress local) {
    if (id.context() != 0) {
      Device device = Device.of(id.context());
      if (device.port(id.port()).state() != Ibv.IBV_PORT_ACTIVE) {
        throw LinkException.passing(
            "Cannot listen on %s: %s"
                .formatted(Sockaddr.text(local), Devices.portIsDown(device.name(), id.port())));
      }
    }
  }

  @Override
  public void close() {
    id.close();
  }

  private void onEvent(CmEvent event) {
    switch (event.type()) {
      case Rdma.RDMA_CM_EVENT_CONNECT_REQUEST -> onRequest(factory.adopt(event.id()), event);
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
    if (!factory.plan.settings().guards().allows(request.peer().getAddress())) {
      return "the address is not in the listener's rdma.allowed.peers. Add it there, if it is yours.";
    }
    String mismatch = factory.greeting().mismatch(event.privateData());
    return mismatch != null || factory.plan.isDatagram() ? mismatch : outcome.refusal();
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
    Channel channel;
    try {
      // Post the receives before accepting: VILLASnode does not retry a send that finds none.
      connection = factory.openConnection(request);
      channel = factory.openChannel(connection, false);
      request.accept(
          factory.plan.isDatagram()
              ? DatagramWatch.answer(connection.pair.number())
              : factory.parameters(connection, event.readsToAnswer(), event.readsToStart()));
      factory.finishSetUp(request, connection);
    } catch (LinkException e) {
      request.reject(Greeting.refusal(e.getMessage()));
      if (connection != null) {
        connection.close();
      }
      request.close();
      throw e;
    }
    if (factory.plan.isDatagram()) {
      datagramPorts.put(port, connection);
    }
    // Do not wait for ESTABLISHED: the first message can arrive before that event.
    outcome.connected(connection, channel);
  }
}
