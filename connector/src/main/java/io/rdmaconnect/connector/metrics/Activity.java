package io.rdmaconnect.connector.metrics;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * What a stream or a task has been doing lately: its rate, its last sample and its last rejection.
 */
public final class Activity {
  /** Something that happened within this time is going on now. */
  private static final long RECENT_NANOS = Duration.ofSeconds(5).toNanos();

  private static final long WINDOW_NANOS = Duration.ofSeconds(2).toNanos();

  private final LongSupplier nanoClock;
  private long samples;
  private long lastSampleNanos;

  // The rate is taken since the earlier of two marks, and so over two to four seconds.
  private long earlierMarkNanos;
  private long earlierMarkSamples;
  private long markNanos;
  private long markSamples;

  private String lastRejection = "";
  private long lastRejectionNanos;

  public Activity() {
    this(System::nanoTime);
  }

  Activity(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  public synchronized void onSamples(long count) {
    if (count == 0) {
      return;
    }
    long now = nanoClock.getAsLong();
    boolean resumes = !isFlowing(now);
    samples += count;
    lastSampleNanos = now;
    if (resumes || now - markNanos >= WINDOW_NANOS) {
      earlierMarkNanos = resumes ? now : markNanos;
      earlierMarkSamples = resumes ? samples : markSamples;
      markNanos = now;
      markSamples = samples;
    }
  }

  public synchronized void onRejection(String reason) {
    lastRejection = reason;
    lastRejectionNanos = nanoClock.getAsLong();
  }

  /** For a link or a stream that has a peer. */
  public synchronized Condition condition() {
    long now = nanoClock.getAsLong();
    if (isFlowing(now)) {
      return Condition.STREAMING;
    }
    boolean rejectedLast =
        !lastRejection.isEmpty()
            && (samples == 0 || lastRejectionNanos - lastSampleNanos > RECENT_NANOS);
    return rejectedLast ? Condition.REJECTING : Condition.IDLE;
  }

  synchronized double samplesPerSecond() {
    long nanos = lastSampleNanos - earlierMarkNanos;
    return isFlowing(nanoClock.getAsLong()) && nanos > 0
        ? (double) (samples - earlierMarkSamples) * 1e9 / (double) nanos
        : 0;
  }

  /** It is -1 before the first sample. */
  synchronized double lastSampleAgeSeconds() {
    return samples == 0 ? -1 : (double) (nanoClock.getAsLong() - lastSampleNanos) / 1e9;
  }

  synchronized String lastRejection() {
    return lastRejection;
  }

  private boolean isFlowing(long nowNanos) {
    return samples > 0 && nowNanos - lastSampleNanos < RECENT_NANOS;
  }
}
