package io.rdmaconnect.cli.recording;

import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.connector.records.RunRecord;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Signals;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run, and the offsets that its samples lie within. Other runs' records may lie between them. */
public final class StoredRun {
  /** A ring sender's {@code rdma.run} is its run id plus the restarts of its sequence. */
  private static final long MAX_RESTARTS = 1 << 16;

  /** The clocks of the workers that took a run's samples may differ a little. */
  static final long CLOCK_SKEW_MILLIS = 2000;

  final RunKey key;
  final List<Span> spans;
  final @Nullable RunRecord record;

  StoredRun(RunKey key, List<Span> spans, @Nullable RunRecord record) {
    this.key = key;
    this.spans = spans;
    this.record = record;
  }

  /** Finds the offsets by the records' timestamps, which are their times of arrival. */
  public static StoredRun of(RunRecord record, Cluster cluster) {
    List<Integer> partitions = record.place().partitions();
    Long ended = record.progress().endedNanos();
    List<Span> spans = new ArrayList<>();
    for (Span whole : cluster.spansOf(record.place().topic())) {
      // Only the record of a run that one task saw from end to end is sure to list every partition.
      if (record.progress().state() != RunRecord.State.COMPLETE
          || record.place().isResumed()
          || partitions.isEmpty()
          || partitions.contains(whole.partition().partition())) {
        Span span =
            whole.from(cluster.offsetAt(whole, record.progress().startedNanos() / 1_000_000 - 1));
        spans.add(
            ended == null
                ? span
                : span.until(cluster.offsetAt(span, ended / 1_000_000 + CLOCK_SKEW_MILLIS)));
      }
    }
    spans.removeIf(span -> span.length() == 0);
    return new StoredRun(
        new RunKey(record.identity().stream(), record.identity().run()), spans, record);
  }

  /** The spans that its first sample may lie in. The rest may be long, and hold only other runs. */
  List<Span> firstSpans(Cluster cluster) {
    if (record == null || spans.size() < 2) {
      return spans;
    }
    long millis = record.progress().startedNanos() / 1_000_000 + CLOCK_SKEW_MILLIS;
    List<Span> found = new ArrayList<>();
    for (Span span : spans) {
      Span start = span.until(cluster.offsetAt(span, millis));
      try (var cursor = new SampleCursor(cluster, this, start, _ -> {})) {
        if (cursor.next() != null) {
          found.add(span);
        }
      }
    }
    return found.isEmpty() ? spans : found;
  }

  public String stream() {
    return key.stream();
  }

  public @Nullable RunRecord record() {
    return record;
  }

  /**
   * How often the sequence had restarted by a record with this key, or -1 if it is another run's.
   */
  long restartsAt(@Nullable RunKey other) {
    if (other == null) {
      return -1;
    }
    if (record == null || !record.identity().protocol().equals("ring")) {
      return key.equals(other) ? 0 : -1;
    }
    // A ring's run id is random, and its records may have their sender's keys.
    long restarts = other.run() - key.run();
    return restarts >= 0 && restarts < MAX_RESTARTS ? restarts : -1;
  }

  Signals recordedSignals() {
    try {
      return Signals.parse(record == null ? "" : record.identity().signals());
    } catch (FormatException e) {
      throw Failure.of("The record of " + this + " is damaged. " + e.getMessage(), e);
    }
  }

  @Override
  public String toString() {
    return "run " + key.run() + " of " + SafeText.quote(key.stream());
  }
}
