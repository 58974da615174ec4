package io.rdmaconnect.cli.console;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Ctrl-C or SIGTERM, as a flag that a command's loop reads. Any thread may use it. */
public final class StopRequest {
  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile boolean requested;
  private volatile Duration grace = Duration.ZERO;
  private volatile @Nullable Closeable input;

  static StopRequest onSignals() {
    var stop = new StopRequest();
    Runtime.getRuntime().addShutdownHook(new Thread(stop::requestAndWait, "stop"));
    return stop;
  }

  /** Makes a signal wait for the command to finish. The command must poll {@link #isRequested}. */
  public void awaitOnSignal() {
    awaitOnSignal(Duration.ofSeconds(10));
  }

  public void awaitOnSignal(Duration most) {
    grace = most;
  }

  /** Closes this input when a stop is requested, which ends a read that blocks on it. */
  public void closeOnStop(Closeable input) {
    this.input = input;
  }

  public void request() {
    requested = true;
    Closeable blocking = input;
    if (blocking != null) {
      try {
        blocking.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public boolean isRequested() {
    return requested;
  }

  /** Tells the shutdown hook that the command has returned, so that the JVM may exit. */
  public void finished() {
    finished.countDown();
  }

  private void requestAndWait() {
    request();
    try {
      if (grace.isPositive() && !finished.await(grace.toSeconds(), TimeUnit.SECONDS)) {
        System.err.println(
            "rdma-connect: Still busy " + grace.toSeconds() + " s after the signal.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
