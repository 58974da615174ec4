package io.rdmaconnect.connector.worker;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Runs a check twice a second on a thread of its own, since the worker can block the task's. */
public final class Watchdog implements AutoCloseable {
  private static final long PERIOD_MILLIS = 500;

  private final ScheduledExecutorService thread;

  @SuppressWarnings("FutureReturnValueIgnored") // The check logs its own failures.
  public Watchdog(String task, Runnable check) {
    thread =
        Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("rdma-watchdog-" + task).factory());
    thread.scheduleWithFixedDelay(
        () -> run(check), PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void run(Runnable check) {
    try {
      check.run();
    } catch (RuntimeException e) {
      if (!thread.isShutdown()) {
        LoggerFactory.getLogger(Watchdog.class).warn("A check of the task failed.", e);
      }
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
    thread.close();
  }
}
