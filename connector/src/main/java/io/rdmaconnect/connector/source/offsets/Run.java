package io.rdmaconnect.connector.source.offsets;

import io.rdmaconnect.common.sequence.SequenceTracker;
import java.util.Map;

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

  Run(long id, Map<String, ?> partition, int sequenceBits) {
    this.id = id;
    sender = new Sender(partition, new StreamOffset(id, StreamOffset.NO_POSITION, 0, false, 0, 0));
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

  public void addMissed(long messages) {
    missedMessages += messages;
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

  /** Whether the gap just found is only an estimate. At most one gap is. */
  public boolean takeGapEstimated() {
    boolean estimated = sequenceMayLag;
    sequenceMayLag = false;
    return estimated;
  }

  StreamOffset offset(long position, int sample) {
    return new StreamOffset(
        id, position, sample, sequences.hasStarted(), sequences.highest(), restarts);
  }
}
