package io.rdmaconnect.connector.source.offsets;

import io.rdmaconnect.connector.records.RunRecord.Progress;
import io.rdmaconnect.connector.records.RunRecord.State;
import io.rdmaconnect.transport.Tally;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run's counts up to one place in it. They travel in its offsets and in its sender's receipt, so
 * that the next task counts on exactly.
 *
 * @param startedNanos when its first message arrived, or 0 before that
 * @param samples the samples given to the worker, without repeats
 * @param gaps the samples missing between those
 * @param lost the messages that the source dropped or rejected. Most show in {@code gaps} too
 * @param lostAtEnd those of them that came after the last sample
 * @param refused the samples given to the worker that are not in Kafka
 * @param uncounted the messages that an earlier task took and left no count of
 */
public record RunCounts(
    long startedNanos,
    long firstOriginNanos,
    long samples,
    long gaps,
    long lost,
    long lostAtEnd,
    long refused,
    long uncounted) {
  public static final RunCounts ZERO = new RunCounts(0, 0, 0, 0, 0, 0, 0, 0);

  /** The names in a stored offset, in the order of {@link #numbers}. */
  static final List<String> FIELDS =
      List.of(
          "started_ns",
          "first_origin_ns",
          "samples",
          "gaps",
          "lost",
          "lost_at_end",
          "refused",
          "uncounted");

  static RunCounts of(long[] numbers) {
    return new RunCounts(
        numbers[0],
        numbers[1],
        numbers[2],
        numbers[3],
        numbers[4],
        numbers[5],
        numbers[6],
        numbers[7]);
  }

  long[] numbers() {
    return new long[] {
      startedNanos, firstOriginNanos, samples, gaps, lost, lostAtEnd, refused, uncounted
    };
  }

  public boolean hasStarted() {
    return startedNanos != 0;
  }

  /** For a run that ends with no message: its sender dropped them all. */
  public RunCounts startedBy(long nanos) {
    return withLost(0, nanos);
  }

  /** Takes the gap before a sample that is not yet counted. */
  public RunCounts withGap(long gap) {
    return new RunCounts(
        startedNanos, firstOriginNanos, samples, sum(gaps, gap), lost, 0, refused, uncounted);
  }

  RunCounts withSample(long gap, long originNanos, long arrivalNanos) {
    return new RunCounts(
        hasStarted() ? startedNanos : arrivalNanos,
        samples == 0 ? originNanos : firstOriginNanos,
        samples + 1,
        sum(gaps, gap),
        lost,
        0,
        refused,
        uncounted);
  }

  /** Takes samples that follow the last one with no gap. */
  RunCounts withConsecutive(int more) {
    return new RunCounts(
        startedNanos, firstOriginNanos, samples + more, gaps, lost, 0, refused, uncounted);
  }

  RunCounts withLost(long messages, long arrivalNanos) {
    return new RunCounts(
        hasStarted() ? startedNanos : arrivalNanos,
        firstOriginNanos,
        samples,
        gaps,
        lost + messages,
        lostAtEnd + messages,
        refused,
        uncounted);
  }

  RunCounts withRefused(long inAll) {
    return new RunCounts(
        startedNanos, firstOriginNanos, samples, gaps, lost, lostAtEnd, inAll, uncounted);
  }

  /** Takes each message for one sample, as nearly all are. */
  RunCounts withUncounted(long messages) {
    return new RunCounts(
        startedNanos, firstOriginNanos, samples, gaps, lost, 0, refused, uncounted + messages);
  }

  /**
   * The run's progress as it is put on record.
   *
   * @param unsent the records that the sender counts and that never came
   * @param endedNanos null while the run is open
   */
  public Progress progress(Tally tally, long unsent, @Nullable Long endedNanos) {
    // A gap shows most losses. The counts show those that a format with no sequence hides.
    long known =
        Math.max(sum(sum(gaps, lostAtEnd), tally.droppedAtEnd()), sum(lost, tally.dropped()));
    long missing = sum(sum(known, unsent), refused);
    State state =
        endedNanos == null
            ? State.OPEN
            : missing > 0
                ? State.INCOMPLETE
                : tally.isLast() && uncounted == 0 ? State.COMPLETE : State.UNVERIFIED;
    Long origin = samples > 0 ? firstOriginNanos : null;
    return new Progress(
        state,
        startedNanos,
        endedNanos,
        origin,
        Math.max(0, samples + uncounted - refused),
        missing);
  }

  /** A peer chooses its sequences, so a sum of gaps can pass any bound. */
  private static long sum(long one, long other) {
    return one + Math.min(other, Long.MAX_VALUE / 2 - Math.min(one, Long.MAX_VALUE / 2));
  }
}
