package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.linux.Waiter;
import io.rdmaconnect.transport.spi.ConnectionFactory;
import io.rdmaconnect.transport.spi.NanoClock;
import java.util.function.BooleanSupplier;

/** A link's event loop: rounds of work, and sleep between them. One thread runs it. */
final class Link implements AutoCloseable {
  /** A busy link polls its descriptors and runs its timers this often. */
  private static final long TICK_NANOS = 2_000_000;

  /** The longest sleep, which is how late a timer can be. */
  private static final long LONGEST_SLEEP_NANOS = 50_000_000;

  private final Resources resources;
  private final Role role;
  private final NanoClock clock;
  private final StatusReporter report;
  private final Waiter waiter;
  private final ConnectionFactory factory;
  private final Peers peers;
  private final ConnectPolicy connectPolicy;
  private long lastTickNanos;
  private volatile boolean asleep;

  /** The resources own all that the link makes. */
  Link(
      Resources resources,
      LinkSettings settings,
      Role role,
      StatusReporter report,
      NanoClock clock,
      Waiter waiter,
      ConnectionFactory factory) {
    this.resources = resources;
    this.role = role;
    this.clock = clock;
    lastTickNanos = clock.nanoTime() - TICK_NANOS;
    this.report = report;
    this.waiter = waiter;
    this.factory = resources.own(factory);
    peers = new Peers(settings, role, report, clock);
    resources.onClose(peers::close);
    connectPolicy =
        resources.own(new ConnectPolicy(settings, role.direction(), factory, peers, report, clock));
  }

  int doWork(long nowNanos) {
    if (nowNanos - lastTickNanos >= TICK_NANOS) {
      waiter.poll(0);
      tick(nowNanos);
    }
    return role.doWork() + peers.doWork(nowNanos);
  }

  /**
   * Sleeps until a peer, the user or a timer has something, unless {@code stayAwake} is true.
   *
   * @return the work found by the last poll before sleeping
   */
  int sleep(long mostNanos, BooleanSupplier stayAwake) {
    asleep = true;
    long now = clock.nanoTime();
    peers.arm(now);
    // Poll once more: a message that came before the arming raises no event.
    int work = role.doWork() + peers.doWork(now);
    if (work == 0 && !stayAwake.getAsBoolean()) {
      waiter.poll(Math.min(Math.min(mostNanos, LONGEST_SLEEP_NANOS), peers.idleNanos(now)));
      tick(clock.nanoTime());
    }
    asleep = false;
    peers.disarm();
    return work;
  }

  /** Sleeps for a short time with nothing armed, so that no peer makes a system call to end it. */
  int doze(long nanos) {
    waiter.poll(nanos);
    return doWork(clock.nanoTime());
  }

  /** Any thread. It makes a system call only if the link sleeps. */
  void wake() {
    if (asleep) {
      asleep = false;
      waiter.wake();
    }
  }

  /** Tells each peer why the link ends, and waits a bounded time for that to be sent. */
  void sayGoodbye(LinkException why) {
    connectPolicy.close();
    report.listening(false);
    long now = clock.nanoTime();
    peers.endAll(why, now);
    while (peers.doWork(now) > 0 || !peers.isEmpty()) {
      waiter.poll(TICK_NANOS / 2);
      now = clock.nanoTime();
      // A handshake that was under way may have added a peer.
      peers.endAll(why, now);
    }
  }

  @Override
  public void close() {
    resources.close();
  }

  private void tick(long nowNanos) {
    lastTickNanos = nowNanos;
    factory.tick(nowNanos);
    connectPolicy.tick(nowNanos);
  }
}
