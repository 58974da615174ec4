package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.Protocol;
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
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Listens on one address. On a wildcard address the device is not known until a request comes, so
 * the queues are made for each request. On UD, all senders to one device port and partition get the
 * same queue pair.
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

    id.listen(local);
    String unusable = VerbsConnectionFactory.refusalOfDevice(id);
    if (unusable != null) {
      throw LinkException.permanent("Cannot listen on " + Sockaddr.text(local) + ": " + unusable);
    }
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
    String mismatch = VerbsConnectionFactory.refusalOfDevice(request);
    if (mismatch == null) {
      mismatch = factory.greeting().mismatch(event.privateData());
    }
    // A ring's writes are soon longer than any MTU. Short frames do no harm.
    if (mismatch == null && factory.plan.settings().protocol() != Protocol.SEND) {
      mismatch = mtuMismatch(request);
    }
    return mismatch != null || factory.plan.isDatagram() ? mismatch : outcome.refusal();
  }

  /** The dialler chooses the MTU of both queue pairs, and rdma_cm does not check it. */
  private static @Nullable String mtuMismatch(CmId request) {
    int theirs = request.pathMtuBytes().orElse(0);
    int ours;
    try {
      ours = Device.of(request.context()).port(request.port()).mtuBytes();
    } catch (LinkException e) {
      return e.getMessage();
    }
    return theirs <= ours
        ? null
        : "the dialler's RDMA MTU of %s is above the listener's %s. Give both interfaces the same MTU."
            .formatted(theirs, ours);
  }

  private void accept(CmId request, CmEvent event) {
    List<Long> port =
        List.of(request.context(), (long) request.port(), (long) request.partitionKey());
    datagramPorts.values().removeIf(VerbsConnection::isOver);
    VerbsConnection serving = datagramPorts.get(port);
    if (serving != null) {
      try (request) {
        request.accept(DatagramWatch.answer(serving));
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
              ? DatagramWatch.answer(connection)
              : agree(request, event, connection));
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

  /** Readies an RC queue pair, and warns of what the dialler chose for its own direction. */
  private CmId.Parameters agree(CmId request, CmEvent event, VerbsConnection connection) {
    CmId.Parameters ours =
        connection.parameters(
            factory.greeting().encode(), event.readsToAnswer(), event.readsToStart());
    int diallersClass = connection.connectQueuePair(ours);
    OptionalInt asked = factory.plan.settings().tuning().typeOfService();
    // The two lowest bits are for congestion notices, and no part of the class.
    if (asked.isPresent() && asked.getAsInt() >> 2 != diallersClass >> 2) {
      outcome.limited(
          "A peer has dialled in another traffic class than the %s of rdma.qp.tos, which holds only for what this side sends. Set it on the dialler too, or default_roce_tos on its host."
              .formatted(asked.getAsInt()));
    }
    String mismatch = mtuMismatch(request);
    if (mismatch != null) {
      outcome.limited(
          "Frames of more than " + connection.mtuBytes + " bytes cannot pass: " + mismatch);
      connection.limitFramesToMtu();
    }
    return ours;
  }
}
