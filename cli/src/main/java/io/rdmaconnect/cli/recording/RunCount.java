package io.rdmaconnect.cli.recording;

import io.rdmaconnect.connector.records.RunRecord;
import io.rdmaconnect.formats.Signals;
import java.util.Map;

/** What a topic itself holds of a run. The times are those of arrival. */
public record RunCount(
    long samples,
    long missing,
    long repeats,
    long firstNanos,
    long lastNanos,
    long firstOriginNanos,
    Signals signals) {
  public static RunCount of(StoredRun run, Cluster cluster) {
    var progress = new Progress(cluster.console);
    try (var reader = new RunReader(cluster, run, run.spans, _ -> {})) {
      StoredSample next = reader.next();
      if (next == null) {
        return new RunCount(0, 0, reader.repeats(), 0, 0, 0, Signals.UNDECLARED);
      }
      long first = next.arrivalNanos;
      long firstOrigin = next.sample.originNanos();
      Signals signals = next.signals;
      long samples = 0;
      long missing = 0;
      long last = first;
      for (; next != null; next = reader.next()) {
        samples++;
        missing += Math.min(reader.missingBefore(), Long.MAX_VALUE - missing);
        last = next.arrivalNanos;
        if (progress.isDue()) {
          progress.say("Counting %s: %d samples so far.".formatted(run, samples));
        }
      }
      return new RunCount(samples, missing, reader.repeats(), first, last, firstOrigin, signals);
    }
  }

  /** Only a complete run's count is exact. Another's is the least that Kafka had. */
  public boolean agreesWith(RunRecord.Progress recorded) {
    return recorded.state() == RunRecord.State.COMPLETE
        ? samples == recorded.samples() && missing == 0
        : samples >= recorded.samples();
  }

  /** The record of a run that has none, and whose sender's own count is therefore not known. */
  public RunRecord asRecordOf(StoredRun run) {
    return new RunRecord(
        new RunRecord.Identity(
            run.stream(), run.key.run(), "", Map.of(), signals.toString(), 0, ""),
        new RunRecord.Place(
            run.spans.getFirst().partition().topic(),
            run.spans.stream().map(span -> span.partition().partition()).toList(),
            false),
        new RunRecord.Progress(
            missing > 0 ? RunRecord.State.INCOMPLETE : RunRecord.State.UNVERIFIED,
            firstNanos,
            lastNanos,
            firstOriginNanos,
            samples,
            missing));
  }
}
