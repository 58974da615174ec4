package io.rdmaconnect.cli.receive;

import io.rdmaconnect.common.sequence.SequenceTracker;

/** The counts in the summary that {@code receive} prints. */
final class ReceiveMetrics {
  /** Lines written, or that would have been without {@code --quiet}. */
  long lines;

  long gaps;
  long missing;
  long repeats;
  long restarts;
  long rejected;
  long dropped;

  /** Times that a sink could not go on at the offset that was due. */
  long jumps;

  /** Lines that were skipped because the output already had them. */
  long alreadyWritten;

  /** Counts a step of a {@link SequenceTracker}, and returns how many samples it skipped. */
  long count(long step) {
    if (step == SequenceTracker.REPEAT) {
      repeats++;
    } else if (step == SequenceTracker.START_OVER) {
      restarts++;
    } else if (step > 0) {
      gaps++;
      missing += Math.min(step, Long.MAX_VALUE - missing);
    }
    return Math.max(step, 0);
  }

  String faults() {
    return "%s gaps (%s missing), %s repeats, %s restarts, %s rejected, %s dropped"
            .formatted(gaps, missing, repeats, restarts, rejected, dropped)
        + (alreadyWritten > 0 ? ", " + alreadyWritten + " already written" : "")
        + (jumps > 0 ? ", " + jumps + " jumps in Kafka's offsets" : "");
  }
}
