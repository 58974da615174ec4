package io.rdmaconnect.connector.sink;

import io.rdmaconnect.common.RateLimitedLog;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.RecordRefusedException;
import java.time.Duration;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Offers a record's messages to the link, and deals with a record that cannot be sent. */
final class RecordSender {
  private static final Duration MAX_PUT_WAIT = Duration.ofMillis(200);

  /** How far a record has come. */
  enum Step {
    /** It has a message to send. */
    MORE,
    /** It has been sent, skipped or rejected. */
    DONE,
    /** It must be tried again in a later put. */
    LATER
  }

  private final RateLimitedLog log = new RateLimitedLog(LoggerFactory.getLogger(getClass())::warn);
  private final Outbound link;
  private final OffsetTracker offsets;
  private final ReadPositions positions;
  private final ErrantRecords errantRecords;
  private final SinkMetrics metrics;
  private final @Nullable TableSnapshot snapshot;
  private long deadlineNanos;

  RecordSender(
      Outbound link,
      OffsetTracker offsets,
      ReadPositions positions,
      ErrantRecords errantRecords,
      SinkMetrics metrics,
      @Nullable TableSnapshot snapshot) {
    this.link = link;
    this.offsets = offsets;
    this.positions = positions;
    this.errantRecords = errantRecords;
    this.metrics = metrics;
    this.snapshot = snapshot;
  }

  void beginPut(long nowNanos) {
    deadlineNanos = nowNanos + MAX_PUT_WAIT.toNanos();
  }

  /** Encodes the record, unless the encoder already holds it. */
  Step load(SinkRecord record, RecordEncoder encoder) {
    if (encoder.hasNext()) {
      return Step.MORE;
    }
    try {
      encoder.load(record);
    } catch (FormatException | DataException e) {
      return reject(record, e);
    } catch (RetriableException e) {
      log.warn(() -> "Holding records back until the converter works: " + e.getMessage());
      return Step.LATER;
    }
    long expected = positions.expectedBefore(record);
    if (!encoder.hasNext()) {
      metrics.skipped.incrementAndGet();
      return Step.DONE;
    } else if (snapshot != null && snapshot.isFilling()) {
      encoder.skipToLast();
    } else if (expected != ReadPositions.NO_JUMP) {
      encoder.markJump(expected);
    }
    return Step.MORE;
  }

  Step sendNext(SinkRecord record, RecordEncoder encoder) {
    try {
      if (!offer(encoder.peek())) {
        return Step.LATER;
      }
    } catch (RecordRefusedException e) {
      encoder.clear();
      // A reader whose slots are too small must not fail the task for the next reader.
      if (snapshot == null || errantRecords.areTolerated() || !e.isByPeer()) {
        return reject(record, e);
      }
      link.disconnect(String.valueOf(e.getMessage()));
      offsets.awaitNextPeer();
      return Step.LATER;
    }
    offsets.sent(record);
    positions.sent(record);
    encoder.advance();
    return encoder.hasNext() ? Step.MORE : Step.DONE;
  }

  private Step reject(SinkRecord record, RuntimeException fault) {
    metrics.rejected.incrementAndGet();
    metrics.activity.onRejection(String.valueOf(fault.getMessage()));
    errantRecords.report(record, fault);
    return Step.DONE;
  }

  private boolean offer(OutboundRecord message) {
    if (link.append(message)) {
      return true;
    }
    long nanosLeft = deadlineNanos - System.nanoTime();
    return nanosLeft > 0 && link.offer(message, Duration.ofNanos(nanosLeft));
  }
}
