package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.buffer.ReceiveBuffer;
import io.rdmaconnect.transport.buffer.SendCursor;
import io.rdmaconnect.transport.linux.Memlock;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.wire.Fabric;
import io.rdmaconnect.transport.wire.Greeting;
import io.rdmaconnect.transport.wire.Session;
import io.rdmaconnect.transport.wire.Wire;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Meets peers through rdma_cm, and holds what a link's listeners and dials have in common. */
public final class VerbsFabric implements Fabric {
  private static final Logger LOG = LoggerFactory.getLogger(VerbsFabric.class);

  private static final long DEVICE_CHECK_NANOS = 500_000_000;

  private interface Sessions {
    Session open(VerbsConnection connection, boolean dialled, Outcome outcome);
  }

  private final Poller poller;
  private final String linkName;
  private final QueuePlan plan;
  private final Sessions sessions;
  private final SharedReceives sharedReceives = new SharedReceives();
  private final Lookups lookups = new Lookups();
  private final List<VerbsDial> dials = new ArrayList<>();
  private long lastDeviceCheckNanos = System.nanoTime();
  private @Nullable CmChannel channel;
  private @Nullable DatagramWatch datagramWatch;

  private VerbsFabric(Poller poller, String linkName, QueuePlan plan, Sessions sessions) {
    this.poller = poller;
    this.linkName = linkName;
    this.plan = plan;
    this.sessions = sessions;
    if (plan.bufferBytes() >= Memlock.limitBytes().orElse(Long.MAX_VALUE)) {
      throw LinkException.permanent(Memlock.explain(plan.bufferBytes(), "even one peer's buffers"));
    }
  }

  /** For a ring or a table. */
  public static VerbsFabric forWires(
      Poller poller,
      String linkName,
      LinkSettings settings,
      Direction direction,
      Function<Wire, Session> protocol) {
    QueuePlan plan = QueuePlan.of(settings, direction);
    return new VerbsFabric(
        poller,
        linkName,
        plan,
        (connection, dialled, _) -> protocol.apply(new VerbsWire(connection, plan, dialled)));
  }

  public static VerbsFabric forReadingFrames(
      Poller poller, String linkName, LinkSettings settings, ReceiveBuffer buffer) {
    QueuePlan plan = QueuePlan.of(settings, Direction.INBOUND);
    return new VerbsFabric(
        poller,
        linkName,
        plan,
        (connection, _, outcome) ->
            plan.isDatagram()
                ? new DatagramReader(connection, buffer, plan, outcome::refused)
                : new FrameReader(connection, buffer, plan));
  }

  public static VerbsFabric forWritingFrames(
      Poller poller, String linkName, LinkSettings settings, SendCursor cursor) {
    QueuePlan plan = QueuePlan.of(settings, Direction.OUTBOUND);
    return new VerbsFabric(
        poller, linkName, plan, (connection, _, _) -> new FrameWriter(connection, cursor, plan));
  }

  @Override
  public boolean isLookedUp(Address address, boolean local) {
    return lookups.isReady((Address.Network) address, local);
  }

  @Override
  public Attempt listen(Address address, Outcome outcome) {
    return VerbsListener.open(this, lookups.take((Address.Network) address, true), outcome);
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
    dials.forEach(VerbsDial::close);
    if (channel != null) {
      channel.close();
    }
    OpenContexts.releaseRemoved();
  }

  QueuePlan plan() {
    return plan;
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

  VerbsDial startDial(
      CmId id, InetSocketAddress remote, VerbsDial.Goal goal, Consumer<LinkException> onFailure) {
    return Resources.build(
        resources -> {
          var dial = resources.own(new VerbsDial(id, remote, plan.settings(), goal, onFailure));
          dial.start();
          dials.add(dial);
          return dial;
        });
  }

  void watch(DatagramWatch watch) {
    datagramWatch = watch;
  }

  VerbsConnection openConnection(CmId id) {
    if (!plan.isDatagram()) {
      id.setAckTimeout(plan.settings().tuning());
    }
    return VerbsConnection.open(id, plan, sharedReceives, poller);
  }

  Session openSession(VerbsConnection connection, boolean dialled, Outcome outcome) {
    return sessions.open(connection, dialled, outcome);
  }

  /** What this side asks, within the READ depths that the peer allows. */
  CmId.Terms terms(VerbsConnection connection, int readsToAnswer, int readsToStart) {
    LinkSettings.QueuePairTuning tuning = plan.settings().tuning();
    int reads = plan.settings().protocol() == Protocol.RING ? tuning.readDepth() : 0;
    return new CmId.Terms(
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
