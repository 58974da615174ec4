package io.rdmaconnect.cli.recording;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.common.SafeText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A window of some runs. It gives their samples merged in time, and holds none but the next of
 * each.
 */
public final class Recording implements AutoCloseable {
  private static final int MAX_OVERLOOKED = 5;

  private final Console console;
  private final Window window;
  private final List<Track> tracks = new ArrayList<>();
  private final List<Track> empty = new ArrayList<>();
  private final Set<RunKey> overlooked = new LinkedHashSet<>();
  private final Queue<Track> queue =
      new PriorityQueue<>(
          Comparator.comparingLong(Track::time).thenComparing(track -> track.run().stream()));
  private @Nullable Track taken;

  Recording(
      Cluster cluster,
      List<StoredRun> runs,
      @Nullable Moment from,
      @Nullable Moment to,
      Predicate<RunKey> isOverlooked) {
    console = cluster.console;
    Map<StoredRun, RunClock> clocks = new LinkedHashMap<>();
    for (StoredRun run : runs) {
      RunClock.of(run, cluster)
          .ifPresentOrElse(
              clock -> clocks.put(run, clock),
              () ->
                  console.say(
                      "Kafka holds no sample of %s. If it had any, retention has taken them, or a transform has moved them."
                          .formatted(run)));
    }
    long zero =
        clocks.values().stream()
            .mapToLong(RunClock::start)
            .min()
            .orElseThrow(() -> Failure.of("There is nothing to read."));
    window =
        new Window(
            zero,
            from == null ? Long.MIN_VALUE : from.on(zero),
            to == null ? Long.MAX_VALUE : to.on(zero));
    Consumer<RunKey> others =
        key -> {
          if (overlooked.size() < MAX_OVERLOOKED && isOverlooked.test(key)) {
            overlooked.add(key);
          }
        };
    clocks.forEach(
        (run, clock) -> {
          explain(run, clock, clocks.size() > 1, cluster);
          var track = new Track(cluster, run, clock, window, others);
          (track.peek() ? tracks : empty).add(track);
        });
    if (tracks.isEmpty()) {
      empty.forEach(track -> track.warnings().forEach(console::say));
      throw Failure.of(
          "The window holds no samples. Check --from and --to: they count from the first sample, at %s."
              .formatted(Instant.EPOCH.plusNanos(zero)));
    }
    tracks.sort(Comparator.comparing(track -> track.run().stream()));
    rewind();
  }

  private void explain(StoredRun run, RunClock clock, boolean isOneOfSeveral, Cluster cluster) {
    String name = SafeText.quote(run.stream());
    if (clock.byArrival()) {
      console.say(
          "The samples of %s carry no time, so their time of arrival is used.".formatted(name));
    } else if (clock.shift() != 0 && isOneOfSeveral) {
      console.say(
          "The clock of %s starts near zero, so it is aligned by time of arrival. It starts at %s."
              .formatted(name, window.describe(clock.start())));
    }
    if (clock.firstHeld() > clock.start()
        && clock.firstHeld() > window.from()
        && clock.start() < window.to()) {
      console.say(
          "Retention has taken part of this window: Kafka holds %s only from %s on."
              .formatted(name, window.describe(clock.firstHeld())));
    } else if (run.record == null && isCutShort(run, cluster)) {
      console.say(
          "Retention has taken the oldest records of this topic, so %s may have begun before the first sample that is left."
              .formatted(name));
    }
  }

  private static boolean isCutShort(StoredRun run, Cluster cluster) {
    Span first = run.spans.getFirst();
    return cluster.spansOf(first.partition().topic()).stream()
        .anyMatch(whole -> whole.partition().equals(first.partition()) && whole.start() > 0);
  }

  public Window window() {
    return window;
  }

  /** The runs that have samples in the window, by their streams' names. */
  public List<Track> tracks() {
    return Collections.unmodifiableList(tracks);
  }

  /** Goes back to the window's start. */
  public void rewind() {
    queue.clear();
    taken = null;
    tracks.forEach(Track::rewind);
    queue.addAll(tracks);
  }

  /** The track whose current sample is the next in time, or null at the window's end. */
  public @Nullable Track next() {
    if (taken != null && taken.advance()) {
      if (queue.isEmpty()) {
        return taken;
      }
      queue.add(taken);
    }
    // A track takes a consumer only when its time has come.
    while ((taken = queue.poll()) != null && !taken.isBeingRead()) {
      if (taken.advance()) {
        break;
      }
    }
    return taken;
  }

  /**
   * Takes at once the samples that follow the current one in its block, as far as that is possible.
   * After null, {@link #next} gives them.
   */
  public @Nullable SampleColumns nextColumns() {
    return taken == null || !queue.isEmpty() ? null : taken.advanceInBlock();
  }

  /** Says what the window lacks, once it has been read. */
  public void sayWarnings() {
    tracks.forEach(track -> track.warnings().forEach(console::say));
    empty.stream()
        .map(track -> track.run().stream())
        .distinct()
        .filter(stream -> tracks.stream().noneMatch(track -> track.run().stream().equals(stream)))
        .forEach(stream -> console.say(SafeText.quote(stream) + " has no samples in this window."));
    for (RunKey key : overlooked) {
      console.say(
          "Left out run %d of %s, which the search of the topic missed. Read it with --run %d."
              .formatted(key.run(), SafeText.quote(key.stream()), key.run()));
    }
  }

  @Override
  public void close() {
    tracks.forEach(Track::close);
  }
}
