package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.LinkSettings;
import java.util.function.BooleanSupplier;

/** Runs a link within its user's calls, which saves the hand-over between two threads. */
final class CallerDriver extends Driver {
  private final Idler idler;

  CallerDriver(String name, LinkSettings settings) {
    super(name, settings);
    idler = new Idler(settings.flow().idle(), clock.nanoTime());
  }

  @Override
  void start(Role role) {
    try {
      link = openLink(role);
      drive();
    } catch (RuntimeException e) {
      finish(e);
    }
  }

  @Override
  void drive() {
    Link running = link;
    try {
      if (running != null) {
        running.doWork(clock.nanoTime());
      }
    } catch (RuntimeException e) {
      finish(e);
    }
  }

  @Override
  void await(BooleanSupplier condition, long waitNanos) {
    Link running = link;
    if (running == null) {
      return;
    }
    long now = clock.nanoTime();
    long deadline = now + waitNanos;
    idler.worked(now);
    try {
      while (true) {
        int work = running.doWork(now);
        long left = deadline - now;
        if (condition.getAsBoolean() || left <= 0 || Thread.currentThread().isInterrupted()) {
          return;
        }
        if (work > 0 || (!idler.pause(now) && running.sleep(left, condition) > 0)) {
          idler.worked(now);
        }
        now = clock.nanoTime();
      }
    } catch (RuntimeException e) {
      finish(e);
    }
  }

  @Override
  void wakeUser() {
    wakeLink();
  }

  @Override
  void close() {
    if (link != null) {
      finish(null);
    }
  }
}
