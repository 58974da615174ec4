package io.rdmaconnect.connector.source.offsets;

import io.rdmaconnect.connector.worker.TrackedRecord;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** A record that the worker has been given. Its batch's lock guards its fields. */
final class SubmittedRecord extends TrackedRecord {
  final Batch batch;
  final Draft draft;

  /** The draft's gap, with the samples of the refused records just before this one. */
  long gap;

  boolean hasOutcome;

  /** The batch's next record of samples, which marks the gap if this one is refused. */
  @Nullable SubmittedRecord next;

  SubmittedRecord(Batch batch, Draft draft) {
    super(
        batch.sender.partition,
        batch.sender.storesOffsets ? draft.offset() : null,
        draft.topic(),
        draft.key(),
        draft.value(),
        TimeUnit.NANOSECONDS.toMillis(draft.arrivalNanos()),
        draft.headers());
    this.batch = batch;
    this.draft = draft;
    gap = draft.gap();
  }

  /** A new object for the next try, so that the worker's last calls for this one do not count. */
  SubmittedRecord again() {
    var again = new SubmittedRecord(batch, draft);
    again.gap = gap;
    return again;
  }

  @Override
  protected void locate(RecordMetadata metadata) {
    if (draft.samples() > 0) {
      batch.sender.wrote(metadata);
    }
  }

  @Override
  protected void confirm(Outcome outcome, String reason) {
    batch.confirm(this, outcome, reason);
  }
}
