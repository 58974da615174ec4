package io.rdmaconnect.connector.source.offsets;

import io.rdmaconnect.connector.worker.TrackedRecord.Outcome;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * One poll's records from one sender. They are counted and acknowledged as a whole, so that the
 * producer's thread has little to do for each. Once closed, its own lock guards its fields.
 */
public final class Batch {
  /** A SourceRecord with its offset and headers, and the worker's own note of it. */
  private static final int RECORD_HEAP_BYTES = 512;

  /** Counts and marks what becomes of a stream's records. */
  public interface Listener {
    /** Any thread: every record has its outcome. Refused messages are in neither count. */
    void onSettled(int deliveredMessages, int skippedMessages, int samples, long firstArrivalNanos);

    /** Any thread: Kafka will never have this record. */
    void onRefused(Draft refused, boolean startsGap);

    /** The task's thread, in the poll after {@link #onRefused}. */
    void reportRefusal(Draft refused, String reason);

    /** The task's thread: replaces the gap in the headers of a record that is not yet sent. */
    void markGap(Headers headers, long gap);
  }

  final Listener listener;
  final Sender sender;
  final long openedNanos = System.nanoTime();
  final Set<String> topics = new HashSet<>();
  long heapBytes;

  /** The number of the last poll that gave the worker any of its records. */
  long lastPoll;

  /** How many of its records wait at a gate. The task's thread alone changes it. */
  final AtomicInteger gated = new AtomicInteger();

  private final SubmittedRecords owner;
  private final long number;
  private final StreamOffset.Submission submission;

  /** The sender's offset before this batch, until the batch is settled. */
  private @Nullable StreamOffset before;

  private @Nullable SubmittedRecord lastWithSamples;
  private @Nullable StreamOffset end;
  private long firstArrivalNanos;
  private long ticket;
  private int size;
  private int unconfirmed;
  private int messages;
  private long unsettledSamples;
  private int deliveredMessages;
  private int deliveredSamples;
  private boolean wasHeld;

  Batch(SubmittedRecords owner, Sender sender, Listener listener) {
    this.owner = owner;
    this.sender = sender;
    this.listener = listener;
    number = sender.nextBatchNumber++;
    submission = new StreamOffset.Submission(sender, number, sender.refused);
    before = sender.lastOffset;
  }

  /** Adds a record to this poll's. */
  public void add(Draft draft) {
    if (unconfirmed++ == 0) {
      firstArrivalNanos = draft.arrivalNanos();
    }
    var record = new SubmittedRecord(this, draft);
    if (draft.samples() == 0 || lastWithSamples == null) {
      topics.add(draft.topic());
    }
    if (draft.samples() > 0) {
      if (lastWithSamples != null) {
        lastWithSamples.next = record;
      }
      lastWithSamples = record;
      sender.lastBatchWithSamples = number;
    }
    messages += draft.endedMessages();
    unsettledSamples += draft.countedSamples();
    size += Math.max(1, draft.samples());
    extendTo(draft.offset());
    sender.lastOffset = draft.offset().submittedIn(submission);
    long bytes = RECORD_HEAP_BYTES + draft.heapBytes();
    heapBytes += bytes;
    owner.submit(record, bytes);
  }

  /** Makes the batch's acknowledgement also cover messages that gave no record. */
  public void extendTo(StreamOffset offset) {
    end = end != null && end.isAfter(offset.position, offset.sample) ? end : offset;
  }

  /** Notes messages, just before this position, that the task itself does not keep. */
  public void reject(long count, long position, String reason) {
    size++;
    sender.reject(count, position, reason);
  }

  /** An empty batch counts as one record, so that the number of batches is bounded too. */
  int size() {
    return Math.max(1, size);
  }

  synchronized void close() {
    sender.openBatch = null;
    lastWithSamples = null;
    if (end != null) {
      sender.endBatchAt(end);
    }
    ticket = sender.acknowledgements.add(end == null ? 0 : end.position);
    if (unconfirmed == 0) {
      settle();
    }
  }

  synchronized void confirm(SubmittedRecord record, Outcome outcome, String reason) {
    // With none unconfirmed, skipUnconfirmed has counted the record.
    if (record.hasOutcome || unconfirmed == 0) {
      return;
    }
    record.hasOutcome = true;
    if (outcome != Outcome.UNSENT) {
      unsettledSamples -= record.draft.countedSamples();
    }
    if (outcome == Outcome.FILTERED || outcome == Outcome.REFUSED) {
      submission.refused().add(record.draft.countedSamples(), record.draft.offset().position);
    }
    switch (outcome) {
      case WRITTEN -> {
        deliveredMessages += record.draft.endedMessages();
        deliveredSamples += record.draft.samples();
      }
      case FILTERED -> {}
      case REFUSED -> refuse(record, reason);
      case UNSENT -> {
        wasHeld = true;
        sender.hold(number, before);
        owner.sendAgain(record.again(), reason);
        return;
      }
    }
    if (--unconfirmed == 0) {
      settle();
    }
  }

  private void refuse(SubmittedRecord record, String reason) {
    Draft draft = record.draft;
    owner.reportLater(record, reason);
    if (draft.samples() == 0) {
      return;
    }
    messages -= draft.endedMessages();
    listener.onRefused(draft, record.gap == 0);
    sender.refuse(draft, reason);
    long gap = record.gap + draft.samples();
    // On the task's thread, the worker has not yet come to the records after this one.
    boolean isInOrder = owner.isTaskThread();
    if (isInOrder && record.next != null) {
      record.next.gap += gap;
      listener.markGap(record.next.headers(), record.next.gap);
    } else {
      sender.markLater(gap, !isInOrder || sender.lastBatchWithSamples != number);
    }
  }

  synchronized void skipUnconfirmed() {
    if (unconfirmed > 0 && !wasHeld) {
      unconfirmed = 0;
      submission.refused().add(unsettledSamples, end == null ? 0 : end.position);
      settle();
    }
  }

  synchronized boolean isSettled() {
    return unconfirmed == 0;
  }

  private void settle() {
    int skippedMessages = messages - deliveredMessages;
    listener.onSettled(deliveredMessages, skippedMessages, deliveredSamples, firstArrivalNanos);
    before = null;
    if (wasHeld) {
      sender.release(number);
    }
    sender.acknowledgements.confirm(ticket);
  }
}
