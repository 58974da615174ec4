package io.rdmaconnect.connector.sink;

import io.rdmaconnect.common.RateLimitedLog;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Applies {@code errors.tolerance} to records that cannot be sent. The worker does not do so. */
final class ErrantRecords {
  private final RateLimitedLog log =
      new RateLimitedLog(LoggerFactory.getLogger(ErrantRecords.class)::warn);
  private final boolean tolerated;
  private final @Nullable ErrantRecordReporter reporter;

  /** The reporter is null unless a dead-letter queue or an error log is set. */
  ErrantRecords(boolean tolerated, @Nullable ErrantRecordReporter reporter) {
    this.tolerated = tolerated;
    this.reporter = reporter;
  }

  boolean areTolerated() {
    return tolerated;
  }

  /**
   * Reports a record that is left out.
   *
   * @throws ConnectException unless errors are tolerated
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The worker waits for it before each commit.
  void report(SinkRecord record, RuntimeException fault) {
    String cause =
        "Cannot send the record at offset %d of %s. %s"
            .formatted(
                record.originalKafkaOffset(),
                OffsetTracker.partitionOf(record),
                fault.getMessage());
    String remedy = tolerated ? "" : " To go on past such records, set errors.tolerance=all.";
    var error = new DataException(cause + remedy, fault);
    if (reporter != null) {
      reporter.report(record, error);
    }
    if (!tolerated) {
      throw error;
    }
    log.warn(() -> cause);
  }
}
