package io.rdmaconnect.connector.source;

import io.rdmaconnect.common.RateLimitedLog;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.connector.metrics.Condition;
import io.rdmaconnect.connector.metrics.MetricsMBean;
import io.rdmaconnect.connector.metrics.ReporterMetrics;
import io.rdmaconnect.connector.source.offsets.SubmittedRecords;
import io.rdmaconnect.connector.worker.Watchdog;
import io.rdmaconnect.connector.worker.WorkerView;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.InboundHandler;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.Tally;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The work of a started source task. Each poll takes a bounded number of the link's messages. */
final class SourcePoller implements InboundHandler, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SourcePoller.class);

  /** The worker can stop, pause or commit only between polls. */
  private static final long MAX_WAIT_NANOS = Duration.ofMillis(200).toNanos();

  private static final long CONFIRMATION_WAIT_NANOS = Duration.ofMillis(2).toNanos();
  private static final long RUN_WAIT_NANOS = Duration.ofMillis(10).toNanos();
  private static final long MAX_POLL_BYTES = 16 << 20;
  private static final String OVERFLOW =
      "The source's buffer was full. Set overload=block, or raise rdma.buffer.bytes.";

  private final RateLimitedLog overloads = new RateLimitedLog(LOG::warn);
  private final Connections connections = new Connections();
  private final SourceConfig config;
  private final TaskParts parts;
  private final SubmittedRecords submitted;
  private final @Nullable RunWriter runs;
  private final Inbound link;
  private final LinkTotals totals;
  private final StallReporter stalls;
  private final Watchdog watchdog;
  private final MetricsMBean registration;
  private long pollSamples;
  private long pollBytes;
  private boolean newConnections;

  /** Tries again the message that the converter could not read yet. Later messages wait for it. */
  private @Nullable Runnable retry;

  SourcePoller(
      SourceConfig config,
      SourceTaskContext context,
      WorkerView worker,
      Function<SourceConfig, Inbound> links) {
    this.config = config;
    parts = new TaskParts(config, context.offsetStorageReader(), worker.isExactlyOnce());
    submitted = parts.submitted;
    runs = parts.runs;
    try {
      link = links.apply(config);
    } catch (RuntimeException e) {
      parts.close();
      throw e;
    }
    totals = new LinkTotals(link);
    stalls = new StallReporter(config, submitted, parts.inspector, worker.isExactlyOnce());
    watchdog = new Watchdog(config.id().toString(), stalls);
    var bean =
        new MetricsMBean("source-task", config.id())
            .addLink(link::status)
            .add("LinkDetail", String.class, this::detail)
            .add("Condition", String.class, () -> condition().name())
            .add("StalledSeconds", double.class, stalls::seconds)
            .count("UnconfirmedBytes", submitted::heapBytes);
    registration = parts.metrics.register(bean, totals::sum);
    ReporterMetrics.publish(registration, context);
  }

  private Condition condition() {
    return stalls.report().isEmpty()
        ? Condition.of(link.status(), config.link(), parts.metrics.activity)
        : Condition.STALLED;
  }

  private String detail() {
    String stall = stalls.report();
    return stall.isEmpty() ? link.status().detail() : stall;
  }

  /** The next records, or null after a short wait. */
  @Nullable List<SourceRecord> poll() {
    stalls.onPoll(System.nanoTime());
    submitted.beginPoll();
    parts.offsets.readPending();
    if (runs != null) {
      runs.submitDue();
    }
    if (hasNoRoom()) {
      if (submitted.isIdle()) {
        // The records that are being filled take all the room.
        connections.all().forEach(RecordAssembler::flush);
      }
      if (!submitted.hasPolledRecords()) {
        LockSupport.parkNanos(CONFIRMATION_WAIT_NANOS);
      }
      return submitted.endPoll();
    }
    try {
      receive();
    } catch (LinkException e) {
      connections.all().forEach(RecordAssembler::flush);
      if (!peersSendAgain()) {
        submitted.openGates();
      }
      // Return the records that came before the fault. The link throws again at the next poll.
      if (!submitted.hasPolledRecords()) {
        throw new ConnectException(e.getMessage(), e);
      }
    }
    long now = System.nanoTime();
    for (RecordAssembler assembler : connections.all()) {
      assembler.endPoll(now);
    }
    if (newConnections) {
      newConnections = false;
      totals.refresh();
    }
    return submitted.endPoll();
  }

  private void receive() {
    pollSamples = 0;
    pollBytes = 0;
    Duration wait = submitted.hasPolledRecords() ? Duration.ZERO : longestWait();
    if (retry != null) {
      LockSupport.parkNanos(wait.toNanos());
      retry.run();
    } else {
      link.poll(this, config.maxPollRecords(), wait);
    }
  }

  @Override
  public boolean isFull() {
    return retry != null
        || pollSamples >= config.maxPollRecords()
        || pollBytes >= MAX_POLL_BYTES
        || hasNoRoom();
  }

  private boolean peersSendAgain() {
    return config.link().protocol() == Protocol.RING;
  }

  private boolean hasNoRoom() {
    return submitted.isFull() || (runs != null && runs.isFull());
  }

  private Duration longestWait() {
    if (submitted.hasGates()) {
      return Duration.ofNanos(CONFIRMATION_WAIT_NANOS);
    }
    long nanos = runs != null && runs.isWaiting() ? RUN_WAIT_NANOS : MAX_WAIT_NANOS;
    if (config.samplesPerRecord() > 1) {
      long now = System.nanoTime();
      for (RecordAssembler assembler : connections.all()) {
        nanos = Math.clamp(assembler.lingerLeftNanos(now), 0, nanos);
      }
    }
    return Duration.ofNanos(nanos);
  }

  @Override
  public void onConnect(InboundStream stream) {
    SampleLayout layout;
    try {
      layout = parts.decoder.layoutOf(stream.description());
    } catch (FormatException e) {
      // The link logs the reason, and shows it as its detail.
      stream.refuse(SafeText.shorten(String.valueOf(e.getMessage()), 450));
      return;
    }
    int bits = layout == null ? 0 : layout.sequenceBits();
    SourcePartitionState partition =
        connections.partition(stream.name(), _ -> new SourcePartitionState(stream, parts, bits));
    connections.add(new RecordAssembler(stream, partition, parts, layout));
    newConnections = true;
  }

  @Override
  public void onRecord(InboundStream stream, InboundRecord message) {
    RecordAssembler assembler = connections.get(stream);
    retry = null;
    long position = message.position();
    try {
      if (message.valueLength() < 0) {
        assembler.addValue(message, SchemaAndValue.NULL);
      } else {
        pollSamples += parts.decoder.decode(message, assembler);
      }
    } catch (FormatException | DataException e) {
      assembler.reject(message, SafeText.shorten(String.valueOf(e.getMessage()), 2000));
    } catch (RetriableException e) {
      overloads.warn(() -> "Holding messages back until the converter works: " + e.getMessage());
      CopiedMessage copy = CopiedMessage.copyOf(message);
      retry = () -> onRecord(stream, copy);
    }
    // The view has moved on by the followers that were taken with the message.
    pollBytes += (message.position() - position + 1) * message.payloadBytes();
  }

  @Override
  public void onDropped(InboundStream stream, long count, long nextPosition) {
    connections.get(stream).dropped(count, nextPosition, OVERFLOW, RunWriter.nowNanos());
  }

  @Override
  public void onRejected(InboundStream stream, String reason) {
    // Before a ring has resumed, a record would overwrite the stored offset with position 0.
    if (!parts.offsets.isPending(stream)) {
      connections.get(stream).rejectedByLink(reason, RunWriter.nowNanos());
    }
  }

  @Override
  public void onDisconnect(InboundStream stream, String reason) {
    if (connections.has(stream)) {
      connections.remove(stream);
    }
  }

  @Override
  public void onTally(InboundStream stream, Tally tally) {
    connections.get(stream).onTally(tally);
  }

  /** Any thread may call this. */
  void onCommit() {
    submitted.onCommit();
  }

  @Override
  public void close() {
    try (parts;
        watchdog;
        connections;
        registration) {
      reportLosses();
      link.close();
    }
  }

  /** A task that stops can give the worker nothing more. */
  private void reportLosses() {
    long messages =
        totals.sum(LinkTotals.LinkCount.BUFFERED)
            + submitted.gatedMessages()
            + connections.all().stream().mapToLong(RecordAssembler::unsubmittedMessages).sum();
    if (messages > 0 && !peersSendAgain()) {
      LOG.warn(
          "{} stops with {} messages that Kafka will not get. Stop the senders first, or use rdma.protocol=ring, which sends them again.",
          config.id(),
          messages);
    }
  }
}
