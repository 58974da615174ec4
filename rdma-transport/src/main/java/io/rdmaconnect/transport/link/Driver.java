package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Transport;
import io.rdmaconnect.transport.buffer.Wakers;
import io.rdmaconnect.transport.linux.Poller;
import io.rdmaconnect.transport.linux.Resources;
import io.rdmaconnect.transport.shm.ShmConnectionFactory;
import io.rdmaconnect.transport.spi.ConnectionFactory;
import io.rdmaconnect.transport.spi.NanoClock;
import io.rdmaconnect.transport.udp.SelectorWaiter;
import io.rdmaconnect.transport.udp.UdpReceiverFactory;
import io.rdmaconnect.transport.udp.UdpSenderFactory;
import io.rdmaconnect.transport.verbs.VerbsConnectionFactory;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Link}, and lets its user wait for it. */
abstract sealed class Driver permits OwnThreadDriver, CallerDriver {
  private static final Duration LONGEST_WAIT = Duration.ofDays(36_500);

  /** A driver parks and polls in real time, so only the system clock fits it. */
  final NanoClock clock = NanoClock.SYSTEM;

  final LinkSettings settings;
  final StatusReporter report;
  volatile @Nullable Link link;

  Driver(String name, LinkSettings settings) {
    this.settings = settings;
    this.report = new StatusReporter(name, clock);
  }

  static Driver create(String name, LinkSettings settings, boolean ownThread) {
    return ownThread ? new OwnThreadDriver(name, settings) : new CallerDriver(name, settings);
  }

  abstract void start(Role role);

  /** Does one round of work, if the link has no thread of its own. */
  abstract void drive();

  /** Waits for the condition, until the time is up, the link ends or an interrupt comes. */
  abstract void await(BooleanSupplier condition, long waitNanos);

  /** Any thread: makes {@link #await} look at its condition again. */
  abstract void wakeUser();

  abstract void close();

  /** Opens the link on the transport that its settings name. */
  final Link openLink(Role role) {
    return Resources.build(owner -> openLink(owner, role));
  }

  private Link openLink(Resources owner, Role role) {
    Direction direction = role.direction();
    if (settings.transport() == Transport.UDP && direction == Direction.INBOUND) {
      SelectorWaiter waiter = owner.own(new SelectorWaiter());
      var factory = new UdpReceiverFactory(waiter, clock, settings);
      return new Link(owner, settings, role, report, clock, waiter, factory);
    }
    Poller poller = owner.own(Poller.open());
    ConnectionFactory factory =
        switch (settings.transport()) {
          case RC, UD ->
              new VerbsConnectionFactory(poller, clock, report.name, settings, direction);
          case SHM -> new ShmConnectionFactory(poller, clock, settings, direction);
          case UDP -> new UdpSenderFactory(poller, clock, settings);
        };
    return new Link(owner, settings, role, report, clock, poller, factory);
  }

  final Wakers wakers() {
    return new Wakers(this::wakeLink, this::wakeUser, this instanceof CallerDriver);
  }

  final void wakeLink() {
    Link running = link;
    if (running != null) {
      running.wake();
    }
  }

  static long nanos(Duration wait) {
    return (wait.compareTo(LONGEST_WAIT) > 0 ? LONGEST_WAIT : wait).toNanos();
  }

  /** Frees the link. The fault is null if its user closed it. */
  final void finish(@Nullable Throwable fault) {
    LinkException why =
        switch (fault) {
          case null -> LinkException.orderly("This side has closed the link.");
          case LinkException known -> known;
          default ->
              LinkException.permanent(
                  "The link stopped on " + fault + ". Restart it, and report this as a bug.",
                  fault);
        };
    try (Link running = link) {
      if (running != null) {
        running.sayGoodbye(why);
      }
    } finally {
      link = null;
      // Report the end last, so that a caller who reopens the link finds the port free.
      if (fault != null) {
        report.failed(why);
      }
      report.closed();
      wakeUser();
    }
  }
}
