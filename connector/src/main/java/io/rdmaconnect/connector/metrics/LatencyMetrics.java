package io.rdmaconnect.connector.metrics;

import java.time.Duration;
import java.util.function.LongSupplier;

/** The latency attributes: a sum, a count, and the maximum of the last one to two minutes. */
public final class LatencyMetrics {
  private static final long WINDOW_NANOS = Duration.ofMinutes(1).toNanos();
  private static final double NANOS_PER_SECOND = 1e9;

  private final LongSupplier nanoClock;
  private double sumSeconds;
  private long count;
  private long windowStart;
  private long longestNow;
  private long longestBefore;

  public LatencyMetrics() {
    this(System::nanoTime);
  }

  LatencyMetrics(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
    windowStart = nanoClock.getAsLong();
  }

  public synchronized void addLatency(long nanos) {
    roll();
    long delay = Math.max(0, nanos);
    sumSeconds += (double) delay / NANOS_PER_SECOND;
    count++;
    longestNow = Math.max(longestNow, delay);
  }

  synchronized double getLatencySecondsSum() {
    return sumSeconds;
  }

  synchronized long getLatencyCount() {
    return count;
  }

  synchronized double getLatencySecondsMax() {
    roll();
    return (double) Math.max(longestNow, longestBefore) / NANOS_PER_SECOND;
  }

  private void roll() {
    long windows = (nanoClock.getAsLong() - windowStart) / WINDOW_NANOS;
    if (windows > 0) {
      longestBefore = windows == 1 ? longestNow : 0;
      longestNow = 0;
      windowStart += windows * WINDOW_NANOS;
    }
  }
}
