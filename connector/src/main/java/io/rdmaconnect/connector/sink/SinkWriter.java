package io.rdmaconnect.connector.sink;

import io.rdmaconnect.common.RateLimitedLog;
import io.rdmaconnect.connector.metrics.MetricsMBean;
import io.rdmaconnect.connector.metrics.ReporterMetrics;
import io.rdmaconnect.connector.worker.ConsumerControl;
import io.rdmaconnect.connector.worker.ConsumerView;
import io.rdmaconnect.connector.worker.PollWaker;
import io.rdmaconnect.connector.worker.Watchdog;
import io.rdmaconnect.connector.worker.WorkerView;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.LinkStatus;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.PeerReport;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.Rejections;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The work of a started sink task: it follows the link, the peer and the consumer in each put. */
final class SinkWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SinkWriter.class);
  private static final Duration MAX_COMMIT_WAIT = Duration.ofMillis(500);

  // In each of these states, the next put is wanted within this time, even with no records.
  private static final long IDLE_MILLIS = 200;
  private static final long UNACKNOWLEDGED_MILLIS = 10;
  private static final long BACKLOG_MILLIS = 1;

  /** A table's records take more heap as objects than as bytes in the link's buffer. */
  private static final long SNAPSHOT_BUFFERS = 4;

  private final RateLimitedLog log = new RateLimitedLog(LOG::warn);
  private final SinkConfig config;
  private final ConsumerControl consumer;
  private final OffsetTracker offsets;
  private final RecordSender sender;
  private final Backlog backlog;
  private final @Nullable OriginClock clock;
  private final Outbound link;
  private final MetricsMBean registration;
  private final SinkMetrics metrics = new SinkMetrics();
  private final ReadPositions positions;
  private final PollWaker waker;
  private final Watchdog watchdog;

  /** Null unless the protocol is table. */
  private final @Nullable TableSnapshot snapshot;

  private long reportedRejections;

  SinkWriter(
      SinkConfig config,
      SinkTaskContext context,
      WorkerView worker,
      Function<SinkConfig, Outbound> links) {
    this.config = config;
    consumer = new ConsumerControl(context);
    clock = config.pacesByOrigin() ? new OriginClock() : null;
    var encoder = new RecordEncoder(config, clock);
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
    var errantRecords = new ErrantRecords(config.toleratesErrors(), context.errantRecordReporter());
    sender = new RecordSender(link, offsets, positions, errantRecords, metrics, snapshot);
    if (flow.replaySpeed() > 0) {
      encoder.close();
      backlog =
          new MergingBacklog(
              () -> new OrderedBacklog(sender, new RecordEncoder(config, clock)),
              consumer::assigned,
              view);
    } else {
      backlog = new OrderedBacklog(sender, encoder);
    }
    registration = metrics.register(config, link, positions);
    ReporterMetrics.publish(registration, context);
    waker = new PollWaker(context, worker);
    watchdog = new Watchdog(config.id().toString(), waker);
    consumer.putAgainWithin(IDLE_MILLIS);
  }

  /** Throws a {@link LinkException} if the link has failed for good. */
  void put(Collection<SinkRecord> records) {
    long now = System.nanoTime();
    sender.beginPut(now);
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
      backlog.hold(records);
      restart(report);
    } else if (offsets.awaitsReport()) {
      backlog.hold(records);
    } else {
      backlog.send(snapshot == null ? records : snapshot.filter(records));
      link.flush();
      // In the middle of a rebalance no partition is assigned, and none has been read.
      if (snapshot != null
          && backlog.records().isEmpty()
          && !consumer.assigned().isEmpty()
          && snapshot.takeReady()) {
        link.markReady();
      }
    }
    metrics.backlogRecords = backlog.records().size();
    pauseAsNeeded();
    consumer.putAgainWithin(millisToNextPut(status));
  }

  private void pauseAsNeeded() {
    consumer.setPaused(partition -> offsets.awaitsReport() || backlog.holdsBack(partition));
  }

  private void restart(PeerReport report) {
    Map<TopicPartition, Long> seeks = offsets.restart(report, backlog.records());
    metrics.discarded.addAndGet(link.offered() - link.acknowledged());
    link.restart(report);
    backlog.clear();
    if (clock != null) {
      clock.clear();
    }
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
    metrics.follow(link);
    Rejections rejections = link.rejections();
    if (rejections.count() > reportedRejections) {
      reportedRejections = rejections.count();
      metrics.activity.onRejection(rejections.reason());
      log.warn(
          () ->
              "The peer of %s has rejected %d messages so far, and says: %s"
                  .formatted(config.id(), rejections.count(), rejections.reason()));
    }
  }

  private long millisToNextPut(LinkStatus status) {
    if (backlog.isBusy()) {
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
    return offsets.committable(consumed, backlog.records(), consumer);
  }

  void open(Collection<TopicPartition> assigned) {
    positions.open(assigned);
    seek(offsets.open(assigned));
    consumer.onAssigned(assigned);
    pauseAsNeeded();
    waker.setHasPartitions(!consumer.assigned().isEmpty());
  }

  void revoke(Collection<TopicPartition> revoked) {
    Set<TopicPartition> gone = Set.copyOf(revoked);
    backlog.revoke(gone, config.resume() != SinkConfig.Resume.KAFKA);
    if (snapshot != null) {
      snapshot.revoke(gone);
    }
    positions.close(gone);
    offsets.close(gone);
    consumer.onRevoked(gone);
    waker.setHasPartitions(!consumer.assigned().isEmpty());
  }

  @Override
  public void close() {
    try (backlog;
        watchdog;
        registration) {
      link.close();
    }
  }
}
