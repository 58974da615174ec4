package io.rdmaconnect.cli.recording;

import io.rdmaconnect.connector.records.RunRecord;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/**
 * Puts a run's samples on the line of time that all runs share, in nanoseconds since 1970.
 *
 * @param byArrival whether the samples carry no time, so that their arrival stands in for it
 * @param shift what is added to {@code origin_ns}: 0, unless that clock starts near zero
 * @param start the time of the run's first sample, which Kafka may no longer hold
 * @param firstHeld the time of the first one that it does hold
 */
record RunClock(boolean byArrival, long shift, long start, long firstHeld) {
  /** No time of day is this early, and no simulation is this long. */
  private static final long NEAR_ZERO_NANOS = Duration.ofDays(3650).toNanos();

  /** Samples of a run that all have the time 0 show that its format has none. */
  private static final int TIMELESS_SAMPLES = 1000;

  /** Empty if Kafka holds no sample of the run. */
  static Optional<RunClock> of(StoredRun run, Cluster cluster) {
    try (var reader = new RunReader(cluster, run, run.firstSpans(cluster), _ -> {})) {
      StoredSample next = reader.next();
      if (next == null) {
        return Optional.empty();
      }
      long heldOrigin = next.sample.originNanos();
      long heldArrival = next.arrivalNanos;
      int timeless = 0;
      while (next != null && next.sample.originNanos() == 0 && ++timeless < TIMELESS_SAMPLES) {
        next = reader.next();
      }
      RunRecord.Progress recorded = run.record == null ? null : run.record.progress();
      long arrival = recorded == null ? heldArrival : recorded.startedNanos();
      if (timeless > 1 && (next == null || timeless == TIMELESS_SAMPLES)) {
        return Optional.of(new RunClock(true, 0, Math.min(arrival, heldArrival), heldArrival));
      }
      long origin =
          recorded == null
              ? heldOrigin
              : Objects.requireNonNullElse(recorded.firstOriginNanos(), heldOrigin);
      long shift = origin > -NEAR_ZERO_NANOS && origin < NEAR_ZERO_NANOS ? arrival - origin : 0;
      return Optional.of(new RunClock(false, shift, origin + shift, heldOrigin + shift));
    }
  }

  long timeOf(StoredSample stored) {
    return byArrival ? stored.arrivalNanos : stored.sample.originNanos() + shift;
  }
}
