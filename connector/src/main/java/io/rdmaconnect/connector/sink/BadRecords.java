package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.logging.LimitedLog;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Applies {@code errors.tolerance} to records that cannot be sent, which the worker does not. */
final class BadRecords {
  private final LimitedLog log = new LimitedLog(LoggerFactory.getLogger(BadRecords.class));
  private final boolean tolerated;
  private final @Nullable ErrantRecordReporter reporter;

  /**
   * @param reporter null unless a dead-letter queue or an error log is set
   */
  BadRecords(boolean tolerated, @Nullable ErrantRecordReporter reporter) {
    this.tolerated = tolerated;
    this.reporter = reporter;
  }

  /**
   * Returns if the record may be left out.
   *
   * @throws ConnectException if it may not
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The worker waits for it before each commit.
  void report(SinkRecord record, RuntimeException fault) {
    String cause =
        "Cannot send the record at offset %d of %s. %s"
            .formatted(
                record.originalKafkaOffset(), Progress.partitionOf(record), fault.getMessage());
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
