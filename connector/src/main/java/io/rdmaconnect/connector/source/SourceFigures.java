package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.metrics.Beans;
import io.rdmaconnect.connector.metrics.LinkFigures;
import io.rdmaconnect.connector.source.Tally.Count;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.StreamCounters;
import java.util.function.ToLongFunction;

/** Joins the link's counts and the task's into one account of each message. */
abstract class SourceFigures implements Beans.Intake {
  /** The link's counts. */
  enum LinkCount {
    RECEIVED,
    BYTES,
    DROPPED,
    REJECTED,
    BUFFERED,
    TAKEN;

    long of(StreamCounters counters) {
      return switch (this) {
        case RECEIVED -> counters.received();
        case BYTES -> counters.bytes();
        case DROPPED -> counters.dropped();
        case REJECTED -> counters.rejected();
        case BUFFERED -> counters.buffered();
        case TAKEN -> counters.taken();
      };
    }
  }

  private final ToLongFunction<LinkCount> link;
  private final Tally tally;

  SourceFigures(ToLongFunction<LinkCount> link, Tally tally) {
    this.link = link;
    this.tally = tally;
  }

  @Override
  public long getReceived() {
    return link.applyAsLong(LinkCount.RECEIVED);
  }

  @Override
  public long getDelivered() {
    return tally.get(Count.DELIVERED);
  }

  @Override
  public long getDropped() {
    return link.applyAsLong(LinkCount.DROPPED) + getSkipped();
  }

  @Override
  public long getSkipped() {
    return tally.get(Count.SKIPPED);
  }

  @Override
  public long getRejected() {
    return link.applyAsLong(LinkCount.REJECTED) + tally.get(Count.REJECTED);
  }

  @Override
  public long getInFlight() {
    return getUnacknowledged() + link.applyAsLong(LinkCount.BUFFERED);
  }

  @Override
  public long getUnacknowledged() {
    long settled = getDelivered() + getSkipped() + tally.get(Count.REJECTED);
    return Math.max(0, link.applyAsLong(LinkCount.TAKEN) - settled);
  }

  @Override
  public long getSamples() {
    return tally.get(Count.SAMPLES);
  }

  @Override
  public long getBytes() {
    return link.applyAsLong(LinkCount.BYTES);
  }

  @Override
  public long getGaps() {
    return tally.get(Count.GAPS);
  }

  @Override
  public long getMissingSamples() {
    return tally.get(Count.MISSING_SAMPLES);
  }

  @Override
  public long getRepeats() {
    return tally.get(Count.REPEATS);
  }

  @Override
  public long getRestarts() {
    return tally.get(Count.RESTARTS);
  }

  @Override
  public double getLatencySecondsSum() {
    return tally.latency.sumSeconds();
  }

  @Override
  public long getLatencyCount() {
    return tally.latency.count();
  }

  @Override
  public double getLatencySecondsMax() {
    return tally.latency.maxSeconds();
  }

  /** The MBean of one stream name. */
  static final class OfStream extends SourceFigures implements Beans.SourceStream {
    private final StreamCounters counters;

    OfStream(StreamCounters counters, Tally tally) {
      super(count -> count.of(counters), tally);
      this.counters = counters;
    }

    @Override
    public int getPeers() {
      return counters.open();
    }

    @Override
    public long getReconnects() {
      return Math.max(0, counters.connections() - 1);
    }
  }

  /** The MBean of a task. */
  static final class OfTask extends SourceFigures implements Beans.SourceTask, LinkFigures {
    private final Inbound inbound;

    OfTask(Inbound inbound, LinkTotals totals, Tally tally) {
      super(totals::sum, tally);
      this.inbound = inbound;
    }

    @Override
    public LinkStatus status() {
      return inbound.status();
    }
  }
}
