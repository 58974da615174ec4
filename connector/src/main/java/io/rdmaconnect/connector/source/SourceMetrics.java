package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.metrics.Activity;
import io.rdmaconnect.connector.metrics.LatencyMetrics;
import io.rdmaconnect.connector.metrics.MetricsMBean;
import io.rdmaconnect.connector.source.LinkTotals.LinkCount;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What a task counts of one stream, or of all. Any thread may add to the counts and read them. */
@SuppressWarnings("EnumOrdinal")
final class SourceMetrics {
  enum Count {
    DELIVERED,
    SKIPPED,
    REJECTED,
    SAMPLES,
    GAPS,
    MISSING_SAMPLES,
    REPEATS,
    RESTARTS
  }

  final Activity activity = new Activity();

  private final AtomicLongArray counts = new AtomicLongArray(Count.values().length);
  private final LatencyMetrics latency = new LatencyMetrics();
  private final @Nullable SourceMetrics task;

  /** Whatever is added to a stream's metrics is added to its task's too. */
  SourceMetrics(@Nullable SourceMetrics task) {
    this.task = task;
  }

  void add(Count count, long amount) {
    counts.addAndGet(count.ordinal(), amount);
    if (task != null) {
      task.add(count, amount);
    }
  }

  void onTaken(long samples) {
    activity.onSamples(samples);
    if (task != null) {
      task.onTaken(samples);
    }
  }

  void onRejection(String reason) {
    activity.onRejection(reason);
    if (task != null) {
      task.onRejection(reason);
    }
  }

  private long get(Count count) {
    return counts.get(count.ordinal());
  }

  void onSettled(int delivered, int skipped, int samples, long firstArrivalNanos) {
    add(Count.DELIVERED, delivered);
    add(Count.SKIPPED, skipped);
    add(Count.SAMPLES, samples);
    if (samples > 0) {
      long nanos = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()) - firstArrivalNanos;
      latency.addLatency(nanos);
      if (task != null) {
        task.latency.addLatency(nanos);
      }
    }
  }

  /** In messages, {@code Received = Delivered + Dropped + Rejected + InFlight}. */
  MetricsMBean register(MetricsMBean bean, ToLongFunction<LinkCount> link) {
    LongSupplier unacknowledged =
        () -> {
          long settled = get(Count.DELIVERED) + get(Count.SKIPPED) + get(Count.REJECTED);
          return Math.max(0, link.applyAsLong(LinkCount.TAKEN) - settled);
        };
    return bean.count("Received", () -> link.applyAsLong(LinkCount.RECEIVED))
        .count("Delivered", () -> get(Count.DELIVERED))
        .count("Dropped", () -> link.applyAsLong(LinkCount.DROPPED) + get(Count.SKIPPED))
        .count("Skipped", () -> get(Count.SKIPPED))
        .count("Rejected", () -> link.applyAsLong(LinkCount.REJECTED) + get(Count.REJECTED))
        .count("InFlight", () -> unacknowledged.getAsLong() + link.applyAsLong(LinkCount.BUFFERED))
        .count("Unacknowledged", unacknowledged)
        .count("Samples", () -> get(Count.SAMPLES))
        .count("Bytes", () -> link.applyAsLong(LinkCount.BYTES))
        .count("Gaps", () -> get(Count.GAPS))
        .count("MissingSamples", () -> get(Count.MISSING_SAMPLES))
        .count("Repeats", () -> get(Count.REPEATS))
        .count("Restarts", () -> get(Count.RESTARTS))
        .addLatency(latency)
        .addActivity(activity)
        .register();
  }
}
