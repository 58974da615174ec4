package io.rdmaconnect.cli.recording;

import io.rdmaconnect.cli.console.Failure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Finds the runs of a topic by its records' keys and headers, for when no run is on record. */
public final class TopicSurvey {
  private static final int PROBE_OFFSETS = 256;
  private static final int SMALL_OFFSETS = 20_000;
  private static final int MAX_RUNS = 10_000;

  private final Cluster cluster;
  private final RunKey.Reader keys;
  private final Map<RunKey, List<Span>> runs = new LinkedHashMap<>();

  /** From the first to the last record that was seen of each run, in the present partition. */
  private final Map<RunKey, Span> seen = new LinkedHashMap<>();

  private TopicSurvey(Cluster cluster) {
    this.cluster = cluster;
    keys = new RunKey.Reader(cluster.values);
  }

  /** Reads every record. */
  public static List<StoredRun> scan(Cluster cluster, String topic) {
    return new TopicSurvey(cluster).survey(topic, true);
  }

  /**
   * Reads a few places, and more only between two that show different runs. It can miss a short or
   * slow run that lies among the records of a long one.
   */
  static List<StoredRun> probe(Cluster cluster, String topic) {
    return new TopicSurvey(cluster).survey(topic, false);
  }

  private List<StoredRun> survey(String topic, boolean readsAll) {
    for (Span whole : cluster.spansOfNamed(topic)) {
      seen.clear();
      boolean isExact = readsAll || whole.length() <= SMALL_OFFSETS;
      try (var records = new SpanReader(cluster, whole)) {
        if (isExact) {
          read(records, whole);
        } else {
          Span inner = new Span(whole.partition(), whole.start(), whole.end() - PROBE_OFFSETS);
          bisect(
              records,
              inner,
              probe(records, whole, inner.start()),
              probe(records, whole, inner.end()));
        }
      }
      seen.forEach(
          (key, span) ->
              runs.computeIfAbsent(key, _ -> new ArrayList<>())
                  .add(isExact ? span : widened(key, span, whole)));
    }
    return runs.entrySet().stream()
        .map(run -> new StoredRun(run.getKey(), run.getValue(), null))
        .toList();
  }

  private void bisect(SpanReader records, Span span, Set<RunKey> atStart, Set<RunKey> atEnd) {
    if (atStart.equals(atEnd) && !atStart.isEmpty()) {
      return;
    }
    if (span.length() <= 8 * PROBE_OFFSETS) {
      read(records, span);
      return;
    }
    long middle = span.start() + span.length() / 2;
    Set<RunKey> atMiddle = probe(records, span, middle);
    bisect(records, span.until(middle), atStart, atMiddle);
    bisect(records, span.from(middle), atMiddle, atEnd);
  }

  private Set<RunKey> probe(SpanReader records, Span span, long offset) {
    return read(records, new Span(span.partition(), offset, offset + PROBE_OFFSETS));
  }

  private Set<RunKey> read(SpanReader records, Span span) {
    Set<RunKey> found = new HashSet<>();
    var progress = new Progress(cluster.console);
    records.seek(span);
    for (ConsumerRecord<byte[], byte[]> record; (record = records.next()) != null; ) {
      RunKey key = keys.of(record);
      if (key != null) {
        found.add(key);
        seen.merge(
            key,
            new Span(span.partition(), record.offset(), record.offset() + 1),
            (one, other) ->
                new Span(
                    one.partition(),
                    Math.min(one.start(), other.start()),
                    Math.max(one.end(), other.end())));
      }
      if (seen.size() + runs.size() > MAX_RUNS) {
        throw Failure.of(
            record.topic()
                + " has over 10,000 keys or runs. Is it one that the source wrote? Check --topic.");
      }
      if (progress.isDue()) {
        progress.say(
            "Looking for runs in %s: at offset %d of %d."
                .formatted(span.partition(), record.offset(), span.end()));
      }
    }
    return found;
  }

  /** A run may reach past where it was seen, but not into its stream's runs before and after. */
  private Span widened(RunKey key, Span span, Span whole) {
    Span widest = whole;
    for (Map.Entry<RunKey, Span> other : seen.entrySet()) {
      Span theirs = other.getValue();
      if (other.getKey().stream().equals(key.stream()) && theirs.end() <= span.start()) {
        widest = widest.from(Math.max(widest.start(), theirs.end()));
      } else if (other.getKey().stream().equals(key.stream()) && theirs.start() >= span.end()) {
        widest = widest.until(Math.min(widest.end(), theirs.start()));
      }
    }
    return widest;
  }
}
