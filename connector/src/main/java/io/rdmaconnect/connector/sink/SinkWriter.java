package io.rdmaconnect.connector.sink;

import io.rdmaconnect.common.RateLimitedLog;
import io.rdmaconnect.connector.metrics.MetricsMBean;
import io.rdmaconnect.connector.metrics.ReporterMetrics;
import io.rdmaconnect.connector.worker.ConsumerControl;
import io.rdmaconnect.connector.worker.ConsumerView;
import io.rdmaconnect.connector.worker.PollWaker;
import io.rdmaconnect.connector.worker.Watchdog;
import io.rdmaconnect.connector.worker.WorkerView;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.PeerReport;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.RecordRefusedException;
import io.rdmaconnect.transport.Rejections;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The work of a started sink task. Records that the link has no room for wait in a backlog while
 * the consumer is paused. This backpressure keeps the backlog within one batch, and the consumer in
 * its group.
 */
final class SinkWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SinkWriter.class);
  private static final Duration MAX_PUT_WAIT = Duration.ofMillis(200);
  private static final Duration MAX_COMMIT_WAIT = Duration.ofMillis(500);

  // In each of these states, the next put is wanted within this time, even with no records.
  private static final long IDLE_MILLIS = 200;
  private static final long UNACKNOWLEDGED_MILLIS = 10;
  private static final long BACKLOG_MILLIS = 1;

  /** A table's records take more heap as objects than as bytes in the link's buffer. */
  private static final long SNAPSHOT_BUFFERS = 4;

  private final RateLimitedLog log = new RateLimitedLog(LOG::warn);
  private final Deque<SinkRecord> backlog = new ArrayDeque<>();
  private final SinkConfig config;
  private final ConsumerControl consumer;
  private final OffsetTracker offsets;
  private final ErrantRecords errantRecords;
  private final RecordEncoder encoder;
  private final Outbound link;
  private final MetricsMBean registration;
  private final SinkMetrics metrics = new SinkMetrics();
  private final ReadPositions positions;
  private final PollWaker waker;
  private final Watchdog watchdog;

  /** Null unless the protocol is table. */
  private final @Nullable TableSnapshot snapshot;

  private long putDeadlineNanos;
  private long reportedRejections;

  SinkWriter(
      SinkConfig config,
      SinkTaskContext context,
      WorkerView worker,
      Function<SinkConfig, Outbound> links) {
    this.config = config;
    consumer = new ConsumerControl(context);
    errantRecords = new ErrantRecords(config.toleratesErrors(), context.errantRecordReporter());
    encoder = new RecordEncoder(config);
    try {
      link = links.apply(config);
    } catch (RuntimeException e) {
      encoder.close();
      throw e;
    }
    var view = new ConsumerView(worker);
    LinkSettings.Flow flow = config.link().flow();
    positions = new ReadPositions(config.id(), view);
    snapshot =
        config.link().protocol() == Protocol.TABLE
            ? new TableSnapshot(
                view, SNAPSHOT_BUFFERS * flow.bufferBytes(), flow.replaySpeed() == 0)
            : null;
    offsets = new OffsetTracker(config, metrics.latency);
    registration = metrics.register(config.id(), link, positions);
    ReporterMetrics.publish(registration, context);
    waker = new PollWaker(context, worker);
    watchdog = new Watchdog(config.id().toString(), waker);
    consumer.putAgainWithin(IDLE_MILLIS);
  }

  /** Throws a {@link LinkException} if the link has failed for good. */
  void put(Collection<SinkRecord> records) {
    long now = System.nanoTime();
    putDeadlineNanos = now + MAX_PUT_WAIT.toNanos();
    consumer.onPut();
    waker.onPut();
    offsets.beginPut(now);
    offsets.acknowledged(link.acknowledged());
    metrics.taken.addAndGet(records.size());
    positions.read(records);
    reportRejections();
    LinkStatus status = link.status();
    if (status.state() == LinkState.FAILED) {
      throw LinkException.permanent(status.detail());
    }
    PeerReport report = link.peerReport();
    if (report != null) {
      backlog.addAll(records);
      restart(report);
    } else if (offsets.awaitsReport()) {
      backlog.addAll(records);
    } else {
      send(snapshot == null ? records : snapshot.filter(records));
      link.flush();
      if (snapshot != null && backlog.isEmpty() && offsets.hasAssigned() && snapshot.takeReady()) {
        link.markReady();
      }
    }
    metrics.backlogRecords = backlog.size();
    consumer.setPaused(!backlog.isEmpty() || offsets.awaitsReport());
    consumer.putAgainWithin(millisToNextPut(status));
  }

  private void restart(PeerReport report) {
    Map<TopicPartition, Long> seeks = offsets.restart(report, backlog);
    metrics.discarded.addAndGet(link.offered() - link.acknowledged());
    link.restart(report);
    backlog.clear();
    encoder.clear();
    if (snapshot != null) {
      snapshot.clear();
    }
    seek(seeks);
  }

  private void seek(Map<TopicPartition, Long> wanted) {
    if (wanted.isEmpty()) {
      return;
    }
    Map<TopicPartition, Long> seeks = positions.seek(wanted);
    LOG.info("{} reads on for its peer from {}.", config.id(), seeks);
    consumer.seek(seeks);
    if (snapshot != null) {
      snapshot.begin(seeks.keySet());
    }
  }

  private void reportRejections() {
    Rejections rejections = link.rejections();
    if (rejections.count() > reportedRejections) {
      reportedRejections = rejections.count();
      log.warn(
          () ->
              "The peer of %s has rejected %d messages so far, and says: %s"
                  .formatted(config.id(), rejections.count(), rejections.reason()));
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

  /** Returns false if the record must be tried again, before any other. */
  private boolean send(SinkRecord record) {
    try {
      if (!encoder.hasNext()) {
        load(record);
      }
      for (; encoder.hasNext(); encoder.advance()) {
        if (!offer(encoder.peek())) {
          return false;
        }
        offsets.sent(record);
        positions.sent(record);
      }
      return true;
    } catch (FormatException | DataException | RecordRefusedException e) {
      encoder.clear();
      if (endsConnection(e)) {
        link.disconnect(String.valueOf(e.getMessage()));
        offsets.awaitNextPeer();
        return false;
      }
      metrics.rejected.incrementAndGet();
      errantRecords.report(record, e);
      return true;
    } catch (RetriableException e) {
      log.warn(() -> "Holding records back until the converter works: " + e.getMessage());
      return false;
    }
  }

  private void load(SinkRecord record) {
    encoder.load(record);
    long expected = positions.expectedBefore(record);
    if (!encoder.hasNext()) {
      metrics.skipped.incrementAndGet();
    } else if (snapshot != null && snapshot.isFilling()) {
      encoder.skipToLast();
    } else if (expected != ReadPositions.NO_JUMP) {
      encoder.markJump(expected);
    }
  }

  /** A reader whose slots are too small must not fail the task for the next reader. */
  private boolean endsConnection(RuntimeException fault) {
    return snapshot != null
        && !config.toleratesErrors()
        && fault instanceof RecordRefusedException refusal
        && refusal.isByPeer();
  }

  private boolean offer(OutboundRecord message) {
    if (link.append(message)) {
      return true;
    }
    long nanosLeft = putDeadlineNanos - System.nanoTime();
    return nanosLeft > 0 && link.offer(message, Duration.ofNanos(nanosLeft));
  }

  private long millisToNextPut(LinkStatus status) {
    if (encoder.hasNext()) {
      return BACKLOG_MILLIS;
    }
    return status.peers() > 0 && !offsets.isAllAcknowledged() ? UNACKNOWLEDGED_MILLIS : IDLE_MILLIS;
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
    offsets.acknowledged(link.acknowledged());
    return offsets.committable(consumed, backlog, consumer);
  }

  void open(Collection<TopicPartition> assigned) {
    positions.open(assigned);
    seek(offsets.open(assigned));
    consumer.onAssigned(assigned);
  }

  void revoke(Collection<TopicPartition> revoked) {
    Set<TopicPartition> gone = Set.copyOf(revoked);
    // Finish a record that is half sent, since its partition would resume after it.
    boolean finishes = config.resume() != SinkConfig.Resume.KAFKA && encoder.isHalfSent();
    SinkRecord first = backlog.pollFirst();
    backlog.removeIf(record -> gone.contains(OffsetTracker.partitionOf(record)));
    if (first != null && (finishes || !gone.contains(OffsetTracker.partitionOf(first)))) {
      backlog.addFirst(first);
    } else {
      encoder.clear();
    }
    if (snapshot != null) {
      snapshot.revoke(gone);
    }
    positions.close(gone);
    offsets.close(gone);
    consumer.onRevoked(gone);
  }

  @Override
  public void close() {
    try (encoder;
        watchdog;
        registration) {
      link.close();
    }
  }
}
