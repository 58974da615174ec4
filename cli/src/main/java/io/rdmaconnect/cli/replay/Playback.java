package io.rdmaconnect.cli.replay;

import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.recording.Recording;
import io.rdmaconnect.cli.recording.Track;
import io.rdmaconnect.cli.send.RecordInput;
import io.rdmaconnect.cli.send.Schedule;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.transport.OutboundRecord;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A recording's records, each with the time at which it is due. It reads some way ahead, so that a
 * short window needs nothing of Kafka once it plays.
 */
final class Playback implements RecordInput, Schedule {
  private static final long MAX_AHEAD_BYTES = 16 << 20;
  private static final int RECORD_HEAP_BYTES = 160;

  /** A longer delay, as when the peer was away, is not caught up with: a burst could overrun it. */
  private static final long MAX_LAG_NANOS = 500_000_000;

  private static final long NOTABLE_LAG_NANOS = 20_000_000;

  /** A pause that is this much longer than the arrivals show is a step of the clock. */
  private static final double STEP_AHEAD_NANOS = 10e9;

  /** The time is recorded time since the replay's start. */
  private record Due(long nanos, OutboundRecord record) {}

  private final Recording recording;
  private final StreamEncoders encoders;
  private final double speed;
  private final Deque<Due> ahead = new ArrayDeque<>();
  private final Map<Track, Step> steps = new HashMap<>();
  private long passesLeft;
  private long aheadBytes;

  private boolean startsPass = true;
  private long elapsed;
  private long lastTime;
  private long lastInterval;

  private @Nullable Due current;
  private long given;
  private long startNanos;
  private long worstLagNanos;

  /** A track's last sample, and what the steps of its clock add up to. */
  private static final class Step {
    long time;
    long arrival;
    long interval;
    long shift;
  }

  Playback(Recording recording, StreamEncoders encoders, double speed, long passes) {
    this.recording = recording;
    this.encoders = encoders;
    this.speed = speed;
    passesLeft = passes;
    while (passesLeft > 0 && aheadBytes < MAX_AHEAD_BYTES) {
      readOne();
    }
  }

  private void readOne() {
    Track track = recording.next();
    if (track == null) {
      // The next pass begins where the next sample would have been.
      startsPass = true;
      steps.clear();
      if (--passesLeft > 0) {
        recording.rewind();
      }
      return;
    }
    Step step = follow(track);
    long time = step.time + step.shift;
    elapsed += startsPass ? lastInterval : Math.max(0, time - lastTime);
    lastTime = startsPass ? time : Math.max(time, lastTime);
    lastInterval = step.interval;
    startsPass = false;
    OutboundRecord record = encoders.encode(track);
    ahead.add(new Due(elapsed, record));
    aheadBytes += RECORD_HEAP_BYTES + record.valueLength();
  }

  private Step follow(Track track) {
    Step step = steps.get(track);
    long arrival = track.current().arrivalNanos();
    if (step == null) {
      step = new Step();
      steps.put(track, step);
    } else {
      double pause = (double) track.time() - (double) step.time;
      if (pause < 0
          || pause
              > Math.max(0, (double) (arrival - step.arrival))
                  + STEP_AHEAD_NANOS
                  + 2.0 * (double) step.interval) {
        step.shift += step.time + step.interval - track.time();
      } else {
        step.interval = track.time() - step.time;
      }
    }
    step.time = track.time();
    step.arrival = arrival;
    return step;
  }

  @Override
  public boolean advance() {
    try {
      for (int read = 0;
          passesLeft > 0 && (ahead.isEmpty() || (read < 2 && aheadBytes < MAX_AHEAD_BYTES));
          read++) {
        readOne();
      }
    } catch (FormatException e) {
      throw Failure.of(e.getMessage(), e);
    }
    current = ahead.poll();
    aheadBytes -= current == null ? 0 : RECORD_HEAP_BYTES + current.record().valueLength();
    return current != null;
  }

  @Override
  public long tryAcquire(long nowNanos) {
    if (speed == 0) {
      return 0;
    }
    long due = (long) ((double) Objects.requireNonNull(current).nanos() / speed);
    startNanos = given == 0 ? nowNanos : startNanos;
    long wait = due - (nowNanos - startNanos);
    if (wait > 0) {
      return wait;
    }
    given++;
    worstLagNanos = Math.max(worstLagNanos, -wait);
    startNanos = wait < -MAX_LAG_NANOS ? nowNanos - due : startNanos;
    return 0;
  }

  @Override
  public OutboundRecord record() {
    return Objects.requireNonNull(current).record();
  }

  @Override
  public String position() {
    return "The sample with origin_ns " + record().timestampNanos();
  }

  /** What to tell the user if the pace was not kept. */
  Optional<String> lateness() {
    return worstLagNanos < NOTABLE_LAG_NANOS
        ? Optional.empty()
        : Optional.of(
            "Samples left up to %d ms late: the peer, Kafka or this host was too slow for the pace."
                .formatted(worstLagNanos / 1_000_000));
  }
}
