package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One half of a closed loop. It has no link of its own: a {@link ClosedLoop} runs both halves. */
final class DuplexDriver extends ParkingDriver {
  private volatile @Nullable Role role;
  private volatile @Nullable Driver shared;

  DuplexDriver(String name, LinkSettings settings) {
    super(name, settings);
  }

  @Override
  void start(Role ownRole) {
    role = ownRole;
    ClosedLoops.join(this);
  }

  Role role() {
    return Objects.requireNonNull(role);
  }

  /** From now on this half's status and its wake-ups are those of the shared link. */
  void runOn(Driver sharedDriver) {
    shared = sharedDriver;
    report.follow(sharedDriver.report);
  }

  /** Ends this half alone. */
  void fail(LinkException why) {
    report.failed(why);
    wakeUser();
  }

  @Override
  void wakeLink() {
    Driver running = shared;
    if (running != null) {
      running.wakeLink();
    }
  }

  @Override
  void close() {
    ClosedLoops.leave(this);
    report.closed();
    wakeUser();
  }
}
