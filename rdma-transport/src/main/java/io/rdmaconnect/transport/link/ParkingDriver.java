package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.LinkSettings;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Parks a user who waits for a link that another thread runs. */
abstract sealed class ParkingDriver extends Driver permits OwnThreadDriver, DuplexDriver {
  private volatile @Nullable Thread waitingUser;

  ParkingDriver(String name, LinkSettings settings) {
    super(name, settings);
  }

  @Override
  void drive() {}

  @Override
  void await(BooleanSupplier condition, long waitNanos) {
    long deadline = clock.nanoTime() + waitNanos;
    Thread user = Thread.currentThread();
    while (true) {
      // Set this before testing the condition, so that a later change finds a thread to wake.
      waitingUser = user;
      long left = deadline - clock.nanoTime();
      if (condition.getAsBoolean() || left <= 0 || report.isOver() || user.isInterrupted()) {
        break;
      }
      LockSupport.parkNanos(this, left);
    }
    waitingUser = null;
  }

  @Override
  void wakeUser() {
    Thread user = waitingUser;
    if (user != null) {
      waitingUser = null;
      LockSupport.unpark(user);
    }
  }
}
