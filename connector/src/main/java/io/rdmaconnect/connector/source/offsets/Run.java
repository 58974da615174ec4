package io.rdmaconnect.connector.source.offsets;

import io.rdmaconnect.common.sequence.SequenceTracker;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One life of one sender, and how far the task has read it. */
public final class Run {
  public final Sender sender;
  final SequenceTracker sequences;
  long id;

  /** How often the sequence has started over while the id stayed the same. */
  long restarts;

  /** The first message that the task has not taken. */
  long nextPosition;

  /** How many samples of that message an earlier task already wrote to Kafka. */
  int writtenSamples;

  /** How many messages were dropped or rejected since the last record. */
  long missedMessages;

  /** Whether the highest sequence comes from a stored offset, which may lag behind the topic. */
  boolean sequenceMayLag;

  /** On {@code send}, which of its stream's stored offsets is this run's. */
  int slot;

  /** Null unless runs are recorded. */
  @Nullable RunCounts counts;

  Run(long id, Map<String, ?> partition, int sequenceBits) {
    this.id = id;
    sender = new Sender(partition, StreamOffset.start(id));
    sequences = new SequenceTracker(sequenceBits);
  }

  /** The value of the header {@code rdma.run}. */
  public long headerValue() {
    return id + restarts;
  }

  public long nextPosition() {
    return nextPosition;
  }

  /** How many samples of the message at this position are already in Kafka. */
  public int writtenSamples(long position) {
    return position == nextPosition ? writtenSamples : 0;
  }

  public void advanceTo(long position) {
    nextPosition = position;
    writtenSamples = 0;
  }

  public void addMissed(long messages, long arrivalNanos) {
    missedMessages += messages;
    counts = counts == null ? null : counts.withLost(messages, arrivalNanos);
  }

  public long id() {
    return id;
  }

  /** From now on it keeps the counts that a run's record needs. */
  public void keepCounts() {
    counts = counts();
  }

  public RunCounts counts() {
    return counts == null ? RunCounts.ZERO : counts;
  }

  /** Counts a sample that has taken this {@link #step}. */
  public void count(long step, long originNanos, long arrivalNanos) {
    if (counts != null && step != SequenceTracker.REPEAT) {
      counts = counts.withSample(Math.max(step, 0), originNanos, arrivalNanos);
    }
  }

  public RefusedSamples refused() {
    return sender.refused;
  }

  /** Its counts, with the samples that the worker is now known to have left out. */
  RunCounts settledCounts() {
    return refused().settle(counts());
  }

  /** Goes on from the counts of an offset or of an earlier connection, if it keeps any. */
  void restore(@Nullable RunCounts known) {
    if (counts != null && known != null) {
      counts = known;
      refused().restore(known.refused());
    }
  }

  public boolean hasSequences() {
    return sequences.hasStarted();
  }

  /**
   * Takes the next sample, and returns its step as {@link SequenceTracker} defines it. With no two
   * sequences to compare, the gap is the number of messages missed.
   */
  public long step(boolean hasSequence, long sequence) {
    boolean comparable = hasSequence && sequences.hasStarted();
    long bySequence = hasSequence ? sequences.advance(sequence) : 0;
    long step = comparable ? bySequence : missedMessages;
    missedMessages = 0;
    if (step == 0) {
      sequenceMayLag = false;
    }
    return step;
  }

  /** Takes and counts messages of one sample each, which all have the step 0, as the last had. */
  public void takeConsecutive(int messages) {
    sequences.continueFrom(sequences.highest() + messages);
    counts = counts == null ? null : counts.withConsecutive(messages);
    nextPosition += messages;
  }

  /** Whether the gap just found is only an estimate. At most one gap is. */
  public boolean takeGapEstimated() {
    boolean estimated = sequenceMayLag;
    sequenceMayLag = false;
    return estimated;
  }

  StreamOffset offset(long position, int sample) {
    return new StreamOffset(
        id, position, sample, sequences.hasStarted(), sequences.highest(), restarts, counts);
  }
}
