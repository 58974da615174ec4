package io.rdmaconnect.cli.up;

import io.rdmaconnect.common.Bytes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Warns while a disk fills, and says when to stop recording: a broker dies on a full disk. */
final class DiskWatch {
  /** More than the worker can write between two looks and while it stops. */
  static final long RESERVE_BYTES = 512L << 20;

  private static final long RESUME_BYTES = 2 * RESERVE_BYTES;
  private static final Duration WINDOW = Duration.ofMinutes(1);
  private static final List<Duration> WARNINGS =
      List.of(
          Duration.ofDays(7),
          Duration.ofDays(1),
          Duration.ofHours(4),
          Duration.ofHours(1),
          Duration.ofMinutes(10));

  private final Path folder;
  private final Consumer<String> say;
  private long windowStartNanos;
  private long windowStartBytes = -1;
  private long warningsGiven;
  private boolean full;

  DiskWatch(Path folder, Consumer<String> say) {
    this.folder = folder;
    this.say = say;
  }

  /** Returns whether there is room to record. */
  boolean observe(long nowNanos, long freeBytes) {
    if (!full && freeBytes < RESERVE_BYTES) {
      full = true;
      say.accept(
          "NOT RECORDING: the disk of %s has only %s free, so the worker is stopped. Ring senders wait, and other links lose their samples. The broker runs on, so you can export runs to another disk. Free some space, or move the folder to a larger disk. Recording goes on by itself at %s free."
              .formatted(folder, Bytes.describe(freeBytes), Bytes.describe(RESUME_BYTES)));
    } else if (full && freeBytes >= RESUME_BYTES) {
      full = false;
      say.accept(
          "The disk has %s free, so recording goes on.".formatted(Bytes.describe(freeBytes)));
    }
    Duration elapsed = Duration.ofNanos(nowNanos - windowStartNanos);
    if (windowStartBytes < 0 || elapsed.compareTo(WINDOW) >= 0) {
      if (!full && freeBytes < windowStartBytes) {
        forecast(freeBytes, (windowStartBytes - freeBytes) / (double) elapsed.toSeconds());
      }
      // Space that was freed makes the earlier warnings void.
      if (windowStartBytes >= 0 && freeBytes > windowStartBytes + RESERVE_BYTES) {
        warningsGiven = 0;
      }
      windowStartNanos = nowNanos;
      windowStartBytes = freeBytes;
    }
    return !full;
  }

  private void forecast(long freeBytes, double bytesPerSecond) {
    Duration left = Duration.ofSeconds((long) ((freeBytes - RESERVE_BYTES) / bytesPerSecond));
    long due = WARNINGS.stream().filter(warning -> left.compareTo(warning) < 0).count();
    if (due > warningsGiven) {
      warningsGiven = due;
      say.accept(
          "The disk of %s fills by %s a second. At that rate recording stops in %d h %d min. Free some space, or keep --data on a larger disk."
              .formatted(
                  folder,
                  Bytes.describe((long) bytesPerSecond),
                  left.toHours(),
                  left.toMinutesPart()));
    }
  }
}
