package io.rdmaconnect.cli.doctor;

import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.LinkStatus;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waits for a link's first attempt to bind or connect to succeed or fail. */
final class FirstAttempt {
  private static final Duration PAUSE = Duration.ofMillis(5);

  private FirstAttempt() {}

  /** The status at the link's success or first fault, or when the time is up. */
  static LinkStatus await(
      Supplier<LinkStatus> link, Predicate<LinkStatus> success, Duration timeout) {
    long start = System.nanoTime();
    while (true) {
      LinkStatus status = link.get();
      if (success.test(status)
          || status.faults() > 0
          || status.state() == LinkState.FAILED
          || System.nanoTime() - start > timeout.toNanos()) {
        return status;
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }
}
