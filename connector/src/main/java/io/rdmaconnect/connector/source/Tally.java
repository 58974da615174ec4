package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.metrics.Latency;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What became of the messages that a task took from its link. Any thread may add and read. */
final class Tally {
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

  final Latency latency = new Latency();

  private final Map<Count, AtomicLong> counts = new EnumMap<>(Count.class);
  private final @Nullable Tally total;

  /**
   * @param total the task's tally, which gets all that is added to a stream's
   */
  Tally(@Nullable Tally total) {
    this.total = total;
    for (Count count : Count.values()) {
      counts.put(count, new AtomicLong());
    }
  }

  void add(Count count, long amount) {
    Objects.requireNonNull(counts.get(count)).addAndGet(amount);
    if (total != null) {
      total.add(count, amount);
    }
  }

  void addLatency(long nanos) {
    latency.add(nanos);
    if (total != null) {
      total.addLatency(nanos);
    }
  }

  long get(Count count) {
    return Objects.requireNonNull(counts.get(count)).get();
  }
}
