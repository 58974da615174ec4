package io.rdmaconnect.cli.recording;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds where a window starts in a run's offsets, by bisection on the samples' own time. */
final class WindowSearch {
  /** Reading so many offsets costs no more than another seek. */
  private static final long NEAR = 512;

  /** The places at which a run's clock is checked for steps before any bisection. */
  private static final int CHECKS = 8;

  private record Probe(long offset, long restarts, long sequence, long time, long millis) {}

  private final Cluster cluster;
  private final StoredRun run;
  private final RunClock clock;
  private boolean stepsBack;

  /**
   * The timestamps of the nearest records that were found before the window and after it. Samples
   * arrive in order, so the window's lie between them.
   */
  private long millisBefore = Long.MIN_VALUE;

  private long millisAfter = Long.MAX_VALUE;

  WindowSearch(Cluster cluster, StoredRun run, RunClock clock) {
    this.cluster = cluster;
    this.run = run;
    this.clock = clock;
  }

  /**
   * Whether the clock was seen to go back. Then a time can occur anywhere, and all must be read.
   */
  boolean stepsBack() {
    return stepsBack;
  }

  /** The run's spans, each starting shortly before the window. */
  List<Span> narrowTo(Window window) {
    if (window.isEverything()) {
      return run.spans;
    }
    Map<Span, SortedMap<Long, Probe>> probed = new LinkedHashMap<>();
    run.spans.forEach(span -> probed.put(span, check(span)));
    // A bisection would read the whole of a partition that holds only other runs.
    if (!probed.values().stream().allMatch(Map::isEmpty)) {
      probed.values().removeIf(Map::isEmpty);
    }
    List<Span> unseen = run.spans.stream().filter(span -> !probed.containsKey(span)).toList();
    List<Span> narrowed = new ArrayList<>();
    probed.forEach(
        (span, probes) -> {
          narrowed.add(span.from(bisect(span, probes, window.from())));
          if (!unseen.isEmpty() && window.to() != Long.MAX_VALUE) {
            bisect(span, probes, window.to());
          }
          learnFrom(probes.values(), window);
        });
    if (stepsBack) {
      return run.spans;
    }
    List<Span> rests =
        unseen.stream().map(span -> span.from(cluster.offsetAt(span, millisBefore))).toList();
    if (!rests.isEmpty() && millisAfter != Long.MAX_VALUE) {
      List<Span> near = new ArrayList<>(narrowed);
      rests.forEach(rest -> near.add(rest.until(cluster.offsetAt(rest, millisAfter))));
      // A record that was written late lies further on, among newer ones of other runs.
      if (!mayLackSamples(near, window)) {
        return near;
      }
    }
    narrowed.addAll(rests);
    return narrowed;
  }

  private boolean mayLackSamples(List<Span> spans, Window window) {
    try (var reader = new RunReader(cluster, run, spans, _ -> {})) {
      long restarts = -1;
      for (StoredSample next; (next = reader.next()) != null; restarts = next.restarts) {
        long time = clock.timeOf(next);
        // No sequence shows what lies before the first sample that is read, or before a restart.
        boolean isUnproven = next.restarts != restarts && time > clock.start();
        if (time >= window.from() && (isUnproven || reader.missingBefore() > next.markedGap)) {
          return true;
        }
        if (time >= window.to()) {
          break;
        }
      }
      return false;
    }
  }

  /** Looks at a few short stretches of the span. */
  private SortedMap<Long, Probe> check(Span span) {
    SortedMap<Long, Probe> probes = new TreeMap<>();
    try (var cursor = new SampleCursor(cluster, run, span, _ -> {})) {
      long stride = Math.max(1, span.length() / CHECKS);
      for (long at = span.start(); at < span.end(); at += stride) {
        probe(cursor, span.from(at).until(Math.min(span.end(), at + NEAR)), probes);
      }
      probe(cursor, span.from(Math.max(span.start(), span.end() - NEAR / 8)), probes);
    }
    return probes;
  }

  /** An offset shortly before the first sample of this time. */
  private long bisect(Span span, SortedMap<Long, Probe> probes, long time) {
    long low = span.start();
    long high = span.end();
    for (Probe known : probes.values()) {
      low = known.time() < time && known.offset() < high ? known.offset() : low;
      high = known.time() >= time ? Math.min(high, known.offset()) : high;
    }
    try (var cursor = new SampleCursor(cluster, run, span, _ -> {})) {
      while (high - low > NEAR) {
        long middle = low + (high - low) / 2;
        Probe found = probe(cursor, new Span(span.partition(), middle, high), probes);
        if (found == null || found.time() >= time) {
          high = middle;
        } else {
          low = found.offset();
        }
      }
    }
    return low;
  }

  private void learnFrom(Collection<Probe> probes, Window window) {
    Probe earlier = null;
    for (Probe later : probes) {
      if (later.time() < window.from()) {
        millisBefore = Math.max(millisBefore, later.millis() - StoredRun.CLOCK_SKEW_MILLIS);
      } else if (later.time() >= window.to()) {
        millisAfter = Math.min(millisAfter, later.millis() + StoredRun.CLOCK_SKEW_MILLIS);
      }
      stepsBack |= earlier != null && isStepBack(earlier, later);
      earlier = later;
    }
  }

  /** A repeat goes back too, but so does its sequence. */
  private static boolean isStepBack(Probe earlier, Probe later) {
    return later.time() < earlier.time()
        && (later.restarts() > earlier.restarts() || later.sequence() > earlier.sequence());
  }

  private @Nullable Probe probe(SampleCursor cursor, Span span, Map<Long, Probe> probes) {
    cursor.seek(span);
    StoredSample first = cursor.next();
    if (first == null) {
      return null;
    }
    var probe =
        new Probe(
            first.offset,
            first.restarts,
            first.sample.sequence(),
            clock.timeOf(first),
            cursor.millis());
    probes.put(probe.offset(), probe);
    return probe;
  }
}
