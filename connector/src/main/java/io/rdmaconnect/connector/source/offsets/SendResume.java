package io.rdmaconnect.connector.source.offsets;

import io.rdmaconnect.transport.InboundStream;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Map;

/**
 * A {@code send} peer has no run id and never sends again what was lost. Its first sequence shows
 * whether it continues an earlier run, so that the gap can at least be reported.
 */
final class SendResume implements ResumeStrategy {
  private final Map<String, String> partition;
  private final int sequenceBits;
  private final Runnable onRestart;
  private final int maxPeers;
  private final Deque<Run> endedRuns = new ArrayDeque<>();
  private boolean hadRun;
  private long lastId;

  SendResume(
      String stream, int sequenceBits, OffsetReader offsets, Runnable onRestart, int maxPeers) {
    partition = StreamOffset.partition(stream);
    this.sequenceBits = sequenceBits;
    this.onRestart = onRestart;
    this.maxPeers = maxPeers;
    StreamOffset stored = offsets.readNow(stream);
    hadRun = stored != null;
    if (stored != null && stored.hasSequence) {
      var run = new Run(stored.run, partition, sequenceBits);
      run.sequences.continueFrom(stored.sequence);
      run.sequenceMayLag = true;
      endedRuns.add(run);
    }
  }

  @Override
  public Run onConnect(InboundStream connection) {
    return new Run(newId(), partition, sequenceBits);
  }

  /** Several senders can share a name, so this continues the run that leaves the smallest gap. */
  @Override
  public void onFirstSample(Run run, boolean hasSequence, long sequence) {
    Run earlier =
        endedRuns.stream()
            .filter(each -> hasSequence && each.sequences.stepTo(sequence) >= 0)
            .min(Comparator.comparingLong(each -> each.sequences.stepTo(sequence)))
            .orElse(null);
    if (earlier != null) {
      endedRuns.remove(earlier);
      run.id = earlier.id;
      run.sequenceMayLag = earlier.sequenceMayLag;
      run.sequences.continueFrom(earlier.sequences.highest());
    } else if (hadRun) {
      onRestart.run();
    }
    hadRun = true;
  }

  @Override
  public void onSequenceRestart(Run run) {
    run.id = newId();
  }

  /** The id is the time, which is new even if the stored offsets were lost. */
  private long newId() {
    lastId = Math.max(lastId + 1, System.currentTimeMillis());
    return lastId;
  }

  @Override
  public void onDisconnect(InboundStream connection, Run run) {
    if (run.sequences.hasStarted()) {
      endedRuns.addFirst(run);
      if (endedRuns.size() > maxPeers) {
        endedRuns.removeLast();
      }
    }
  }

  @Override
  public StreamOffset offset(Run run, long position, int sample) {
    return run.offset(StreamOffset.NO_POSITION, 0);
  }
}
