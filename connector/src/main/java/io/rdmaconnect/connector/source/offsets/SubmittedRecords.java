package io.rdmaconnect.connector.source.offsets;

import io.rdmaconnect.connector.worker.TransactionBoundaries;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Tracks a task's records from their creation until Kafka confirms them, and bounds how many are in
 * flight. A record that the producer fails through no fault of its own is submitted again.
 *
 * <p>Any thread may confirm a record, or call a method that says so. The rest belongs to the task's
 * thread.
 */
public final class SubmittedRecords {
  private static final long RETRY_NANOS = 1_000_000_000;

  /**
   * The records that wait for Kafka.
   *
   * @param nanos how long the oldest has waited
   * @param cause why the producer last failed one of them, or empty
   */
  public record Waiting(long nanos, Set<String> topics, String cause) {}

  private record Refusal(Batch.Listener listener, Draft draft, String reason) {}

  private final int maxRecords;
  private final long maxBytes;
  private final Thread taskThread = Thread.currentThread();
  private final TransactionBoundaries boundaries = new TransactionBoundaries();
  private final Gates gates = new Gates();
  private final List<Batch> open = new ArrayList<>();
  private List<SourceRecord> polled = new ArrayList<>();

  /** The batches that the worker has been given, from the oldest unsettled one on. */
  private final Deque<Batch> inFlight = new ConcurrentLinkedDeque<>();

  // Both hold only records in flight, and so have their bound.
  private final Queue<Refusal> refusals = new ConcurrentLinkedQueue<>();
  private final Queue<SubmittedRecord> unsent = new ConcurrentLinkedQueue<>();

  private volatile String unsentCause = "";
  private long lastRetryNanos = System.nanoTime() - RETRY_NANOS;
  private long recordsInFlight;
  private long heapBytes;
  private volatile long publishedHeapBytes;
  private long polls;
  private long finishedPolls;
  private long batchesAdded;
  private long batchesRemoved;

  /** Against the limit on records in flight, a record counts once for each of its samples. */
  public SubmittedRecords(int maxRecords, long maxBytes) {
    this.maxRecords = maxRecords;
    this.maxBytes = maxBytes;
  }

  /** Starts a poll: removes the batches that are done, and takes up the records that failed. */
  public void beginPoll() {
    long finished = boundaries.onPoll(polls++);
    if (finished > finishedPolls) {
      finishedPolls = finished;
      for (Batch batch : inFlight) {
        if (batch.lastPoll <= finished && batch.gated.get() == 0) {
          batch.skipUnconfirmed();
        }
      }
    }
    for (Batch oldest; (oldest = inFlight.peek()) != null; inFlight.remove()) {
      if (!oldest.isSettled()) {
        break;
      }
      recordsInFlight -= oldest.size();
      heapBytes -= oldest.heapBytes;
      batchesRemoved++;
      unsentCause = "";
    }
    if (!unsent.isEmpty() && System.nanoTime() - lastRetryNanos >= RETRY_NANOS) {
      lastRetryNanos = System.nanoTime();
      for (SubmittedRecord record; (record = unsent.poll()) != null; ) {
        polled.add(record);
      }
    }
    if (!gates.isEmpty()) {
      gates.release(this::pass);
    }
    for (Refusal refusal; (refusal = refusals.poll()) != null; ) {
      refusal.listener().reportRefusal(refusal.draft(), refusal.reason());
    }
  }

  /** Whether the task must apply backpressure, and take nothing more from the link. */
  public boolean isFull() {
    return recordsInFlight >= maxRecords || heapBytes >= maxBytes || !unsent.isEmpty();
  }

  /** A place after all that has been submitted so far, in this poll too. */
  public long mark() {
    return batchesAdded + open.size();
  }

  /** Whether every record before the mark had its outcome when this poll began. */
  public boolean isSettledTo(long mark) {
    return batchesRemoved >= mark;
  }

  /** Whether the worker holds no record, so that no confirmation can make room. */
  public boolean isIdle() {
    return inFlight.isEmpty();
  }

  /**
   * Counts, or with a negative number stops counting, the heap of a record that is being filled.
   */
  public void reserve(long bytes) {
    heapBytes += bytes;
  }

  /** This poll's batch for the sender. */
  public Batch batch(Sender sender, Batch.Listener listener) {
    if (sender.openBatch == null) {
      sender.openBatch = new Batch(this, sender, listener);
      open.add(sender.openBatch);
    }
    return sender.openBatch;
  }

  /** See {@link Gates#close}. */
  public Runnable closeGate(String stream) {
    return gates.close(stream);
  }

  public boolean hasGates() {
    return !gates.isEmpty();
  }

  /** Adds all that waits at a gate to this poll's records, as a task that ends must. */
  public void openGates() {
    gates.openAll();
    gates.release(this::pass);
  }

  private void pass(SubmittedRecord record) {
    record.batch.lastPoll = polls;
    record.batch.gated.decrementAndGet();
    polled.add(record);
  }

  public long gatedMessages() {
    return gates.messages();
  }

  /** Closes this poll's batches, and returns their records for the worker, or null if none. */
  public @Nullable List<SourceRecord> endPoll() {
    for (int i = 0; i < open.size(); i++) {
      Batch batch = open.get(i);
      batch.lastPoll = polls;
      batch.close();
      inFlight.add(batch);
      batchesAdded++;
      recordsInFlight += batch.size();
    }
    open.clear();
    publishedHeapBytes = heapBytes;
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

  /** Any thread: notes the worker's call of {@code commit}. See {@link TransactionBoundaries}. */
  public void onCommit() {
    boundaries.onCommit();
  }

  /** Any thread: the heap that the unconfirmed records took after the last poll. */
  public long heapBytes() {
    return publishedHeapBytes;
  }

  /** Any thread: null if no record has waited this long. */
  public @Nullable Waiting waitingLongerThan(long nanos) {
    long now = System.nanoTime();
    long longest = 0;
    Set<String> topics = new TreeSet<>();
    for (Batch batch : inFlight) {
      if (now - batch.openedNanos <= nanos) {
        break;
      }
      if (!batch.isSettled() && batch.gated.get() == 0) {
        longest = Math.max(longest, now - batch.openedNanos);
        topics.addAll(batch.topics);
      }
    }
    return topics.isEmpty() ? null : new Waiting(longest, topics, unsentCause);
  }

  void submit(SubmittedRecord record, long bytes) {
    if (!gates.isEmpty() && gates.hold(record)) {
      record.batch.gated.incrementAndGet();
    } else {
      polled.add(record);
    }
    heapBytes += bytes;
  }

  void sendAgain(SubmittedRecord record, String cause) {
    unsentCause = cause;
    unsent.add(record);
  }

  void reportLater(SubmittedRecord record, String reason) {
    refusals.add(new Refusal(record.batch.listener, record.draft, reason));
  }

  boolean isTaskThread() {
    return Thread.currentThread().equals(taskThread);
  }
}
