package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.logging.LimitedLog;
import io.rdmaconnect.connector.metrics.Registration;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.PeerReport;
import io.rdmaconnect.transport.RecordRefusedException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A started sink task. What the link has no room for waits in a backlog while the consumer is
 * paused, so the backlog stays within one batch and the consumer keeps its place in the group.
 */
final class Delivery implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Delivery.class);
  private static final Duration MAX_PUT_WAIT = Duration.ofMillis(200);
  private static final Duration MAX_COMMIT_WAIT = Duration.ofMillis(500);

  // The worker calls put, if only with no records, within these times.
  private static final long IDLE_MILLIS = 200;
  private static final long UNACKNOWLEDGED_MILLIS = 10;
  private static final long BACKLOG_MILLIS = 1;

  private final LimitedLog log = new LimitedLog(LOG);
  private final Deque<SinkRecord> backlog = new ArrayDeque<>();
  private final SinkConfig config;
  private final SinkTaskContext context;
  private final Progress progress;
  private final BadRecords badRecords;
  private final Messages messages;
  private final Outbound link;
  private final SinkFigures figures;
  private final Registration metrics;
  private long putDeadlineNanos;
  private boolean paused;

  Delivery(SinkConfig config, SinkTaskContext context, Function<SinkConfig, Outbound> links) {
    this.config = config;
    this.context = context;
    progress = new Progress(config.resume());
    badRecords = new BadRecords(config.toleratesErrors(), context.errantRecordReporter());
    messages = new Messages(config);
    try {
      link = links.apply(config);
    } catch (RuntimeException e) {
      messages.close();
      throw e;
    }
    figures = new SinkFigures(link, progress.latency);
    metrics = Registration.of(config.id(), figures);
    context.timeout(IDLE_MILLIS);
  }

  /**
   * @throws LinkException if the link has failed for good
   */
  void put(Collection<SinkRecord> records) {
    long now = System.nanoTime();
    putDeadlineNanos = now + MAX_PUT_WAIT.toNanos();
    progress.beginPut(now);
    progress.acknowledged(link.acknowledged());
    figures.records.addAndGet(records.size());
    LinkStatus status = link.status();
    if (status.state() == LinkState.FAILED) {
      throw LinkException.permanent(status.detail());
    }
    PeerReport report = link.peerReport();
    if (report != null) {
      backlog.addAll(records);
      restart(report);
    } else if (progress.awaitsReport()) {
      backlog.addAll(records);
    } else {
      send(records);
      link.flush();
    }
    figures.backlog = backlog.size();
    holdConsumerBack();
    context.timeout(millisToNextPut(status));
  }

  private void restart(PeerReport report) {
    Map<TopicPartition, Long> seeks = progress.restart(report, backlog);
    figures.discarded.addAndGet(link.offered() - link.acknowledged());
    link.restart(report);
    backlog.clear();
    messages.clear();
    seek(seeks);
  }

  private void seek(Map<TopicPartition, Long> seeks) {
    if (!seeks.isEmpty()) {
      LOG.info("{} reads on for its peer from {}.", config.id(), seeks);
      context.offset(seeks);
    }
  }

  private void send(Collection<SinkRecord> records) {
    while (!backlog.isEmpty() && send(backlog.getFirst())) {
      backlog.removeFirst();
    }
    for (SinkRecord record : records) {
      if (!backlog.isEmpty() || !send(record)) {
        backlog.add(record);
      }
    }
  }

  /** Whether the record is done with. If it is not, it must be the next one tried. */
  private boolean send(SinkRecord record) {
    try {
      if (!messages.hasNext()) {
        messages.load(record);
        if (!messages.hasNext()) {
          figures.skipped.incrementAndGet();
        }
      }
      for (; messages.hasNext(); messages.advance()) {
        if (!offer(messages.peek())) {
          return false;
        }
        progress.sent(record);
      }
      return true;
    } catch (FormatException | DataException | RecordRefusedException e) {
      messages.clear();
      figures.rejected.incrementAndGet();
      badRecords.report(record, e);
      return true;
    } catch (RetriableException e) {
      log.warn(() -> "Holding records back until the converter works: " + e.getMessage());
      return false;
    }
  }

  private boolean offer(OutboundRecord message) {
    if (link.append(message)) {
      return true;
    }
    long nanosLeft = putDeadlineNanos - System.nanoTime();
    return nanosLeft > 0 && link.offer(message, Duration.ofNanos(nanosLeft));
  }

  private void holdConsumerBack() {
    boolean wanted = !backlog.isEmpty() || progress.awaitsReport();
    if (wanted != paused) {
      paused = wanted;
      pauseOrResume(context.assignment());
    }
  }

  private void pauseOrResume(Collection<TopicPartition> partitions) {
    TopicPartition[] array = partitions.toArray(TopicPartition[]::new);
    if (paused) {
      context.pause(array);
    } else {
      context.resume(array);
    }
  }

  private long millisToNextPut(LinkStatus status) {
    if (messages.hasNext()) {
      return BACKLOG_MILLIS;
    }
    return status.peers() > 0 && !progress.isAllAcknowledged()
        ? UNACKNOWLEDGED_MILLIS
        : IDLE_MILLIS;
  }

  /** The offsets to commit, after a short wait for acknowledgements that are on their way. */
  Map<TopicPartition, OffsetAndMetadata> committable(
      Map<TopicPartition, OffsetAndMetadata> consumed) {
    try {
      if (link.status().state() == LinkState.CONNECTED && link.peerReport() == null) {
        link.awaitAcknowledged(link.offered(), MAX_COMMIT_WAIT);
      }
    } catch (LinkException e) {
      LOG.debug("The link has failed, which the next put reports.", e);
    }
    progress.acknowledged(link.acknowledged());
    return progress.committable(consumed, backlog);
  }

  void open(Collection<TopicPartition> assigned) {
    seek(progress.open(assigned));
    // The worker pauses a partition again that was paused when it was taken away.
    pauseOrResume(assigned);
  }

  void release(Collection<TopicPartition> revoked) {
    Set<TopicPartition> gone = Set.copyOf(revoked);
    // The partition would resume after a record that the peer has begun, so that one is finished.
    boolean finishes = config.resume() != SinkConfig.Resume.KAFKA && messages.isHalfSent();
    SinkRecord first = backlog.pollFirst();
    backlog.removeIf(record -> gone.contains(Progress.partitionOf(record)));
    if (first != null && (finishes || !gone.contains(Progress.partitionOf(first)))) {
      backlog.addFirst(first);
    } else {
      messages.clear();
    }
    progress.close(gone);
  }

  @Override
  public void close() {
    try (messages;
        metrics) {
      link.close();
    }
  }
}
