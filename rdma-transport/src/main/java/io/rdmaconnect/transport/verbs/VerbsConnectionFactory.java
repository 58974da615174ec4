package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.linux.Memlock;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.spi.Channel;
import io.rdmaconnect.transport.spi.ConnectionFactory;
import io.rdmaconnect.transport.spi.Greeting;
import io.rdmaconnect.transport.spi.HostLookups;
import io.rdmaconnect.transport.spi.NanoClock;
import io.rdmaconnect.transport.verbs.cm.CmChannel;
import io.rdmaconnect.transport.verbs.cm.CmDial;
import io.rdmaconnect.transport.verbs.cm.CmId;
import io.rdmaconnect.transport.verbs.cm.OpenContexts;
import io.rdmaconnect.transport.verbs.queue.QueuePlan;
import io.rdmaconnect.transport.verbs.queue.SharedReceiveQueues;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes connections through rdma_cm, and holds what a link's listeners and dials share. */
public final class VerbsConnectionFactory implements ConnectionFactory {
  private static final Logger LOG = LoggerFactory.getLogger(VerbsConnectionFactory.class);

  private static final long DEVICE_CHECK_NANOS = 500_000_000;

  private final Poller poller;
  private final String linkName;
  final QueuePlan plan;
  private final NanoClock clock;
  private final SharedReceiveQueues sharedReceives = new SharedReceiveQueues();
  private final HostLookups lookups = new HostLookups();
  private final List<CmDial> dials = new ArrayList<>();
  private long lastDeviceCheckNanos;
  private @Nullable CmChannel channel;
  private @Nullable DatagramWatch datagramWatch;

  public VerbsConnectionFactory(
      Poller poller, NanoClock clock, String linkName, LinkSettings settings, Direction direction) {
    this.poller = poller;
    this.clock = clock;
    this.linkName = linkName;
    plan = new QueuePlan(settings, direction);
    lastDeviceCheckNanos = clock.nanoTime();
    if (plan.bufferBytes() >= Memlock.limitBytes().orElse(Long.MAX_VALUE)) {
      throw LinkException.permanent(Memlock.explain(plan.bufferBytes(), "even one peer's buffers"));
    }
  }

  @Override
  public boolean isLookedUp(Address address, boolean local) {
    return lookups.isReady((Address.Network) address, local);
  }

  @Override
  public Attempt listen(Address address, Outcome outcome) {
    InetSocketAddress local = lookups.take((Address.Network) address, true);
    return Resources.build(owner -> new VerbsListener(owner, this, local, outcome));
  }

  @Override
  public Attempt dial(Address address, Outcome outcome) {
    InetSocketAddress remote = lookups.take((Address.Network) address, false);
    return Resources.build(
        resources -> {
          CmId id = resources.own(createId());
          if (remote.getAddress().isMulticastAddress()) {
            // Port 0, so that several links on one host can join the same group.
            for (Address local : plan.settings().addresses().listen()) {
              id.bind(
                  new InetSocketAddress(((Address.Network) local).resolveLocal().getAddress(), 0));
            }
          }
          return startDial(id, remote, new ConnectGoal(this, outcome), outcome::failed);
        });
  }

  @Override
  public void tick(long nowNanos) {
    for (int i = dials.size() - 1; i >= 0; i--) {
      dials.get(i).expireIfLate(nowNanos);
      if (dials.get(i).isOver()) {
        dials.remove(i);
      }
    }
    if (datagramWatch != null) {
      datagramWatch.tick(nowNanos);
    }
    if (nowNanos - lastDeviceCheckNanos > DEVICE_CHECK_NANOS) {
      lastDeviceCheckNanos = nowNanos;
      OpenContexts.releaseRemoved();
    }
  }

  @Override
  public void close() {
    dials.forEach(CmDial::close);
    if (channel != null) {
      channel.close();
    }
    OpenContexts.releaseRemoved();
  }

  Greeting greeting() {
    return new Greeting(plan.settings().protocol(), plan.direction());
  }

  boolean sendsDatagrams() {
    return plan.isDatagram() && plan.direction() == Direction.OUTBOUND;
  }

  CmId createId() {
    return channel().createId(plan.isDatagram());
  }

  CmId adopt(long id) {
    return channel().adopt(id);
  }

  CmDial startDial(
      CmId id, InetSocketAddress remote, CmDial.Goal goal, Consumer<LinkException> onFailure) {
    return Resources.build(
        resources -> {
          var dial =
              resources.own(
                  new CmDial(id, remote, plan.settings(), goal, onFailure, clock.nanoTime()));
          dial.start();
          dials.add(dial);
          return dial;
        });
  }

  void watch(VerbsConnection connection, InetSocketAddress receiver, int queuePair) {
    datagramWatch = new DatagramWatch(this, connection, receiver, queuePair, clock.nanoTime());
  }

  VerbsConnection openConnection(CmId id) {
    if (!plan.isDatagram()) {
      id.setAckTimeout(plan.settings().tuning());
    }
    return Resources.build(
        owner -> new VerbsConnection(owner, id, plan, sharedReceives, poller, clock));
  }

  /** Makes the channel that the link's protocol needs, and registers its memory. */
  Channel openChannel(VerbsConnection connection, boolean dialled) {
    if (plan.settings().protocol() != Protocol.SEND) {
      return new VerbsWire(connection, plan, dialled);
    }
    if (plan.direction() == Direction.OUTBOUND) {
      return new VerbsOutboundChannel(connection, plan);
    }
    return plan.isDatagram()
        ? new UdInboundChannel(connection)
        : new RcInboundChannel(connection, plan);
  }

  /** This side's connection parameters, within the READ depths that the peer allows. */
  CmId.Parameters parameters(VerbsConnection connection, int readsToAnswer, int readsToStart) {
    LinkSettings.QueuePairTuning tuning = plan.settings().tuning();
    int reads = plan.settings().protocol() == Protocol.RING ? tuning.readDepth() : 0;
    return new CmId.Parameters(
        greeting().encode(),
        Math.min(Math.min(reads, readsToAnswer), connection.device.maxReadsAnswered()),
        Math.min(Math.min(reads, readsToStart), connection.device.maxReadsStarted()),
        tuning.retryCount(),
        tuning.rnrRetryCount(),
        0);
  }

  /** The last steps, once the queue pair is ready to send. */
  void finishSetUp(CmId id, VerbsConnection connection) {
    if (!plan.isDatagram()) {
      connection.pair.setMinRnrTimer(plan.settings().tuning().minRnrTimer());
    }
    LOG.info("{}: {}", linkName, connection.granted());
    id.onEvent(connection::onEvent);
  }

  /** Opened on first use, and tried again each time until there is a device. */
  private CmChannel channel() {
    if (channel == null) {
      channel = CmChannel.open(poller);
    }
    return channel;
  }
}
