package io.rdmaconnect.cli.recording;

import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds where a window starts in a run's offsets, by bisection on the samples' own time. */
final class WindowSearch {
  /** Reading so many offsets costs no more than another seek. */
  private static final long NEAR = 512;

  /** The places at which a run's clock is checked for steps before any bisection. */
  private static final int CHECKS = 8;

  private record Probe(long offset, long restarts, long sequence, long time) {}

  private final Cluster cluster;
  private final StoredRun run;
  private final RunClock clock;
  private final TreeMap<Long, Probe> probes = new TreeMap<>();
  private boolean stepsBack;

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
    List<Span> narrowed = run.spans.stream().map(span -> narrow(span, window.from())).toList();
    return stepsBack ? run.spans : narrowed;
  }

  private Span narrow(Span span, long from) {
    probes.clear();
    long low = span.start();
    long high = span.end();
    try (var cursor = new SampleCursor(cluster, run, span, _ -> {})) {
      long stride = Math.max(1, span.length() / CHECKS);
      for (long at = span.start(); at < span.end(); at += stride) {
        probe(cursor, span.from(at).until(Math.min(span.end(), at + NEAR)));
      }
      probe(cursor, span.from(Math.max(span.start(), span.end() - NEAR / 8)));
      for (Probe known : probes.values()) {
        low = known.time() < from && known.offset() < high ? known.offset() : low;
        high = known.time() >= from ? Math.min(high, known.offset()) : high;
      }
      while (high - low > NEAR) {
        long middle = low + (high - low) / 2;
        Probe found = probe(cursor, new Span(span.partition(), middle, high));
        if (found == null || found.time() >= from) {
          high = middle;
        } else {
          low = found.offset();
        }
      }
    }
    Probe earlier = null;
    for (Probe later : probes.values()) {
      stepsBack |= earlier != null && isStepBack(earlier, later);
      earlier = later;
    }
    return span.from(low);
  }

  /** A repeat goes back too, but so does its sequence. */
  private static boolean isStepBack(Probe earlier, Probe later) {
    return later.time() < earlier.time()
        && (later.restarts() > earlier.restarts() || later.sequence() > earlier.sequence());
  }

  private @Nullable Probe probe(SampleCursor cursor, Span span) {
    cursor.seek(span);
    StoredSample first = cursor.next();
    if (first == null) {
      return null;
    }
    var probe =
        new Probe(first.offset, first.restarts, first.sample.sequence(), clock.timeOf(first));
    probes.put(probe.offset(), probe);
    return probe;
  }
}
