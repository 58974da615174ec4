package io.rdmaconnect.connector.source.offsets;

import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.Rejections;
import io.rdmaconnect.transport.Resume;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** A ring sender names its run, and waits to be told the position from which to send. */
final class RingResume implements ResumeStrategy {
  private static final int MAX_RUNS = 8;
  private static final String EARLIER_TASK =
      "The task has restarted since. The worker's log and error.topic have the cause.";

  private final Map<String, ?> partition;
  private final OffsetReader offsets;
  private final Runnable onRestart;
  private final SequencedMap<Long, Run> recentRuns = new LinkedHashMap<>();
  private @Nullable Run lastResumed;

  RingResume(String stream, OffsetReader offsets, Runnable onRestart) {
    partition = StreamOffset.partition(stream);
    this.offsets = offsets;
    this.onRestart = onRestart;
  }

  @Override
  public Run onConnect(InboundStream connection, int sequenceBits) {
    Run run =
        recentRuns.computeIfAbsent(connection.run(), id -> new Run(id, partition, sequenceBits));
    recentRuns.putLast(run.id, run);
    if (recentRuns.size() > MAX_RUNS) {
      recentRuns.pollFirstEntry();
    }
    // Read on every connect, since the sender may have been with another task in the meantime.
    offsets.readLater(connection, stored -> resume(connection, run, stored));
    return run;
  }

  /** Resumes after everything that this task or Kafka has, and acknowledges what Kafka has. */
  private void resume(InboundStream connection, Run run, @Nullable StreamOffset stored) {
    if (lastResumed != null ? lastResumed.id != run.id : stored != null && stored.run != run.id) {
      onRestart.run();
    }
    lastResumed = run;
    long oldest = connection.oldestPosition();
    long safe = oldest;
    Rejections known = connection.receipt().rejections();
    if (stored != null && stored.run == run.id) {
      if (stored.isAfter(oldest, 0)) {
        // The sender has not heard of the records up to the stored offset.
        known = known.orLater(new Rejections(stored.rejected, EARLIER_TASK));
      }
      safe = Math.max(safe, stored.position);
      goOnFrom(stored, run);
    }
    StreamOffset noted = OffsetNote.read(connection.receipt().note(), run.id, oldest);
    if (noted != null) {
      goOnFrom(noted, run);
      // A transaction's offset is made before the worker has told of what its transforms filtered.
      if (noted.counts != null && noted.counts.refused() > run.settledCounts().refused()) {
        run.refused().restore(noted.counts.refused());
      }
    }
    if (oldest > run.nextPosition) {
      // The sender was told that these are safe, so they are no gap: the stored offset just lags.
      run.restore(run.settledCounts().withUncounted(oldest - run.nextPosition));
      jump(run, oldest, 0);
    }
    if (run.nextPosition == safe) {
      run.sender.lastOffset = run.offset(safe, run.writtenSamples);
    }
    connection.resume(Resume.at(run.nextPosition));
    run.sender.connect(connection, safe, known);
  }

  private static void goOnFrom(StreamOffset offset, Run run) {
    if (offset.isAfter(run.nextPosition, run.writtenSamples)) {
      run.restore(
          offset.counts != null ? offset.counts : RunCounts.ZERO.withUncounted(offset.position));
      jump(run, offset.position, offset.sample);
      run.restarts = offset.restarts;
      if (offset.hasSequence) {
        run.sequences.continueFrom(offset.sequence);
      } else {
        run.missedMessages = run.counts().lostAtEnd();
      }
    }
  }

  private static void jump(Run run, long position, int sample) {
    run.sender.isResumed = true;
    run.nextPosition = position;
    run.writtenSamples = sample;
    run.missedMessages = 0;
    run.sequences.forget();
  }

  /** Counts instead of taking a new id, so records resent after a crash get the same header. */
  @Override
  public void onSequenceRestart(Run run) {
    run.restarts++;
  }

  @Override
  public void onDisconnect(InboundStream connection, Run run) {
    offsets.cancel(connection);
  }

  @Override
  public StreamOffset offset(Run run, long position, int sample) {
    return run.offset(position, sample);
  }
}
