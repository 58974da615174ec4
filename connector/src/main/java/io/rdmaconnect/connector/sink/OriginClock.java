package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.records.RecordNames;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * Gives each sample its time in a replay by {@code origin_ns}. Each run has a clock of its own,
 * which may start anywhere and may step, so each is shifted onto one line of time that never does.
 */
final class OriginClock {
  private static final int MAX_RUNS = 4096;

  /** Clocks that are this far apart count from different zeros. */
  private static final double OTHER_EPOCH_NANOS = 86_400e9;

  /** A run that joins within this of where its arrival puts it shares the others' clock. */
  private static final double SAME_CLOCK_NANOS = 1e9;

  /** A pause that is this much longer than the arrivals show is a step of the clock. */
  private static final double STEP_AHEAD_NANOS = 10e9;

  private record RunKey(String topic, int partition, @Nullable Object run) {}

  private static final class Run {
    long shift;
    long origin;
    long arrival;
    long interval;
  }

  private final Map<RunKey, Run> runs =
      new LinkedHashMap<>(16, 0.75f, true) {
        private static final long serialVersionUID = 1;

        @Override
        protected boolean removeEldestEntry(Map.Entry<RunKey, Run> eldest) {
          return size() > MAX_RUNS;
        }
      };

  private boolean hasStarted;
  private boolean isPlaying;
  private long now;
  private long arrivalOfNow;

  /** Starts over, for a new peer. */
  void clear() {
    runs.clear();
    hasStarted = false;
    isPlaying = false;
  }

  long timeOf(SinkRecord record, long origin, long arrival) {
    Header header = record.headers().lastWithName(RecordNames.RUN_HEADER);
    Object id = header == null ? null : header.value();
    var key =
        new RunKey(
            record.originalTopic(),
            record.originalKafkaPartition(),
            id instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : id);
    Run run = runs.get(key);
    if (run == null) {
      run = new Run();
      run.shift = startOf(origin, arrival) - origin;
      runs.put(key, run);
    } else if (origin < run.origin
        || (double) origin - (double) run.origin
            > Math.max(0, (double) arrival - (double) run.arrival) + STEP_AHEAD_NANOS) {
      run.shift += run.origin + run.interval - origin;
    } else {
      run.interval = origin - run.origin;
    }
    run.origin = origin;
    run.arrival = arrival;
    return origin + run.shift;
  }

  private long startOf(long origin, long arrival) {
    if (!hasStarted) {
      hasStarted = true;
      now = origin;
      arrivalOfNow = arrival;
    }
    long byArrival = isPlaying ? now + Math.max(0, arrival - arrivalOfNow) : now;
    double apart = Math.abs((double) origin - (double) byArrival);
    return apart > (isPlaying ? SAME_CLOCK_NANOS : OTHER_EPOCH_NANOS) ? byArrival : origin;
  }

  void onSent(long time, long arrival) {
    if (!isPlaying || time > now) {
      isPlaying = true;
      now = time;
      arrivalOfNow = arrival;
    }
  }
}
