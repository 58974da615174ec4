package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.buffer.Wakers;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Link}, and lets its user wait for it. */
abstract sealed class Driver permits OwnThreadDriver, CallerDriver {
  private static final Duration LONGEST_WAIT = Duration.ofDays(36_500);

  final LinkSettings settings;
  final Report report;
  volatile @Nullable Link link;

  Driver(String name, LinkSettings settings) {
    this.settings = settings;
    this.report = new Report(name);
  }

  static Driver create(String name, LinkSettings settings, boolean ownThread) {
    return ownThread ? new OwnThreadDriver(name, settings) : new CallerDriver(name, settings);
  }

  abstract void start(Role role);

  /** Does the work that is waiting, if the caller's thread is the one to do it. */
  abstract void drive();

  /**
   * Waits until the condition holds, the time is up, the link is over or the thread is interrupted.
   */
  abstract void await(BooleanSupplier condition, long waitNanos);

  /** Any thread: makes {@link #await} look at its condition again. */
  abstract void wakeUser();

  abstract void close();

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

  /** Frees the link, after a fault or, with none, because its user closed it. */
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
      // Only now, so that whoever restarts on seeing this finds the port free.
      if (fault != null) {
        report.failed(why);
      }
      report.closed();
      wakeUser();
    }
  }
}
