package io.rdmaconnect.transport.link;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.Transport;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a link on a thread of its own, which goes on while the user is busy, paused or blocked. */
final class OwnThreadDriver extends ParkingDriver {
  private static final Logger LOG = LoggerFactory.getLogger(OwnThreadDriver.class);

  /** Connect gives a task five seconds to stop. */
  private static final Duration STOP_WAIT = Duration.ofSeconds(4);

  private final Runnable onEnd;
  private @Nullable Thread thread;

  private volatile boolean stopping;

  OwnThreadDriver(String name, LinkSettings settings, Runnable onEnd) {
    super(name, settings);
    this.onEnd = onEnd;
  }

  @Override
  void start(Role role) {
    thread = Thread.ofPlatform().name("rdma-link-" + report.name).daemon().start(() -> run(role));
  }

  @Override
  void close() {
    stopping = true;
    wakeLink();
    boolean interrupted = Thread.interrupted();
    try {
      if (thread != null && !thread.join(STOP_WAIT)) {
        LOG.warn("{}: The link is slow to stop. It frees its resources when it has.", report.name);
      }
    } catch (InterruptedException e) {
      interrupted = true;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Waking this thread would cost a sender on shared memory many times what its write does. */
  private boolean dozes(Role role) {
    return settings.transport() == Transport.SHM
        && settings.protocol() == Protocol.RING
        && role.direction() == Direction.INBOUND;
  }

  private static int rest(Link running, boolean briefly, BooleanSupplier isStopping) {
    return briefly ? running.doze(Idler.DOZE_NANOS) : running.sleep(Long.MAX_VALUE, isStopping);
  }

  private void run(Role role) {
    Throwable fault = null;
    try {
      Link running = openLink(role);
      link = running;
      Idler idler = new Idler(settings.flow().idle(), dozes(role), clock.nanoTime());
      BooleanSupplier isStopping = () -> stopping;
      while (!stopping) {
        long now = clock.nanoTime();
        if (running.doWork(now) > 0
            || (!idler.pause(now) && rest(running, idler.shouldDoze(now), isStopping) > 0)) {
          idler.worked(now);
        }
      }
    } catch (RuntimeException | Error e) {
      fault = e;
    }
    try {
      finish(fault);
    } finally {
      onEnd.run();
    }
  }
}
