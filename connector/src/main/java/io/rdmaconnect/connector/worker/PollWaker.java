package io.rdmaconnect.connector.worker;

import java.util.Arrays;
import java.util.List;
import org.apache.kafka.connect.sink.SinkTaskContext;

/**
 * Wakes a sink's consumer that sleeps past the task's timeout. A pause or resume over REST makes
 * the worker poll anew with no timeout, so an idle task would not serve a new peer until the next
 * commit. Create it on the task's thread, and run it from a {@link Watchdog}.
 *
 * <p>Assumes that the worker polls again after a wake-up, in a method named {@code pollConsumer}. A
 * wake-up that meets the worker while it takes partitions makes it skip the task's {@code open},
 * and never commit them.
 */
public final class PollWaker implements Runnable {
  private static final long OVERDUE_NANOS = 1_000_000_000;

  private final Thread taskThread = Thread.currentThread();
  private final SinkTaskContext context;
  private final WorkerView worker;
  private volatile long lastPutNanos = System.nanoTime();
  private boolean hasPartitions;

  public PollWaker(SinkTaskContext context, WorkerView worker) {
    this.context = context;
    this.worker = worker;
  }

  public void onPut() {
    lastPutNanos = System.nanoTime();
  }

  /**
   * A rebalance first revokes all partitions, unless it is cooperative. So under this lock no
   * wake-up can fall at its end.
   */
  public synchronized void setHasPartitions(boolean has) {
    hasPartitions = has;
  }

  @Override
  public synchronized void run() {
    if (hasPartitions && System.nanoTime() - lastPutNanos > OVERDUE_NANOS && isAsleepInPoll()) {
      lastPutNanos = System.nanoTime();
      context.timeout(1);
      worker.consumer().ifPresent(consumer -> consumer.wakeup());
    }
  }

  /** This keeps out of a cooperative rebalance too, unless that ends just after the look. */
  private boolean isAsleepInPoll() {
    List<String> methods =
        Arrays.stream(taskThread.getStackTrace()).map(StackTraceElement::getMethodName).toList();
    return methods.contains("pollConsumer")
        && methods.stream().noneMatch(name -> name.matches("onPartitions.*|joinGroupIfNeeded"));
  }
}
