package io.rdmaconnect.cli.recording;

import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.connector.records.RunRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose what {@code export} and {@code replay} read. */
public final class WindowOptions {
  @Option(
      names = "--run",
      paramLabel = "NAME",
      description = "The runs with this name, or the one with this id.")
  @Nullable String run;

  @Option(
      names = "--topic",
      paramLabel = "TOPIC",
      description = "The runs in this topic, which needs no run records.")
  @Nullable String topic;

  @Option(names = "--stream", paramLabel = "NAME", description = "Only this stream. Repeatable.")
  List<String> streams = new ArrayList<>();

  @Option(
      names = "--from",
      paramLabel = "TIME",
      converter = Moment.Converter.class,
      description = "Such as 14s or 250ms from the first sample, or an ISO 8601 instant.")
  @Nullable Moment from;

  @Option(
      names = "--to",
      paramLabel = "TIME",
      converter = Moment.Converter.class,
      description = "The first time to leave out.")
  @Nullable Moment to;

  /** Checks what can be checked without Kafka. */
  public void check() {
    if (run == null && topic == null) {
      throw Failure.usage(
          "Say what to read with --run NAME or --topic TOPIC. 'rdma-connect runs' lists the runs.");
    }
    if (from != null
        && to != null
        && from.isInstant() == to.isInstant()
        && to.nanos() <= from.nanos()) {
      throw Failure.usage(
          "--to is not after --from. Both count from the first sample, as in --from 14s --to 16s.");
    }
  }

  public Recording open(Cluster cluster) {
    List<RunRecord> recorded =
        RunCatalog.read(
            cluster,
            each ->
                topic == null
                    ? isNamed(each)
                    : isNamed(each) && each.place().topic().equals(topic));
    // A topic may hold runs from before any was put on record.
    List<StoredRun> unrecorded =
        topic == null || (run != null && !recorded.isEmpty()) ? List.of() : survey(cluster, topic);
    List<StoredRun> runs = new ArrayList<>();
    recorded.forEach(each -> runs.add(StoredRun.of(each, cluster)));
    List<StoredRun> known = Stream.concat(runs.stream(), unrecorded.stream()).toList();
    runs.addAll(
        unrecorded.stream()
            .filter(
                each ->
                    isNamed(each.key)
                        && runs.stream().allMatch(other -> other.restartsAt(each.key) < 0))
            .toList());
    if (runs.isEmpty()) {
      throw noRuns(cluster);
    }
    Predicate<RunKey> isOverlooked =
        key ->
            topic != null
                && isNamed(key)
                && isChosen(key.stream())
                && known.stream().allMatch(each -> each.restartsAt(key) < 0);
    return new Recording(cluster, ofChosenStreams(runs), from, to, isOverlooked);
  }

  private List<StoredRun> survey(Cluster cluster, String name) {
    if (from == null && to == null) {
      return TopicSurvey.scan(cluster, name);
    }
    List<StoredRun> found = TopicSurvey.probe(cluster, name);
    List<String> named =
        found.stream().filter(each -> isNamed(each.key)).map(StoredRun::stream).toList();
    return !named.isEmpty() && named.containsAll(streams) ? found : TopicSurvey.scan(cluster, name);
  }

  private boolean isNamed(RunRecord record) {
    return record.identity().name().equals(run)
        || isNamed(new RunKey(record.identity().stream(), record.identity().run()));
  }

  private boolean isNamed(RunKey key) {
    return run == null || run.equals(Long.toString(key.run()));
  }

  private boolean isChosen(String stream) {
    return streams.isEmpty() || streams.contains(stream);
  }

  private List<StoredRun> ofChosenStreams(List<StoredRun> runs) {
    List<String> present = runs.stream().map(StoredRun::stream).distinct().sorted().toList();
    for (String stream : streams) {
      if (!present.contains(stream)) {
        throw Failure.of(
            "There is no stream %s here. There are: %s."
                .formatted(
                    SafeText.quote(stream), SafeText.shorten(String.join(", ", present), 500)));
      }
    }
    return runs.stream().filter(each -> isChosen(each.stream())).toList();
  }

  private Failure noRuns(Cluster cluster) {
    if (run == null) {
      return Failure.of(
          "The topic " + topic + " holds no samples. Check --topic, and the topic's retention.");
    }
    return topic == null && !RunCatalog.exists(cluster)
        ? RunCatalog.missing(cluster)
        : Failure.of(
            "No run has the name or id "
                + SafeText.quote(run)
                + ". 'rdma-connect runs' lists them.");
  }
}
