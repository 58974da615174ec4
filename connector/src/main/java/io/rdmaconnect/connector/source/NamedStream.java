package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.metrics.Registration;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.StreamCounters;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** What the task keeps for one stream name, across its connections. */
final class NamedStream implements AutoCloseable {
  private static final int MAX_RUNS = 8;

  final String name;
  final String topic;
  final String errorTopic;
  final Map<String, String> partition;
  int openConnections;

  private final SourceConfig config;
  private final int sequenceBits;
  private final Tally taskTally;
  private final SequencedMap<Long, Run> ringRuns = new LinkedHashMap<>();
  private final Deque<Run> endedSendRuns = new ArrayDeque<>();
  private Metrics metrics;
  private boolean hadRun;
  private long lastRunId;

  private record Metrics(StreamCounters counters, Tally tally, Registration registration) {}

  NamedStream(InboundStream first, SourceConfig config, int sequenceBits, Tally taskTally) {
    this.config = config;
    this.sequenceBits = sequenceBits;
    this.taskTally = taskTally;
    name = first.name();
    topic = TopicNames.resolve(config.topic(), name);
    errorTopic = TopicNames.resolve(config.errorTopic(), name);
    partition = StreamOffset.partition(name);
    metrics = publish(config, first.counters(), taskTally);
  }

  private static Metrics publish(SourceConfig config, StreamCounters counters, Tally taskTally) {
    var tally = new Tally(taskTally);
    var bean = new SourceFigures.OfStream(counters, tally);
    return new Metrics(counters, tally, Registration.of(config.id(), counters.name(), bean));
  }

  Tally tally() {
    return metrics.tally();
  }

  /** The run of a new connection. */
  Run connect(InboundStream stream) {
    openConnections++;
    if (!stream.counters().equals(metrics.counters())) {
      // The link had forgotten the name. Both counts must start together, or they never balance.
      metrics = publish(config, stream.counters(), taskTally);
    }
    if (!config.isRing()) {
      return new Run(freshRunId(), false, sequenceBits);
    }
    Run run = ringRuns.computeIfAbsent(stream.run(), id -> new Run(id, true, sequenceBits));
    ringRuns.putLast(stream.run(), run);
    if (ringRuns.size() > MAX_RUNS) {
      ringRuns.pollFirstEntry();
    }
    return run;
  }

  /** Counts a ring sender that came with another run than the one before it. */
  void noteRingRun(long id, @Nullable StreamOffset stored) {
    if (hadRun ? lastRunId != id : stored != null && stored.run != id) {
      tally().add(Tally.Count.RESTARTS, 1);
    }
    hadRun = true;
    lastRunId = id;
  }

  /** On {@code send}, remembers where the task before this one had got to. */
  void recall(StreamOffset stored) {
    hadRun = true;
    var run = new Run(stored.run, false, sequenceBits);
    if (stored.hasSequence) {
      run.sequences.continueFrom(stored.sequence);
      run.sequenceMayLag = true;
      endedSendRuns.add(run);
    }
  }

  /**
   * On {@code send}, finds out from its first sample whether a connection goes on where an earlier
   * one ended. Several senders can share a name, so it takes the one that leaves the least gap.
   */
  void beginSendRun(Run run, boolean hasSequence, long sequence) {
    Run earlier =
        endedSendRuns.stream()
            .filter(each -> hasSequence && each.sequences.stepTo(sequence) >= 0)
            .min(Comparator.comparingLong(each -> each.sequences.stepTo(sequence)))
            .orElse(null);
    if (earlier != null) {
      endedSendRuns.remove(earlier);
      run.continueFrom(earlier);
    } else if (hadRun) {
      tally().add(Tally.Count.RESTARTS, 1);
    }
    hadRun = true;
  }

  void disconnect(Run run) {
    openConnections--;
    if (!config.isRing() && run.sequences.hasStarted()) {
      endedSendRuns.addFirst(run);
      if (endedSendRuns.size() > config.link().guards().maxPeers()) {
        endedSendRuns.removeLast();
      }
    }
  }

  /**
   * A {@code send} peer has no run id, so it gets the time: that is new even if offsets are lost.
   */
  long freshRunId() {
    if (!config.isRing()) {
      lastRunId = Math.max(lastRunId + 1, System.currentTimeMillis());
    }
    return lastRunId;
  }

  @Override
  public void close() {
    metrics.registration().close();
  }
}
