package io.rdmaconnect.connector.source;

import io.rdmaconnect.transport.Acknowledgements;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.Resume;
import org.jspecify.annotations.Nullable;

/** One run of one sender: what the task has taken of it, and what Kafka has confirmed. */
final class Run {
  final SequenceTracker sequences;
  final Acknowledgements acknowledgements = new Acknowledgements(0, this::acknowledge);

  /** The first message that the task has not taken. */
  long nextPosition;

  /** How many samples of that message an earlier task got into Kafka. */
  int samplesToSkip;

  /** Messages dropped or rejected since the last one that was taken. */
  long missedMessages;

  /** Whether the highest sequence comes from a stored offset, which may lag behind the topic. */
  boolean sequenceMayLag;

  private final boolean ring;
  private long id;
  private long restarts;

  /** The sender's newest connection: confirmations outlive the one that their records came by. */
  private volatile @Nullable InboundStream connection;

  Run(long id, boolean ring, int sequenceBits) {
    this.id = id;
    this.ring = ring;
    sequences = new SequenceTracker(sequenceBits);
  }

  /** The value of the header {@code rdma.run}. */
  long mark() {
    return id + restarts;
  }

  /** Changes the mark. A ring's stays the same if its records are sent again after a crash. */
  void startOver(long freshId) {
    if (ring) {
      restarts++;
    } else {
      id = freshId;
    }
  }

  /** On {@code send}, takes up the count of a connection that has ended. */
  void continueFrom(Run earlier) {
    id = earlier.id;
    sequenceMayLag = earlier.sequenceMayLag;
    sequences.continueFrom(earlier.sequences.highest());
  }

  /**
   * Lets a ring sender go on after all that this task or Kafka has, and acknowledges what Kafka
   * has.
   */
  void resume(InboundStream stream, @Nullable StreamOffset stored) {
    long safe = stream.oldestPosition();
    if (stored != null && stored.run == id) {
      safe = Math.max(safe, stored.position);
      if (stored.position > nextPosition
          || (stored.position == nextPosition && stored.sample > samplesToSkip)) {
        moveTo(stored.position, stored.sample);
        restarts = stored.restarts;
        if (stored.hasSequence) {
          sequences.continueFrom(stored.sequence);
        }
      }
    }
    if (stream.oldestPosition() > nextPosition) {
      // The sender was told that these are safe, so they are no gap: the stored offset just lags.
      moveTo(stream.oldestPosition(), 0);
    }
    stream.resume(Resume.at(nextPosition));
    connection = stream;
    acknowledgements.confirm(acknowledgements.add(safe));
    stream.acknowledge(acknowledgements.safePosition());
  }

  private void moveTo(long position, int sample) {
    nextPosition = position;
    samplesToSkip = sample;
    missedMessages = 0;
    sequences.forget();
  }

  private void acknowledge(long position) {
    InboundStream stream = connection;
    if (stream != null) {
      stream.acknowledge(position);
    }
  }

  /** The offset of a record that ends just before this sample of this message. */
  StreamOffset offset(long position, int sample) {
    return new StreamOffset(
        id,
        ring ? position : StreamOffset.NO_POSITION,
        ring ? sample : 0,
        sequences.hasStarted(),
        sequences.highest(),
        restarts);
  }
}
