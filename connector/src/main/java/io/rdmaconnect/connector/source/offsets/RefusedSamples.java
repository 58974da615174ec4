package io.rdmaconnect.connector.source.offsets;

import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Counts a run's samples that the worker was given and Kafka does not have. The worker may tell of
 * one after its connection or its run has ended. Any thread may use it.
 */
public final class RefusedSamples {
  private static final int MAX_REMEMBERED = 1024;

  /** The newest, by the position after them. An offset must not count what lies past it. */
  private final NavigableMap<Long, Long> newest = new TreeMap<>();

  private long total;

  synchronized void add(long samples, long positionAfter) {
    total += samples;
    newest.merge(positionAfter, samples, Long::sum);
    if (newest.size() > MAX_REMEMBERED) {
      newest.pollFirstEntry();
    }
  }

  synchronized void restore(long samples) {
    total = samples;
    newest.clear();
  }

  /** These counts, with all the samples that are now known to be refused. */
  public synchronized RunCounts settle(RunCounts counts) {
    return counts.withRefused(total);
  }

  synchronized RunCounts settleAt(long position, RunCounts counts) {
    return counts.withRefused(
        total - newest.tailMap(position, false).values().stream().reduce(0L, Long::sum));
  }
}
