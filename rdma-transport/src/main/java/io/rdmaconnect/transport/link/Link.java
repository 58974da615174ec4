package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.wire.Fabric;
import java.util.function.BooleanSupplier;

/** All that one thread does for a link: rounds of work, and sleep between them. */
final class Link implements AutoCloseable {
  /** While there is work, descriptors and timers are looked at this often. */
  private static final long TICK_NANOS = 2_000_000;

  /** The longest sleep, which is how late a timer can be. */
  private static final long LONGEST_SLEEP_NANOS = 50_000_000;

  private final Resources resources;
  private final Role role;
  private final Report report;
  private final Poller poller;
  private final Fabric fabric;
  private final Peers peers;
  private final Rendezvous rendezvous;
  private long lastTickNanos = System.nanoTime() - TICK_NANOS;
  private volatile boolean asleep;

  static Link open(LinkSettings settings, Role role, Report report) {
    return Resources.build(resources -> new Link(resources, settings, role, report));
  }

  private Link(Resources resources, LinkSettings settings, Role role, Report report) {
    this.resources = resources;
    this.role = role;
    this.report = report;
    poller = resources.own(Poller.open());
    fabric = resources.own(role.fabric(poller, report.name()));
    peers =
        role.direction() == Direction.OUTBOUND
            ? new Peers(1, "it already has a receiver, and serves one at a time.", report)
            : new Peers(
                settings.guards().maxPeers(),
                "it has as many peers as rdma.max.peers allows. Raise that, or add a task.",
                report);
    resources.onClose(peers::close);
    rendezvous = resources.own(new Rendezvous(settings, role.direction(), fabric, peers, report));
  }

  int doWork(long nowNanos) {
    if (nowNanos - lastTickNanos >= TICK_NANOS) {
      poller.poll(0);
      tick(nowNanos);
    }
    return role.doWork() + peers.doWork(nowNanos);
  }

  /**
   * Sleeps until a peer, the user or a timer has something, unless the condition holds.
   *
   * @return the work found by the last look before sleeping
   */
  int sleep(long mostNanos, BooleanSupplier stayAwake) {
    asleep = true;
    long now = System.nanoTime();
    peers.arm(now);
    // Look once more: what came before the arming wakes nobody.
    int work = role.doWork() + peers.doWork(now);
    if (work == 0 && !stayAwake.getAsBoolean()) {
      poller.poll(Math.min(Math.min(mostNanos, LONGEST_SLEEP_NANOS), peers.idleNanos(now)));
      tick(System.nanoTime());
    }
    asleep = false;
    peers.disarm();
    return work;
  }

  /** Any thread. It makes a system call only if the link sleeps. */
  void wake() {
    if (asleep) {
      asleep = false;
      poller.wake();
    }
  }

  /** Tells each peer why, and gives that a moment to leave. */
  void sayGoodbye(LinkException why) {
    rendezvous.close();
    report.listening(false);
    long now = System.nanoTime();
    peers.endAll(why, now);
    while (peers.doWork(now) > 0 || !peers.isEmpty()) {
      poller.poll(TICK_NANOS / 2);
      now = System.nanoTime();
      // A meeting that was under way may have ended in a connection.
      peers.endAll(why, now);
    }
  }

  @Override
  public void close() {
    resources.close();
  }

  private void tick(long nowNanos) {
    lastTickNanos = nowNanos;
    fabric.tick(nowNanos);
    rendezvous.tick(nowNanos);
  }
}
