package io.rdmaconnect.transport.verbs;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.linux.Memory;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.spi.Connection;
import io.rdmaconnect.transport.spi.NanoClock;
import io.rdmaconnect.transport.verbs.cm.CmEvent;
import io.rdmaconnect.transport.verbs.cm.CmId;
import io.rdmaconnect.transport.verbs.ffi.Check;
import io.rdmaconnect.transport.verbs.ffi.Device;
import io.rdmaconnect.transport.verbs.ffi.Ibv;
import io.rdmaconnect.transport.verbs.ffi.Rdma;
import io.rdmaconnect.transport.verbs.ffi.Sockaddr;
import io.rdmaconnect.transport.verbs.ffi.Structs;
import io.rdmaconnect.transport.verbs.ffi.Structs.Context;
import io.rdmaconnect.transport.verbs.queue.AsyncEvents;
import io.rdmaconnect.transport.verbs.queue.CompletionChannel;
import io.rdmaconnect.transport.verbs.queue.CompletionQueue;
import io.rdmaconnect.transport.verbs.queue.Health;
import io.rdmaconnect.transport.verbs.queue.QueuePair;
import io.rdmaconnect.transport.verbs.queue.QueuePlan;
import io.rdmaconnect.transport.verbs.queue.ReceivePool;
import io.rdmaconnect.transport.verbs.queue.RegisteredMemory;
import io.rdmaconnect.transport.verbs.queue.Retries;
import io.rdmaconnect.transport.verbs.queue.SendQueue;
import io.rdmaconnect.transport.verbs.queue.SharedReceiveQueues;
import io.rdmaconnect.transport.verbs.queue.Transitions;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A queue pair with its completion queues, buffers and protection domain. The constructor makes
 * them in order, and {@link Resources} frees them in reverse. A remote key is valid on every queue
 * pair of its protection domain, so each connection that opens memory to its peer has a domain of
 * its own.
 */
final class VerbsConnection implements Connection {
  /** The longest wait for the device's word that a stopped queue pair takes no more receives. */
  private static final long FLUSH_NANOS = 500_000_000;

  /** VILLASnode discards the frames that it has not yet read when its peer disconnects. */
  private static final long LINGER_NANOS = 1_000_000_000;

  final Health health = new Health();
  final Device device;
  final Device.Port port;
  final QueuePair pair;
  final SendQueue sends;
  final ReceivePool receives;
  final CompletionQueue sendCompletions;
  final CompletionQueue receiveCompletions;
  final long protectionDomain;

  /** The most that one packet carries to this peer. */
  int mtuBytes;

  /** Owns registered memory, which is freed only after the queue pair. */
  final Resources memory;

  private final Resources resources;
  private final CmId id;
  private final QueuePlan plan;
  private final NanoClock clock;
  private final boolean shared;
  private final boolean sendsFrames;
  private final Transitions transitions;
  private InetSocketAddress peer;
  private boolean framesMustFitMtu;
  private boolean established;
  private boolean closed;
  private boolean disconnected;
  private long disconnectedNanos;
  private @Nullable Long lingeringSinceNanos;

  /** Makes the queues and posts the receives. Once it has returned, the connection owns the id. */
  VerbsConnection(
      Resources resources,
      CmId id,
      QueuePlan plan,
      SharedReceiveQueues pools,
      Poller poller,
      NanoClock clock) {
    this.resources = resources;
    this.id = id;
    this.plan = plan;
    this.clock = clock;
    peer = id.peer();
    device = Device.of(id.context());
    port = device.port(id.port());
    mtuBytes = Math.min(port.mtuBytes(), id.pathMtuBytes().orElse(Integer.MAX_VALUE));
    sendsFrames =
        plan.settings().protocol() == Protocol.SEND
            && (plan.direction() == Direction.OUTBOUND || plan.settings().isDuplex());
    LinkSettings.Queues asked = plan.asked();
    int sendDepth = Math.min(asked.sendRequests(), device.maxQueueDepth());
    int receiveDepth = Math.min(asked.receiveRequests(), device.maxQueueDepth());

    Arena arena = resources.arena();
    long srq = 0;
    SharedReceiveQueues.Queue queue =
        plan.sharesReceives() ? pools.acquire(resources, device, plan) : null;
    shared = queue != null;
    if (queue != null) {
      protectionDomain = queue.protectionDomain;
      memory = resources.own(new Resources());
      receives = queue.pool;
      srq = queue.srq;
    } else {
      protectionDomain = device.allocateProtectionDomain(resources);
      memory = resources.own(new Resources());
      int buffers = Math.min(plan.receiveBuffers(), receiveDepth);
      receives =
          new ReceivePool(
              memory, protectionDomain, buffers, plan.receiveBytes(), asked.lowWatermark());
    }

    // A CQ overrun is fatal, and after an error even unsignalled requests complete. So each CQ
    // is at least as deep as its queue.
    var channel = new CompletionChannel(resources, arena, device, poller);
    int batch = asked.batchSize();
    sendCompletions =
        channel.createQueue(resources, arena, Math.max(asked.sendCompletions(), sendDepth), batch);
    receiveCompletions =
        channel.createQueue(
            resources, arena, Math.max(asked.receiveCompletions(), receives.count()), batch);

    var parts =
        new QueuePair.Parts(
            protectionDomain,
            sendCompletions,
            receiveCompletions,
            srq,
            sendDepth,
            shared ? 0 : receiveDepth);
    pair = QueuePair.create(resources, id, plan, parts);
    transitions = new Transitions(id, pair);
    if (!plan.isDatagram()) {
      transitions.toInit();
    }
    sends = new SendQueue(arena, device, pair, sendCompletions, health, asked, plan.sendReserve());
    if (!shared) {
      receives.attach(pair.address(), device.operation(Context.POST_RECV));
    }
    List<Long> queues =
        List.of(pair.address(), sendCompletions.address(), receiveCompletions.address(), srq);
    AsyncEvents.subscribe(resources, poller, device, queues, health);
  }

  RegisteredMemory register(long bytes, int access, String purpose) {
    return RegisteredMemory.register(memory, protectionDomain, bytes, access, purpose);
  }

  String peerHost() {
    return peer.getAddress().getHostAddress();
  }

  /** Whether the peer's queue pair is known to be ready for sends. */
  boolean isEstablished() {
    return established;
  }

  boolean isOver() {
    return closed || health.isBroken();
  }

  /** The two ends of an RC connection would cut a longer frame into different packets. */
  void limitFramesToMtu() {
    framesMustFitMtu = true;
  }

  boolean framesMustFitMtu() {
    return framesMustFitMtu || plan.isDatagram();
  }

  void markEstablished() {
    established = true;
  }

  /** This side's connection parameters, within the READ depths that the peer allows. */
  CmId.Parameters parameters(byte[] greeting, int readsToAnswer, int readsToStart) {
    LinkSettings.QueuePairTuning tuning = plan.settings().tuning();
    int reads = plan.settings().protocol() == Protocol.RING ? tuning.readDepth() : 0;
    return new CmId.Parameters(
        greeting,
        Math.min(Math.min(reads, readsToAnswer), device.maxReadsAnswered()),
        Math.min(Math.min(reads, readsToStart), device.maxReadsStarted()),
        tuning.retryCount(),
        tuning.rnrRetryCount(),
        pair.number(),
        shared);
  }

  /**
   * Readies an RC queue pair for its peer, and returns the traffic class that the dialler chose.
   */
  int connectQueuePair(CmId.Parameters agreed) {
    LinkSettings settings = plan.settings();
    int diallersClass =
        transitions.toReadyToReceive(settings.tuning(), mtuBytes, agreed.readsToAnswer());
    transitions.toReadyToSend(
        routes ->
            sendsFrames
                ? Retries.withinPeerTimeout(settings, routes)
                : Retries.patient(settings, routes),
        agreed.rnrRetryCount(),
        agreed.readsToStart());
    return diallersClass;
  }

  void join(InetSocketAddress group, boolean sendOnly) {
    peer = group;
    id.join(group, sendOnly);
    // A queue pair cannot be destroyed while it is attached to a group.
    resources.onClose(() -> id.leave(group));
  }

  void addressTo(CmEvent.Destination destination) {
    try (Arena arena = Arena.ofConfined()) {
      long path =
          arena
              .allocate(destination.path().length, Long.BYTES)
              .copyFrom(arena.allocateFrom(ValueLayout.JAVA_BYTE, destination.path()))
              .address();
      // rdma_cm leaves a group's traffic class at 0, whatever the id's option says.
      plan.settings()
          .tuning()
          .typeOfService()
          .ifPresent(tos -> Memory.putByte(path + Structs.AhAttr.TRAFFIC_CLASS, tos));
      long handle =
          Check.pointer(Ibv.CREATE_AH.call(protectionDomain, path), "make an address handle");
      memory.onClose(() -> Check.freed(Ibv.DESTROY_AH.call(handle), "an address handle"));
      sends.addressTo(handle, destination.queuePair(), destination.queueKey());
    }
  }

  /**
   * Posts a WRITE of no bytes, which the peer's adapter answers without its program.
   *
   * @return false if the peer never finished connecting, or an earlier request is unanswered
   */
  boolean probe() {
    if (!established || sends.awaitsCompletion()) {
      return false;
    }
    sends.writeNothing();
    sends.post(true);
    return true;
  }

  /** Handles the id's events once the connection is set up. */
  void onEvent(CmEvent event) {
    switch (event.type()) {
      case Rdma.RDMA_CM_EVENT_ESTABLISHED -> markEstablished();
      case Rdma.RDMA_CM_EVENT_DISCONNECTED ->
          health.fail(LinkException.orderly("The peer has disconnected."));
      case Rdma.RDMA_CM_EVENT_DEVICE_REMOVAL -> health.fail(AsyncEvents.removed(device.name()));
      case Rdma.RDMA_CM_EVENT_MULTICAST_ERROR ->
          health.fail(LinkException.passing("The fabric has dropped us from the multicast group."));
      case Rdma.RDMA_CM_EVENT_ADDR_CHANGE ->
          health.fail(LinkException.passing("The local address has moved to another port."));
      case Rdma.RDMA_CM_EVENT_REJECTED,
          Rdma.RDMA_CM_EVENT_UNREACHABLE,
          Rdma.RDMA_CM_EVENT_CONNECT_ERROR ->
          health.fail(
              LinkException.passing(
                  established
                      ? "The peer's MAC address has changed, as when a bond fails over."
                      : "The peer gave up while connecting. Check its log."));
      default -> {}
    }
  }

  /** What the device granted, for the log. */
  String granted() {
    QueuePair.Attributes live = pair.query();
    return "%s port %d granted: send queue %d, receive queue %d%s, send CQ %d, receive CQ %d,"
            .formatted(
                device.name(),
                id.port(),
                live.sendDepth(),
                shared ? receives.count() : live.receiveDepth(),
                shared ? " (shared)" : "",
                sendCompletions.size(),
                receiveCompletions.size())
        + " inline %d bytes, MTU %d".formatted(live.inlineBytes(), mtuBytes);
  }

  @Override
  public String peer() {
    return Sockaddr.text(peer);
  }

  @Override
  public void arm() {
    // With nothing else to do, this is the cheapest time to repost.
    if (!health.isBroken()) {
      receives.repost(health);
    }
    receiveCompletions.arm();
    sendCompletions.arm();
  }

  @Override
  public void disarm() {
    // Arming cannot be undone. It costs one needless event at most.
  }

  @Override
  public boolean isDrained() {
    if (shared) {
      disconnect();
      // Read it first: the last receive's completion comes before the device's word.
      boolean isLast = !health.mayTakeReceives();
      returnSharedReceives();
      return isLast || clock.nanoTime() - disconnectedNanos > FLUSH_NANOS;
    }
    sends.reap();
    return health.isBroken() || (!sends.awaitsCompletion() && hasLingered());
  }

  private boolean hasLingered() {
    if (!sendsFrames || plan.isDatagram() || sends.added() == 0) {
      return true;
    }
    if (lingeringSinceNanos == null) {
      lingeringSinceNanos = clock.nanoTime();
    }
    return clock.nanoTime() - lingeringSinceNanos > LINGER_NANOS;
  }

  @Override
  public void close() {
    closed = true;
    disconnect();
    if (shared) {
      returnSharedReceives();
    }
    resources.close();
    id.close();
  }

  private void disconnect() {
    if (!disconnected && !plan.isDatagram()) {
      disconnected = true;
      disconnectedNanos = clock.nanoTime();
      transitions.toError();
      id.disconnect();
    }
  }

  /** Destroying the queue pair would discard these completions, and their buffers with them. */
  private void returnSharedReceives() {
    for (int count; (count = receiveCompletions.poll(Integer.MAX_VALUE)) > 0; ) {
      for (int i = 0; i < count; i++) {
        receives.release(receiveCompletions.requestId(i));
      }
    }
    receives.repost(health);
  }
}
