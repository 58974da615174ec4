package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.metrics.Activity;
import io.rdmaconnect.connector.metrics.Condition;
import io.rdmaconnect.connector.metrics.LatencyMetrics;
import io.rdmaconnect.connector.metrics.MetricsMBean;
import io.rdmaconnect.transport.Outbound;
import java.util.concurrent.atomic.AtomicLong;

/** What a sink task counts. The task's thread writes, and any thread reads. */
final class SinkMetrics {
  final LatencyMetrics latency = new LatencyMetrics();
  final Activity activity = new Activity();
  final AtomicLong taken = new AtomicLong();
  final AtomicLong rejected = new AtomicLong();
  final AtomicLong skipped = new AtomicLong();

  /** Messages discarded when a peer said where to resume. The link counts them as acknowledged. */
  final AtomicLong discarded = new AtomicLong();

  volatile int backlogRecords;
  private long kept;

  /** Notes how many more messages the peer has acknowledged and kept. */
  void follow(Outbound link) {
    long acknowledged = link.acknowledged() - discarded.get();
    long keptNow = Math.max(kept, acknowledged - link.rejections().count());
    activity.onSamples(keptNow - kept);
    kept = keptNow;
  }

  MetricsMBean register(SinkConfig config, Outbound link, ReadPositions positions) {
    return new MetricsMBean("sink-task", config.id())
        .addLink(link::status)
        .addLatency(latency)
        .addActivity(activity)
        .add(
            "Condition",
            String.class,
            () -> Condition.of(link.status(), config.link(), activity).name())
        .count("Records", taken::get)
        .count("Sent", link::offered)
        .count("Acknowledged", () -> link.acknowledged() - discarded.get())
        .count("Unacknowledged", () -> -link.acknowledged() + link.offered())
        .add("Backlog", int.class, () -> backlogRecords)
        .count("Bytes", link::bytes)
        .count("Rejected", rejected::get)
        .count("RejectedByPeer", () -> link.rejections().count())
        .count("Skipped", skipped::get)
        .count("Jumps", positions.jumps::get)
        .count("MissedOffsets", positions.missedOffsets::get)
        .register();
  }
}
