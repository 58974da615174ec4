package io.rdmaconnect.transport.udp;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.spi.ConnectionFactory;
import io.rdmaconnect.transport.spi.HostLookups;
import io.rdmaconnect.transport.spi.NanoClock;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import org.jspecify.annotations.Nullable;

/** Binds a receiving link's ports, or joins its group. */
public final class UdpReceiverFactory implements ConnectionFactory {
  private final SelectorWaiter waiter;
  private final NanoClock clock;
  private final LinkSettings settings;
  private final HostLookups lookups = new HostLookups();
  private @Nullable Handover joined;

  public UdpReceiverFactory(SelectorWaiter waiter, NanoClock clock, LinkSettings settings) {
    this.waiter = waiter;
    this.clock = clock;
    this.settings = settings;
  }

  @Override
  public boolean isLookedUp(Address address, boolean local) {
    return lookups.isReady((Address.Network) address, local)
        && MulticastGroup.isLookedUp(settings.addresses(), lookups);
  }

  /** The port counts as connected from its first datagram on. */
  @Override
  public Attempt listen(Address address, Outcome outcome) {
    InetSocketAddress local = lookups.take((Address.Network) address, true);
    return Resources.build(
        owner -> watch(owner, bind(owner, local, LinkKey.LISTEN), address, outcome));
  }

  /** Joins the group, which is all that a receiver dials. */
  @Override
  public Attempt dial(Address address, Outcome outcome) {
    MulticastGroup group =
        MulticastGroup.find(
            lookups.take((Address.Network) address, false), settings.addresses(), lookups);
    Handover handover =
        Resources.build(
            owner -> {
              UdpPort port = bind(owner, group.address(), LinkKey.MULTICAST_GROUP);
              join(port, group);
              return watch(owner, port, address, outcome);
            });
    joined = handover;
    waiter.wake();
    return handover;
  }

  @Override
  public void tick(long nowNanos) {
    if (joined != null) {
      joined.complete();
    }
  }

  @Override
  public void close() {}

  private static UdpPort bind(Resources owner, InetSocketAddress local, LinkKey key) {
    try {
      UdpPort port = UdpPort.forReceiver(local);
      var _ = owner.<AutoCloseable>own(port::releaseReceiver);
      return port;
    } catch (IOException e) {
      throw UdpPort.cannotBind(local, key.key(), e);
    }
  }

  private static void join(UdpPort port, MulticastGroup group) {
    try {
      var _ = port.socket.join(group.address().getAddress(), group.on());
    } catch (IOException e) {
      throw LinkException.passing(
          "Cannot join the group %s on %s: %s. Name another interface in rdma.listen."
              .formatted(UdpPort.text(group.address()), group.on().getName(), e.getMessage()));
    }
  }

  private Handover watch(Resources owner, UdpPort port, Address address, Outcome outcome) {
    if (port.drops == null) {
      outcome.limited(
          "The kernel's drops cannot be counted, since /proc/net/udp does not list the socket. Use a"
              + " format with a sequence number, in which they show as gaps.");
    }
    var channel =
        new UdpInboundChannel(
            port, sizeBuffer(port, outcome), settings.queues().batchSize(), clock);
    var handover =
        new Handover(new UdpConnection("the senders to " + address, owner), channel, outcome);
    var _ = owner.own(waiter.watch(port.socket, handover::complete));
    return handover;
  }

  private int sizeBuffer(UdpPort port, Outcome outcome) {
    int asked = settings.udp().receiveBufferBytes();
    try {
      port.socket.setOption(StandardSocketOptions.SO_RCVBUF, asked);
      int granted = port.socket.getOption(StandardSocketOptions.SO_RCVBUF);
      if (granted < asked) {
        outcome.limited(settings.udp().explainSmallBuffer(granted));
      }
      return granted;
    } catch (IOException e) {
      throw LinkException.passing(
          "Cannot size the socket's receive buffer: %s. Lower rdma.udp.receive.buffer.bytes."
              .formatted(e.getMessage()));
    }
  }
}
