package io.rdmaconnect.cli.runs;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.console.TextTable;
import io.rdmaconnect.cli.recording.Cluster;
import io.rdmaconnect.cli.recording.KafkaOptions;
import io.rdmaconnect.cli.recording.RunCatalog;
import io.rdmaconnect.cli.recording.RunCount;
import io.rdmaconnect.cli.recording.StoredRun;
import io.rdmaconnect.cli.recording.TopicSurvey;
import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.connector.records.RunRecord;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Lists runs, and checks their records against the samples that Kafka holds. */
@Command(
    name = "runs",
    description =
        "Lists the runs that Kafka holds, each with its state: open, complete, incomplete or unverified.",
    footer = "%nExample: rdma-connect runs --verify")
public final class RunsCommand implements Callable<Integer> {
  private static final JsonMapper JSON = new JsonMapper();

  @Option(names = "--json", description = "Print one JSON object a line, with every field.")
  boolean json;

  @Option(
      names = "--verify",
      description = "Count each run's samples in its topic, and exit 1 if a count disagrees.")
  boolean verify;

  @Option(
      names = "--run",
      paramLabel = "NAME",
      description = "Only the runs with this name, or the one with this id.")
  @Nullable String run;

  @Option(
      names = "--topic",
      paramLabel = "TOPIC",
      description =
          "Only the runs in this topic. If none is on record, it reads the topic to find them.")
  @Nullable String topic;

  @Mixin KafkaOptions kafka = new KafkaOptions();

  private final Console console;

  /** The count is null unless the run was counted. */
  private record Listed(RunRecord record, @Nullable RunCount count) {
    boolean disagrees() {
      return count != null && !count.agreesWith(record.progress());
    }
  }

  public RunsCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    List<Listed> runs;
    try (Cluster cluster = kafka.connect(console)) {
      runs = list(cluster);
    }
    if (runs.isEmpty()) {
      console.say(
          run == null
              ? "There are no runs yet."
              : "No run has the name or id " + SafeText.quote(run) + ".");
      return run == null ? 0 : Failure.FAILED;
    }
    console.print(
        json
            ? SafeText.inJson(runs.stream().map(RunsCommand::jsonOf).collect(Collectors.joining()))
            : tableOf(runs));
    long disagreeing = runs.stream().filter(Listed::disagrees).count();
    if (disagreeing > 0) {
      throw Failure.of(
          "Kafka does not hold what was recorded of %d runs. Retention or compaction may have deleted records: see the topics' settings."
              .formatted(disagreeing));
    }
    return 0;
  }

  private List<Listed> list(Cluster cluster) {
    List<RunRecord> recorded =
        RunCatalog.read(cluster, each -> topic == null || each.place().topic().equals(topic));
    if (recorded.isEmpty() && topic != null) {
      console.say("No run of " + topic + " is on record, so its samples are counted.");
      return TopicSurvey.scan(cluster, topic).stream()
          .map(
              stored -> {
                RunCount count = RunCount.of(stored, cluster);
                return new Listed(count.asRecordOf(stored), verify ? count : null);
              })
          .filter(each -> isWanted(each.record()))
          .toList();
    }
    if (recorded.isEmpty() && !RunCatalog.exists(cluster)) {
      throw RunCatalog.missing(cluster);
    }
    return recorded.stream()
        .filter(this::isWanted)
        .map(each -> new Listed(each, verify ? count(each, cluster) : null))
        .toList();
  }

  private boolean isWanted(RunRecord record) {
    return run == null
        || run.equals(record.identity().name())
        || run.equals(Long.toString(record.identity().run()));
  }

  private static RunCount count(RunRecord record, Cluster cluster) {
    return RunCount.of(StoredRun.of(record, cluster), cluster);
  }

  private static String jsonOf(Listed listed) {
    ObjectNode fields = JSON.valueToTree(listed.record().fields());
    RunCount count = listed.count();
    if (count != null) {
      fields.put("verified", !listed.disagrees());
      fields
          .put("found_samples", count.samples())
          .put("found_missing", count.missing())
          .put("found_repeats", count.repeats());
    }
    return fields + "\n";
  }

  private String tableOf(List<Listed> runs) {
    var table =
        new TextTable()
            .add(
                "NAME",
                "STREAM",
                "STATE",
                "STARTED",
                "LENGTH",
                "SAMPLES",
                "MISSING",
                "TOPIC",
                "RUN",
                verify ? "IN KAFKA" : "");
    for (Listed listed : runs) {
      RunRecord.Identity whose = listed.record().identity();
      RunRecord.Progress progress = listed.record().progress();
      Long ended = progress.endedNanos();
      table.add(
          whose.name().isEmpty() ? "-" : whose.name(),
          whose.stream(),
          progress.state().word(),
          Instant.EPOCH.plusNanos(progress.startedNanos()).truncatedTo(ChronoUnit.SECONDS),
          ended == null
              ? "-"
              : String.format(
                  Locale.ROOT, "%.1f s", (double) (ended - progress.startedNanos()) / 1e9),
          ended == null ? "-" : progress.samples(),
          ended == null ? "-" : progress.missing(),
          listed.record().place().topic(),
          whose.run(),
          listed.count() == null
              ? ""
              : listed.count().samples() + (listed.disagrees() ? ", DISAGREES" : ", agrees"));
    }
    return table.toString();
  }
}
