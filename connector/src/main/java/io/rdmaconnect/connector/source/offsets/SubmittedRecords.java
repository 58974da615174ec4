package io.rdmaconnect.connector.source.offsets;

import io.rdmaconnect.connector.worker.TrackedRecord;
import io.rdmaconnect.connector.worker.TransactionBoundaries;
import io.rdmaconnect.transport.Acknowledgements;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Tracks a task's records from their creation until Kafka confirms them. It limits how many are in
 * flight, and acknowledges to each sender the contiguous prefix that is confirmed.
 *
 * <p>One poll's records from one sender form a batch, which is counted and acknowledged as a whole,
 * so that the producer's thread has little to do for each record. Any thread may confirm a record
 * or call {@link #onCommit}. Everything else belongs to the task's thread.
 */
public final class SubmittedRecords {
  /** Is told of each batch once it is settled, which is when all its records have an outcome. */
  public interface Listener {
    void onSettled(int deliveredMessages, int skippedMessages, int samples, long firstArrivalNanos);
  }

  private final int maxRecords;
  private final TransactionBoundaries boundaries = new TransactionBoundaries();
  private final List<Batch> open = new ArrayList<>();
  private List<SourceRecord> polled = new ArrayList<>();

  /** The batches that the worker has been given, from the oldest unsettled one on. */
  private final Deque<Batch> inFlight = new ArrayDeque<>();

  private long recordsInFlight;
  private long batchesRemoved;

  /** Against the limit on records in flight, a record counts once for each of its samples. */
  public SubmittedRecords(int maxRecords) {
    this.maxRecords = maxRecords;
  }

  /** Starts a poll, and removes the batches that no longer count against the limit. */
  public void beginPoll() {
    long finished = boundaries.onPoll(batchesRemoved + inFlight.size());
    for (Batch oldest; (oldest = inFlight.peek()) != null; inFlight.remove()) {
      if (batchesRemoved < finished) {
        oldest.skipUnconfirmed();
      } else if (!oldest.isSettled()) {
        break;
      }
      recordsInFlight -= oldest.size();
      batchesRemoved++;
    }
  }

  /** Whether the task must apply backpressure, and take nothing from the link in this poll. */
  public boolean isFull() {
    return recordsInFlight >= maxRecords;
  }

  /** This poll's batch for the sender. */
  public Batch batch(Sender sender, Listener listener) {
    if (sender.openBatch == null) {
      sender.openBatch = new Batch(sender, listener);
      open.add(sender.openBatch);
    }
    return sender.openBatch;
  }

  /** Closes this poll's batches, and returns their records for the worker, or null if none. */
  public @Nullable List<SourceRecord> endPoll() {
    for (int i = 0; i < open.size(); i++) {
      Batch batch = open.get(i);
      batch.close();
      inFlight.add(batch);
      recordsInFlight += batch.size();
    }
    open.clear();
    if (polled.isEmpty()) {
      return null;
    }
    List<SourceRecord> records = polled;
    polled = new ArrayList<>(records.size());
    return records;
  }

  public boolean hasPolledRecords() {
    return !polled.isEmpty();
  }

  /** Notes the worker's call of {@code commit}. See {@link TransactionBoundaries}. */
  public void onCommit() {
    boundaries.onCommit();
  }

  /** One run of a sender. Its records may be confirmed after the connection that brought them. */
  public static final class Sender {
    private final Map<String, String> partition;
    private volatile LongConsumer newestConnection = _ -> {};
    private final Acknowledgements acknowledgements =
        new Acknowledgements(0, position -> newestConnection.accept(position));
    private @Nullable Batch openBatch;

    Sender(Map<String, String> partition) {
      this.partition = partition;
    }

    /** Acknowledges on this connection from now on. Kafka has all before the safe position. */
    void connect(LongConsumer connection, long safePosition) {
      newestConnection = connection;
      acknowledgements.confirm(acknowledgements.add(safePosition));
      connection.accept(acknowledgements.safePosition());
    }
  }

  /** Once closed, its fields are guarded by its own lock. */
  public final class Batch {
    private final Sender sender;
    private final Listener listener;
    private long nextPosition;
    private long firstArrivalNanos;
    private long ticket;
    private int size;
    private int unconfirmed;
    private int messages;
    private int deliveredMessages;
    private int deliveredSamples;

    private Batch(Sender sender, Listener listener) {
      this.sender = sender;
      this.listener = listener;
    }

    /** Adds a record to this poll's. That many of the link's messages end in it. */
    public void add(
        String topic,
        SchemaAndValue key,
        @Nullable Schema schema,
        @Nullable Object value,
        Headers headers,
        StreamOffset offset,
        long arrivalNanos,
        int endedMessages,
        int samples) {
      if (unconfirmed++ == 0) {
        firstArrivalNanos = arrivalNanos;
      }
      messages += endedMessages;
      size += Math.max(1, samples);
      nextPosition = offset.position;
      long millis = TimeUnit.NANOSECONDS.toMillis(arrivalNanos);
      polled.add(
          new TrackedRecord(sender.partition, offset, topic, key, schema, value, millis, headers) {
            private boolean confirmed;

            @Override
            protected void confirm(Outcome outcome) {
              synchronized (Batch.this) {
                if (!confirmed) {
                  confirmed = true;
                  count(outcome, endedMessages, samples);
                }
              }
            }
          });
    }

    /** Makes the batch's acknowledgement also cover messages that gave no record. */
    public void extendTo(long position) {
      nextPosition = position;
    }

    /** An empty batch counts as one record, so that the number of batches is bounded too. */
    private int size() {
      return Math.max(1, size);
    }

    private synchronized void close() {
      sender.openBatch = null;
      ticket = sender.acknowledgements.add(nextPosition);
      if (unconfirmed == 0) {
        settle();
      }
    }

    private void count(TrackedRecord.Outcome outcome, int endedMessages, int samples) {
      if (unconfirmed == 0) {
        return; // The record was already counted by skipUnconfirmed.
      }
      if (outcome == TrackedRecord.Outcome.WRITTEN) {
        deliveredMessages += endedMessages;
        deliveredSamples += samples;
      }
      if (--unconfirmed == 0) {
        settle();
      }
    }

    private synchronized void skipUnconfirmed() {
      if (unconfirmed > 0) {
        unconfirmed = 0;
        settle();
      }
    }

    private synchronized boolean isSettled() {
      return unconfirmed == 0;
    }

    private void settle() {
      int skippedMessages = messages - deliveredMessages;
      listener.onSettled(deliveredMessages, skippedMessages, deliveredSamples, firstArrivalNanos);
      sender.acknowledgements.confirm(ticket);
    }
  }
}
