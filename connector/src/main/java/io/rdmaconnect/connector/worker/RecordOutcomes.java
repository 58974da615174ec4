package io.rdmaconnect.connector.worker;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.connector.worker.TrackedRecord.Outcome;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Works out what became of each source record. {@code commitRecord} alone does not say: its
 * metadata is null for a record that a transform filtered, and under {@code errors.tolerance=all}
 * also for one that Kafka refused or never got. Create it on the task's thread.
 *
 * <p>Assumes that the worker reports an error before it calls {@code commitRecord} or lets the
 * record's offset be stored, and that only a producer's failure comes on another thread.
 */
public final class RecordOutcomes {
  private static final int MAX_REASON_CHARS = 2000;

  private final Thread taskThread = Thread.currentThread();
  private final WorkerView worker;

  /** Whether the worker may pass over an error without this class hearing of it. */
  private final boolean blind;

  public RecordOutcomes(WorkerView worker, boolean toleratesErrors) {
    this.worker = worker;
    blind = toleratesErrors && !worker.watchErrors(this::onError);
  }

  /** Takes a call of {@code commitRecord}. A record keeps the first outcome that it is given. */
  public void onCommit(SourceRecord committed, @Nullable RecordMetadata metadata) {
    var record = (TrackedRecord) committed;
    if (metadata != null) {
      record.locate(metadata);
      record.confirm(Outcome.WRITTEN, "");
    } else if (!Thread.currentThread().equals(taskThread)) {
      record.confirm(Outcome.UNSENT, "The producer failed. The worker's log has the cause.");
    } else if (worker.isCancelled()) {
      // A cancelled worker drops a record that it was retrying, whatever it tolerates.
      record.confirm(Outcome.UNSENT, "The worker has cancelled the task.");
    } else if (blind) {
      record.confirm(
          Outcome.REFUSED,
          "The worker left the record out under errors.tolerance=all. Its log has the cause.");
    } else {
      record.confirm(Outcome.FILTERED, "");
    }
  }

  private void onError(Object failed, boolean byProducer, Throwable error) {
    if (!(failed instanceof TrackedRecord record)) {
      return;
    }
    Fault fault = byProducer ? Fault.ofProducer(error) : Fault.ofPlugin(error);
    String cause = SafeText.shorten(Fault.describe(error), MAX_REASON_CHARS);
    if (fault == Fault.RECORD) {
      String who = byProducer ? "Kafka" : "A converter or transform";
      record.confirm(Outcome.REFUSED, who + " refused the record: " + cause);
    } else if (fault == Fault.CONFIG || worker.isExactlyOnce()) {
      // A transaction cannot take a record late and stay exactly once.
      throw new RecordHeldError("A converter or transform cannot work: " + cause + ".");
    } else {
      record.confirm(Outcome.UNSENT, cause);
    }
  }

  /** Keeps {@code errors.tolerance=all} from skipping a sink's whole topic for a bad setting. */
  public static void holdOnConfigFaults(WorkerView worker) {
    worker.watchErrors(
        (_, _, error) -> {
          if (Fault.ofPlugin(error) == Fault.CONFIG) {
            throw new RecordHeldError(
                "A converter or transform cannot work: " + Fault.describe(error) + ".");
          }
        });
  }
}
