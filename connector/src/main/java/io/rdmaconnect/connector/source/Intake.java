package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.logging.LimitedLog;
import io.rdmaconnect.connector.metrics.Registration;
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

/** A started source task: takes messages from the link, a bounded round at a time. */
final class Intake implements InboundHandler, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Intake.class);

  /** The worker can stop, pause or commit only between polls. */
  private static final long MAX_WAIT_NANOS = Duration.ofMillis(200).toNanos();

  private static final long CONFIRMATION_WAIT_NANOS = Duration.ofMillis(2).toNanos();
  private static final long MAX_POLL_BYTES = 16 << 20;
  private static final long HEADER_HEAP_BYTES = 128;
  private static final int EVENTS_AT_ONCE = 256;

  private final LimitedLog rejections = new LimitedLog(LOG);
  private final LimitedLog overloads = new LimitedLog(LOG);
  private final Outbox outbox = new Outbox();
  private final SourceConfig config;
  private final Decoder decoder;
  private final Feeds feeds;
  private final Inbound link;
  private final LinkTotals totals;
  private final Registration metrics;
  private final int eventsAtOnce;
  private long pollSamples;
  private long pollBytes;
  private long warningBytes;
  private boolean newConnections;
  private @Nullable Runnable heldBack;

  Intake(SourceConfig config, OffsetStorageReader offsets, Function<SourceConfig, Inbound> links) {
    this.config = config;
    decoder = Decoder.of(config);
    var tally = new Tally(null);
    feeds = new Feeds(config, decoder.sequenceBits(), offsets, outbox, tally);
    // One at a time where a message may make any number of records, or have to be held back.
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
    metrics = Registration.of(config.id(), new SourceFigures.OfTask(link, totals, tally));
  }

  /** The next records, or null after a short wait. */
  @Nullable List<SourceRecord> poll() {
    outbox.beginPoll();
    feeds.resumeSenders();
    if (outbox.unsettledWeight() >= config.maxUnconfirmedRecords()) {
      LockSupport.parkNanos(CONFIRMATION_WAIT_NANOS);
      return null;
    }
    try {
      receive();
    } catch (LinkException e) {
      feeds.all().forEach(Feed::flush);
      // The link throws again at the next poll, once the worker has what came before the fault.
      if (outbox.isEmpty()) {
        throw new ConnectException(e.getMessage(), e);
      }
    }
    long now = System.nanoTime();
    for (Feed feed : feeds.all()) {
      if (feed.lingerLeftNanos(now) <= 0) {
        feed.flush();
      }
      feed.seal();
    }
    if (newConnections) {
      newConnections = false;
      totals.refresh();
    }
    return outbox.take();
  }

  private void receive() {
    pollSamples = 0;
    pollBytes = 0;
    Duration wait = longestWait();
    if (heldBack != null) {
      LockSupport.parkNanos(wait.toNanos());
      heldBack.run();
      return;
    }
    long events = 0;
    int taken;
    do {
      taken = link.poll(this, eventsAtOnce, wait);
      events += taken;
      wait = Duration.ZERO;
    } while (taken == eventsAtOnce
        && heldBack == null
        && Math.max(events, pollSamples) < config.maxPollRecords()
        && pollBytes < MAX_POLL_BYTES);
  }

  private Duration longestWait() {
    long nanos = MAX_WAIT_NANOS;
    if (config.samplesPerRecord() > 1) {
      long now = System.nanoTime();
      for (Feed feed : feeds.all()) {
        nanos = Math.clamp(feed.lingerLeftNanos(now), 0, nanos);
      }
    }
    return Duration.ofNanos(nanos);
  }

  @Override
  public void onConnect(InboundStream stream) {
    feeds.connect(stream);
    newConnections = true;
  }

  @Override
  public void onRecord(InboundStream stream, InboundRecord message) {
    Feed feed = feeds.of(stream);
    heldBack = null;
    pollBytes += message.payloadBytes() + HEADER_HEAP_BYTES * message.headerCount();
    try {
      if (message.valueLength() < 0) {
        feed.addValue(message, null, null);
      } else {

        pollSamples += decoder.decode(message, feed);
      }
      warnIfLarge(stream, message.payloadBytes());
    } catch (FormatException | DataException e) {
      String reason = LimitedLog.oneLine(String.valueOf(e.getMessage()));
      logRejection(stream, reason);
      feed.reject(message, reason);
    } catch (RetriableException e) {
      overloads.warn(() -> "Holding messages back until the converter works: " + e.getMessage());
      HeldMessage copy = HeldMessage.copyOf(message);
      heldBack = () -> onRecord(stream, copy);
    }
  }

  /** Only a warning: the worker's own producer settings and converters are hidden from a task. */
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
    feeds.of(stream).dropped(count, nextPosition);
  }

  @Override
  public void onRejected(InboundStream stream, String reason) {
    logRejection(stream, reason);
    Feed feed = feeds.of(stream);
    // Before a ring has resumed, a record would overwrite the stored offset with position 0.
    if (feeds.hasResumed(feed)) {
      feed.rejectedByLink(reason, TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()));
    }
  }

  private void logRejection(InboundStream stream, String reason) {
    rejections.warn(
        () ->
            "Rejected a message of '" + stream.name() + "' from " + stream.peer() + ". " + reason);
  }

  @Override
  public void onDisconnect(InboundStream stream, String reason) {
    feeds.disconnect(stream);
  }

  /** See {@link Outbox#onCommit}. */
  void onCommit() {
    outbox.onCommit();
  }

  @Override
  public void close() {
    try (decoder;
        feeds;
        metrics) {
      link.close();
    }
  }
}
