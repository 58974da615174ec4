package io.rdmaconnect.cli.recording;

import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.connector.records.RunRecord;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.connect.errors.DataException;

/** The runs that {@code runs.topic} tells of. */
public final class RunCatalog {
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 8;

  private RunCatalog() {}

  public static boolean exists(Cluster cluster) {
    return !cluster.spansOf(cluster.runsTopic).isEmpty();
  }

  public static Failure missing(Cluster cluster) {
    return Failure.of(
        "There is no topic %s, so no run is on record. Set runs.topic=%s on the source, or give --runs-topic. To read a topic that has no run records, give --topic."
            .formatted(cluster.runsTopic, cluster.runsTopic));
  }

  /** What stands of each run that is wanted, in the order of their starts. */
  public static List<RunRecord> read(Cluster cluster, Predicate<RunRecord> wanted) {
    Map<String, RunRecord> runs = new HashMap<>();
    long bytes = 0;
    long foreign = 0;
    for (Span span : cluster.spansOf(cluster.runsTopic)) {
      try (var records = new SpanReader(cluster, span)) {
        for (ConsumerRecord<byte[], byte[]> record; (record = records.next()) != null; ) {
          if (record.value() == null) {
            runs.remove(cluster.values.text(record.topic(), record.key()));
            continue;
          }
          try {
            RunRecord run = RunRecord.of(cluster.values.read(record).data());
            // Only some of a run's records may name the topic that a transform chose.
            if (wanted.test(run) || runs.containsKey(run.key())) {
              bytes += runs.containsKey(run.key()) ? 0 : record.value().length;
              runs.merge(run.key(), run, RunRecord::followedBy);
            }
          } catch (DataException e) {
            foreign++;
          }
          if (bytes > MAX_BYTES) {
            throw Failure.of(
                "There are more runs than the heap holds. Choose some with --topic, or set JAVA_OPTS=-Xmx2g.");
          }
        }
      }
    }
    if (foreign > 0) {
      cluster.console.say(
          "%d records of %s are not those of runs, and were passed over. Check --runs-topic."
              .formatted(foreign, cluster.runsTopic));
    }
    return runs.values().stream()
        .filter(wanted)
        .sorted(
            Comparator.<RunRecord>comparingLong(run -> run.progress().startedNanos())
                .thenComparing(RunRecord::key))
        .toList();
  }
}
