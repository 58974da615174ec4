package io.rdmaconnect.cli.recording;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.connector.records.RunRecord;
import io.rdmaconnect.formats.Signals;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run's part of a window. It can be read more than once, and tells what its last reading
 * lacked.
 */
public final class Track {
  private final Cluster cluster;
  private final StoredRun run;
  private final RunClock clock;
  private final Window window;
  private final List<Span> spans;
  private final boolean readsToTheEnd;
  private final Consumer<RunKey> others;

  private @Nullable RunReader reader;
  private @Nullable StoredSample current;
  private Signals firstSignals = Signals.UNDECLARED;
  private long firstTime;
  private long time;
  private long previousTime;
  private long samples;
  private long gaps;
  private long missing;
  private long firstGapTime;
  private long repeats;
  private boolean steppedBack;

  Track(Cluster cluster, StoredRun run, RunClock clock, Window window, Consumer<RunKey> others) {
    this.cluster = cluster;
    this.run = run;
    this.clock = clock;
    this.window = window;
    this.others = others;
    var search = new WindowSearch(cluster, run, clock);
    spans = search.narrowTo(window);
    readsToTheEnd = search.stepsBack();
  }

  public StoredRun run() {
    return run;
  }

  /** The signals of its first sample in the window. */
  public Signals signals() {
    return firstSignals;
  }

  /** The sample that was read last. */
  public StoredSample current() {
    return Objects.requireNonNull(current);
  }

  /** That sample's time, or before the first sample its time. */
  public long time() {
    return time;
  }

  /** Looks at the first sample, and returns false if the window has none. */
  boolean peek() {
    boolean found = advance();
    if (found) {
      firstSignals = current().signals;
      firstTime = time;
      rewind();
    }
    return found;
  }

  void rewind() {
    close();
    time = firstTime;
  }

  boolean isBeingRead() {
    return reader != null;
  }

  /** Moves to the next sample in the window, and returns false after the last. */
  boolean advance() {
    if (reader == null) {
      reader = new RunReader(cluster, run, spans, others);
      samples = gaps = missing = repeats = 0;
      previousTime = Long.MIN_VALUE;
    }
    long known = reader.repeats();
    for (; (current = reader.next()) != null; known = reader.repeats()) {
      time = clock.timeOf(current);
      steppedBack |= time < previousTime;
      if (time >= window.from() && previousTime < window.to()) {
        repeats += reader.repeats() - known;
        countGap(reader.missingBefore());
      }
      previousTime = time;
      if (time >= window.from() && time < window.to()) {
        samples++;
        return true;
      }
      if (time >= window.to() && !readsToTheEnd) {
        break;
      }
    }
    if (current == null && previousTime >= window.from() && previousTime < window.to()) {
      repeats += reader.repeats() - known;
    }
    close();
    return false;
  }

  /** Moves on through the current sample's block, and gives what it passed, or null if nothing. */
  @Nullable SampleColumns advanceInBlock() {
    SampleColumns columns =
        reader == null || clock.byArrival() ? null : reader.nextColumns(clock.shift(), window.to());
    if (columns != null) {
      samples += columns.count();
      time = clock.timeOf(current());
      previousTime = time;
    }
    return columns;
  }

  private void countGap(long length) {
    if (length > 0) {
      firstGapTime = gaps++ == 0 ? time : firstGapTime;
      missing += Math.min(length, Long.MAX_VALUE - missing);
    }
  }

  void close() {
    if (reader != null) {
      reader.close();
      reader = null;
    }
  }

  /** What a user must know of the samples that were read. */
  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    String name = SafeText.quote(run.stream());
    if (gaps > 0) {
      warnings.add(
          "%s has %d gaps in this window, with %d samples missing. The first ends at %s."
              .formatted(name, gaps, missing, window.describe(firstGapTime)));
    }
    if (repeats > 0) {
      warnings.add("Left out %d repeated samples of %s.".formatted(repeats, name));
    }
    if (steppedBack || readsToTheEnd) {
      warnings.add(
          "The clock of %s steps back, so a time can occur twice. Its samples are in the order of their sequence."
              .formatted(name));
    }
    if (run.record != null && run.record.progress().state() != RunRecord.State.COMPLETE) {
      RunRecord.Progress recorded = run.record.progress();
      warnings.add(
          "The run of %s is %s%s."
              .formatted(
                  name,
                  recorded.state().word(),
                  recorded.missing() > 0
                      ? ": it lacks " + recorded.missing() + " samples in all"
                      : ""));
    }
    if (run.record != null && window.isEverything() && samples < run.record.progress().samples()) {
      warnings.add(
          "Kafka holds only %d of the %d samples that were recorded of %s."
              .formatted(samples, run.record.progress().samples(), name));
    }
    return warnings;
  }
}
