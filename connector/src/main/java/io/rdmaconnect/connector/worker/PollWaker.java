package io.rdmaconnect.connector.worker;

import java.util.Arrays;
import java.util.List;
import org.apache.kafka.connect.sink.SinkTaskContext;

/**
 * Wakes a sink's consumer that sleeps past the task's timeout. A pause or resume over REST makes
 * the worker poll anew with no timeout, so an idle task would not serve a new peer until the next
 * commit. Create it on the task's thread, and run it from a {@link Watchdog}.
 *
 * <p>Assumes that the worker polls again after a wake-up, in a method named {@code pollConsumer}.
 */
public final class PollWaker implements Runnable {
  private static final long OVERDUE_NANOS = 1_000_000_000;

  private final Thread taskThread = Thread.currentThread();
  private final SinkTaskContext context;
  private final WorkerView worker;
  private volatile long lastPutNanos = System.nanoTime();

  public PollWaker(SinkTaskContext context, WorkerView worker) {
    this.context = context;
    this.worker = worker;
  }

  public void onPut() {
    lastPutNanos = System.nanoTime();
  }

  @Override
  public void run() {
    if (System.nanoTime() - lastPutNanos > OVERDUE_NANOS && isAsleepInPoll()) {
      lastPutNanos = System.nanoTime();
      context.timeout(1);
      worker.consumer().ifPresent(consumer -> consumer.wakeup());
    }
  }

  /** A rebalance is left alone, since a wake-up would break off the worker's own part in it. */
  private boolean isAsleepInPoll() {
    List<String> methods =
        Arrays.stream(taskThread.getStackTrace()).map(StackTraceElement::getMethodName).toList();
    return methods.contains("pollConsumer")
        && methods.stream().noneMatch(name -> name.matches("onPartitions.*|joinGroupIfNeeded"));
  }
}
