package io.rdmaconnect.connector.source;

import io.rdmaconnect.common.RateLimitedLog;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.connector.metrics.MetricsMBean;
import io.rdmaconnect.connector.records.SampleStructs;
import io.rdmaconnect.connector.source.offsets.OffsetReader;
import io.rdmaconnect.connector.source.offsets.SubmittedRecords;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.InboundHandler;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.LinkException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The work of a started source task. Each poll takes a bounded number of the link's messages. */
final class SourcePoller implements InboundHandler, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SourcePoller.class);

  /** The worker can stop, pause or commit only between polls. */
  private static final long MAX_WAIT_NANOS = Duration.ofMillis(200).toNanos();

  private static final long CONFIRMATION_WAIT_NANOS = Duration.ofMillis(2).toNanos();
  private static final long MAX_POLL_BYTES = 16 << 20;
  private static final long HEADER_HEAP_BYTES = 128;
  private static final int EVENTS_AT_ONCE = 256;

  private final RateLimitedLog rejections = new RateLimitedLog(LOG::warn);
  private final RateLimitedLog overloads = new RateLimitedLog(LOG::warn);
  private final Connections connections = new Connections();
  private final SourceConfig config;
  private final SubmittedRecords submitted;
  private final OffsetReader offsets;
  private final SampleStructs structs;
  private final ValueDecoder decoder;
  private final Inbound link;
  private final LinkTotals totals;
  private final SourceMetrics metrics = new SourceMetrics(null);
  private final MetricsMBean registration;
  private final int eventsAtOnce;
  private long pollSamples;
  private long pollBytes;
  private long warningBytes;
  private boolean newConnections;

  /** Tries again the message that the converter could not read yet. Later messages wait for it. */
  private @Nullable Runnable retry;

  SourcePoller(
      SourceConfig config, OffsetStorageReader storage, Function<SourceConfig, Inbound> links) {
    this.config = config;
    submitted = new SubmittedRecords(config.maxUnconfirmedRecords());
    offsets = new OffsetReader(storage);
    structs = new SampleStructs(config.format().signals());
    decoder = ValueDecoder.of(config);
    // Take one message at a time if it may give any number of records, or may need a retry.
    boolean singly = decoder.holdsSeveral() || config.format().format().equals(Formats.CONVERTER);
    eventsAtOnce = singly ? 1 : Math.min(EVENTS_AT_ONCE, config.maxPollRecords());
    // Converters make a value larger: base64 by a third, JSON by more.
    warningBytes = config.producerLimitBytes() / 2;
    try {
      link = links.apply(config);
    } catch (RuntimeException e) {
      decoder.close();
      throw e;
    }
    totals = new LinkTotals(link);
    var bean = new MetricsMBean("source-task", config.id()).addLink(link::status);
    registration = metrics.register(bean, totals::sum);
  }

  /** The next records, or null after a short wait. */
  @Nullable List<SourceRecord> poll() {
    submitted.beginPoll();
    offsets.readPending();
    if (submitted.isFull()) {
      LockSupport.parkNanos(CONFIRMATION_WAIT_NANOS);
      return null;
    }
    try {
      receive();
    } catch (LinkException e) {
      connections.all().forEach(RecordAssembler::flush);
      // Return the records that came before the fault. The link throws again at the next poll.
      if (!submitted.hasPolledRecords()) {
        throw new ConnectException(e.getMessage(), e);
      }
    }
    long now = System.nanoTime();
    for (RecordAssembler assembler : connections.all()) {
      if (assembler.lingerLeftNanos(now) <= 0) {
        assembler.flush();
      }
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
    Duration wait = longestWait();
    if (retry != null) {
      LockSupport.parkNanos(wait.toNanos());
      retry.run();
      return;
    }
    long events = 0;
    int taken;
    do {
      taken = link.poll(this, eventsAtOnce, wait);
      events += taken;
      wait = Duration.ZERO;
    } while (taken == eventsAtOnce
        && retry == null
        && Math.max(events, pollSamples) < config.maxPollRecords()
        && pollBytes < MAX_POLL_BYTES);
  }

  private Duration longestWait() {
    long nanos = MAX_WAIT_NANOS;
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
    int bits = decoder.sequenceBits();
    SourcePartitionState partition =
        connections.partition(
            stream.name(), _ -> new SourcePartitionState(stream, config, bits, offsets, metrics));
    connections.add(new RecordAssembler(stream, partition, config, structs, submitted));
    newConnections = true;
  }

  @Override
  public void onRecord(InboundStream stream, InboundRecord message) {
    RecordAssembler assembler = connections.get(stream);
    retry = null;
    pollBytes += message.payloadBytes() + HEADER_HEAP_BYTES * message.headerCount();
    try {
      if (message.valueLength() < 0) {
        assembler.addValue(message, null, null);
      } else {
        pollSamples += decoder.decode(message, assembler);
      }
      warnIfLarge(stream, message.payloadBytes());
    } catch (FormatException | DataException e) {
      String reason = SafeText.shorten(String.valueOf(e.getMessage()), 2000);
      logRejection(stream, reason);
      assembler.reject(message, reason);
    } catch (RetriableException e) {
      overloads.warn(() -> "Holding messages back until the converter works: " + e.getMessage());
      CopiedMessage copy = CopiedMessage.copyOf(message);
      retry = () -> onRecord(stream, copy);
    }
  }

  /** This can only warn, since a task cannot see the worker's producer settings or converters. */
  private void warnIfLarge(InboundStream stream, int messageBytes) {
    long bytes = (long) messageBytes * (decoder.holdsSeveral() ? 1 : config.samplesPerRecord());
    if (bytes > warningBytes) {
      warningBytes = 2 * bytes;
      LOG.warn(
          "Stream '{}' makes records of about {} bytes before conversion, and the producer's limit"
              + " may be {}. If Kafka refuses one as too large, raise"
              + " producer.override.max.request.size on this connector and max.message.bytes on the"
              + " topic, or lower rdma.max.record.bytes or samples.per.record.",
          stream.name(),
          bytes,
          config.producerLimitBytes());
    }
  }

  @Override
  public void onDropped(InboundStream stream, long count, long nextPosition) {
    connections.get(stream).dropped(count, nextPosition);
  }

  @Override
  public void onRejected(InboundStream stream, String reason) {
    logRejection(stream, reason);
    // Before a ring has resumed, a record would overwrite the stored offset with position 0.
    if (!offsets.isPending(stream)) {
      long nowNanos = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
      connections.get(stream).rejectedByLink(reason, nowNanos);
    }
  }

  private void logRejection(InboundStream stream, String reason) {
    rejections.warn(
        () ->
            "Rejected a message of '" + stream.name() + "' from " + stream.peer() + ". " + reason);
  }

  @Override
  public void onDisconnect(InboundStream stream, String reason) {
    connections.remove(stream);
  }

  /** Any thread may call this. */
  void onCommit() {
    submitted.onCommit();
  }

  @Override
  public void close() {
    try (decoder;
        connections;
        registration) {
      link.close();
    }
  }
}
