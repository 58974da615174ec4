package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.metrics.Beans;
import io.rdmaconnect.connector.metrics.Latency;
import io.rdmaconnect.connector.metrics.LinkFigures;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.Outbound;
import java.util.concurrent.atomic.AtomicLong;

/** The MBean of a sink task. */
final class SinkFigures implements Beans.SinkTask, LinkFigures {
  final AtomicLong records = new AtomicLong();
  final AtomicLong rejected = new AtomicLong();
  final AtomicLong skipped = new AtomicLong();

  /** Messages that the link let go of when a peer said where to begin. It counts them as done. */
  final AtomicLong discarded = new AtomicLong();

  volatile int backlog;

  private final Outbound link;
  private final Latency latency;

  SinkFigures(Outbound link, Latency latency) {
    this.link = link;
    this.latency = latency;
  }

  @Override
  public LinkStatus status() {
    return link.status();
  }

  @Override
  public long getRecords() {
    return records.get();
  }

  @Override
  public long getSent() {
    return link.offered();
  }

  @Override
  public long getAcknowledged() {
    return link.acknowledged() - discarded.get();
  }

  @Override
  public long getUnacknowledged() {
    long acknowledged = link.acknowledged();
    return link.offered() - acknowledged;
  }

  @Override
  public int getBacklog() {
    return backlog;
  }

  @Override
  public long getBytes() {
    return link.bytes();
  }

  @Override
  public long getRejected() {
    return rejected.get();
  }

  @Override
  public long getSkipped() {
    return skipped.get();
  }

  @Override
  public double getLatencySecondsSum() {
    return latency.sumSeconds();
  }

  @Override
  public long getLatencyCount() {
    return latency.count();
  }

  @Override
  public double getLatencySecondsMax() {
    return latency.maxSeconds();
  }
}
