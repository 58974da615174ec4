package io.rdmaconnect.connector.source.offsets;

import io.rdmaconnect.transport.InboundStream;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.Map;

/**
 * A {@code send} peer has no run id and never sends again what was lost. Its first sequence shows
 * whether it continues an earlier run, so that the gap can at least be reported.
 */
final class SendResume implements ResumeStrategy {
  private final String stream;
  private final int sequenceBits;
  private final Runnable onRestart;
  private final int maxPeers;
  private final Deque<Run> endedRuns = new ArrayDeque<>();
  private final BitSet slotsInUse = new BitSet();
  private boolean hadRun;
  private long lastId;

  SendResume(
      String stream, int sequenceBits, OffsetReader offsets, Runnable onRestart, int maxPeers) {
    this.stream = stream;
    this.sequenceBits = sequenceBits;
    this.onRestart = onRestart;
    this.maxPeers = maxPeers;
    Map<Integer, StreamOffset> slots = offsets.readSlotsNow(stream, maxPeers);
    hadRun = !slots.isEmpty();
    slots.forEach(
        (slot, stored) -> {
          if (stored.hasSequence) {
            Run run = newRun(stored.run, slot);
            run.sequences.continueFrom(stored.sequence);
            run.sequenceMayLag = true;
            run.sender.isResumed = true;
            run.counts = stored.counts;
            run.refused().restore(run.counts().refused());
            endedRuns.add(run);
          }
        });
  }

  private Run newRun(long id, int slot) {
    var run = new Run(id, StreamOffset.partition(stream, slot), sequenceBits);
    run.slot = slot;
    return run;
  }

  @Override
  public Run onConnect(InboundStream connection, int ownBits) {
    int slot = slotsInUse.nextClearBit(0);
    slotsInUse.set(slot);
    return newRun(newId(), slot);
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
      run.sender.isResumed = earlier.sender.isResumed;
      run.sequences.continueFrom(earlier.sequences.highest());
      run.counts = run.counts == null ? null : earlier.counts();
      run.sender.changeRun(earlier.refused());
      run.sender.lastOffset = offset(run, 0, 0);
      if (!slotsInUse.get(earlier.slot)) {
        slotsInUse.clear(run.slot);
        slotsInUse.set(earlier.slot);
        run.slot = earlier.slot;
        run.sender.partition = StreamOffset.partition(stream, run.slot);
      }
    } else if (hadRun) {
      onRestart.run();
    }
    hadRun = true;
  }

  @Override
  public void onSequenceRestart(Run run) {
    run.id = newId();
    run.sender.isResumed = false;
    run.sender.changeRun(new RefusedSamples());
    run.restore(RunCounts.ZERO);
  }

  /** The id is the time, which is new even if the stored offsets were lost. */
  private long newId() {
    lastId = Math.max(lastId + 1, System.currentTimeMillis());
    return lastId;
  }

  @Override
  public void onDisconnect(InboundStream connection, Run run) {
    slotsInUse.clear(run.slot);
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
