package io.rdmaconnect.transport.udp;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.linux.Waiter;
import io.rdmaconnect.transport.spi.ConnectionFactory;
import io.rdmaconnect.transport.spi.HostLookups;
import io.rdmaconnect.transport.spi.NanoClock;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens a sending link's socket, towards one receiver or a group. */
public final class UdpSenderFactory implements ConnectionFactory {
  private final Waiter waiter;
  private final NanoClock clock;
  private final LinkSettings settings;
  private final HostLookups lookups = new HostLookups();

  /** For each host that has lately sent an error: when it can send the next. */
  private final Map<InetAddress, Long> nextErrorNanos = new HashMap<>();

  private @Nullable Handover dialled;
  private @Nullable UdpOutboundChannel lastChannel;

  public UdpSenderFactory(Waiter waiter, NanoClock clock, LinkSettings settings) {
    this.waiter = waiter;
    this.clock = clock;
    this.settings = settings;
  }

  @Override
  public boolean isLookedUp(Address address, boolean local) {
    Address.Network bind = settings.udp().bind();
    return lookups.isReady((Address.Network) address, local)
        && (bind == null || lookups.isReady(bind, true))
        && MulticastGroup.isLookedUp(settings.addresses(), lookups);
  }

  @Override
  public Attempt listen(Address address, Outcome outcome) {
    throw LinkException.permanent("A udp sender cannot listen. Use rdma.connect.");
  }

  @Override
  public Attempt dial(Address address, Outcome outcome) {
    moveOnAfterFault();
    InetSocketAddress remote = lookups.take((Address.Network) address, false);
    MulticastGroup group =
        settings.addresses().multicastGroup() == null
            ? null
            : MulticastGroup.find(remote, settings.addresses(), lookups);
    InetSocketAddress target = group == null ? remote : group.address();
    Handover handover =
        Resources.build(
            owner -> {
              var channel =
                  new UdpOutboundChannel(
                      open(owner, target, group),
                      target,
                      clock,
                      outcome,
                      nextErrorNanos.getOrDefault(target.getAddress(), clock.nanoTime()));
              lastChannel = channel;
              return new Handover(new UdpConnection(address.toString(), owner), channel, outcome);
            });
    dialled = handover;
    waiter.wake();
    return handover;
  }

  @Override
  public void tick(long nowNanos) {
    if (dialled != null) {
      dialled.complete();
    }
  }

  @Override
  public void close() {}

  /** A link tries its next address only when a dial fails, and on UDP only a datagram can. */
  private void moveOnAfterFault() {
    LinkException fault = lastChannel == null ? null : lastChannel.fault();
    long now = clock.nanoTime();
    nextErrorNanos.values().removeIf(nanos -> now - nanos > 0);
    if (lastChannel != null && fault != null) {
      // A datagram that went sooner would draw no error, and so count as delivered.
      nextErrorNanos.put(
          lastChannel.target().getAddress(), now + UdpOutboundChannel.ERROR_INTERVAL_NANOS);
    }
    lastChannel = null;
    if (fault != null && settings.addresses().connect().size() > 1) {
      throw fault;
    }
  }

  private UdpPort open(Resources owner, InetSocketAddress target, @Nullable MulticastGroup group) {
    InetSocketAddress local = localAddressFor(target);
    try {
      UdpPort port = UdpPort.forSender(local, target);
      var _ = owner.<AutoCloseable>own(() -> port.releaseSender(target));
      List<?> toGroup =
          group == null ? List.of() : List.of(group.on(), settings.udp().multicastTtl());
      if (!port.agreesOn(List.of(toGroup, settings.tuning().typeOfService()))) {
        throw LinkException.permanent(
            "Another sender on %s has another interface, TTL or rdma.qp.tos. Give each its own rdma.udp.bind."
                .formatted(UdpPort.text(local)));
      }
      setOptions(port.socket, group);
      return port;
    } catch (BindException e) {
      throw local.getPort() == 0
          ? UdpOutboundChannel.cannotSend(target, e)
          : UdpPort.cannotBind(local, LinkKey.UDP_BIND.key(), e);
    } catch (IOException e) {
      throw UdpOutboundChannel.cannotSend(target, e);
    }
  }

  private InetSocketAddress localAddressFor(InetSocketAddress target) {
    Address.Network bind = settings.udp().bind();
    if (bind == null) {
      return new InetSocketAddress(
          InetAddress.ofLiteral(UdpPort.isIpv4(target) ? "0.0.0.0" : "::"), 0);
    }
    InetSocketAddress local = lookups.take(bind, true);
    boolean servesBoth = !UdpPort.isIpv4(local) && local.getAddress().isAnyLocalAddress();
    if (UdpPort.isIpv4(local) != UdpPort.isIpv4(target) && !servesBoth) {
      throw LinkException.permanent(
          "Cannot send from %s to %s: one is IPv4 and the other IPv6. Change rdma.udp.bind."
              .formatted(UdpPort.text(local), UdpPort.text(target)));
    }
    return local;
  }

  private void setOptions(DatagramChannel socket, @Nullable MulticastGroup group)
      throws IOException {
    if (group != null) {
      socket.setOption(StandardSocketOptions.IP_MULTICAST_IF, group.on());
      socket.setOption(StandardSocketOptions.IP_MULTICAST_TTL, settings.udp().multicastTtl());
    }
    if (settings.tuning().typeOfService().isPresent()) {
      socket.setOption(StandardSocketOptions.IP_TOS, settings.tuning().typeOfService().getAsInt());
    }
  }
}
