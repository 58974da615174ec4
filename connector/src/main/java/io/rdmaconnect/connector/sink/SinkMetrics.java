package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.config.TaskId;
import io.rdmaconnect.connector.metrics.LatencyMetrics;
import io.rdmaconnect.connector.metrics.MetricsMBean;
import io.rdmaconnect.transport.Outbound;
import java.util.concurrent.atomic.AtomicLong;

/** What a sink task counts. The task's thread writes, and any thread reads. */
final class SinkMetrics {
  final LatencyMetrics latency = new LatencyMetrics();
  final AtomicLong taken = new AtomicLong();
  final AtomicLong rejected = new AtomicLong();
  final AtomicLong skipped = new AtomicLong();

  /** Messages discarded when a peer said where to resume. The link counts them as acknowledged. */
  final AtomicLong discarded = new AtomicLong();

  volatile int backlogRecords;

  MetricsMBean register(TaskId task, Outbound link, ReadPositions positions) {
    return new MetricsMBean("sink-task", task)
        .addLink(link::status)
        .addLatency(latency)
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
