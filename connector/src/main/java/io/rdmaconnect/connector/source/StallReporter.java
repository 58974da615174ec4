package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.source.offsets.SubmittedRecords;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says so when Kafka confirms nothing. A worker's producer waits for ever and in silence, as for a
 * topic that does not exist, and holds up every stream of the task. A watchdog runs it.
 */
final class StallReporter implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(StallReporter.class);
  private static final long STALL_NANOS = Duration.ofSeconds(10).toNanos();
  private static final long REPEAT_NANOS = Duration.ofSeconds(30).toNanos();
  private static final int MAX_TOPICS_NAMED = 10;

  private final SourceConfig config;
  private final SubmittedRecords submitted;
  private final TopicInspector topics;
  private final boolean exactlyOnce;
  private volatile long lastPollNanos = System.nanoTime();
  private volatile String report = "";
  private volatile double seconds;
  private long reportedNanos;

  StallReporter(
      SourceConfig config, SubmittedRecords submitted, TopicInspector topics, boolean exactlyOnce) {
    this.config = config;
    this.submitted = submitted;
    this.topics = topics;
    this.exactlyOnce = exactlyOnce;
  }

  void onPoll(long nowNanos) {
    lastPollNanos = nowNanos;
  }

  /** The cause and remedy of the stall, or empty if there is none. */
  String report() {
    return report;
  }

  double seconds() {
    return seconds;
  }

  @Override
  public void run() {
    long now = System.nanoTime();
    SubmittedRecords.Waiting waiting = submitted.waitingLongerThan(STALL_NANOS);
    // A transaction may rightly stay open for long, but its worker goes on polling.
    if (waiting == null || (exactlyOnce && now - lastPollNanos < STALL_NANOS)) {
      if (!report.isEmpty()) {
        LOG.info("{}: Kafka confirms records again.", config.id());
      }
      report = "";
      seconds = 0;
      return;
    }
    if (report.isEmpty() || now - reportedNanos >= REPEAT_NANOS) {
      reportedNanos = now;
      report =
          "Records have waited %d s for Kafka, and hold up every stream of this task. %s"
              .formatted(Duration.ofNanos(waiting.nanos()).toSeconds(), explain(waiting));
      LOG.warn("{}: {}", config.id(), report);
    }
    seconds = waiting.nanos() / 1e9;
  }

  private String explain(SubmittedRecords.Waiting waiting) {
    boolean transformed = config.clients().hasTransforms();
    List<String> missing = transformed ? List.of() : topics.missing(waiting.topics());
    if (!missing.isEmpty()) {
      return ("The topic %s does not exist. Create it, or set topic.creation.default.partitions and"
              + " topic.creation.default.replication.factor. If a stream's name is mistyped, set"
              + " rdma.allowed.streams, which refuses it at connect.")
          .formatted(named(missing));
    }
    return ("They are for the topic %s%s. Check that the brokers and any schema registry are up,"
            + " that the topic exists, and that the connector may write to it. %s")
        .formatted(
            named(List.copyOf(waiting.topics())),
            transformed ? ", before transforms" : "",
            waiting.cause())
        .strip();
  }

  private static String named(List<String> topics) {
    return String.join(", ", topics.subList(0, Math.min(topics.size(), MAX_TOPICS_NAMED)));
  }
}
