package io.rdmaconnect.cli.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.console.TextTable;
import io.rdmaconnect.common.SafeText;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Says what each link of a Connect cluster is doing. */
@Command(
    name = "status",
    description =
        "Asks every worker of a cluster what its RDMA tasks are doing, and exits 1 if one is unhealthy.",
    footer = "%nExample: rdma-connect status --worker http://localhost:8083")
public final class StatusCommand implements Callable<Integer> {
  @Option(
      names = "--worker",
      paramLabel = "URL",
      description = "The REST address of any worker. Default: http://localhost:8083.")
  String worker = "http://localhost:8083";

  @Option(names = "--json", description = "Print one JSON object a line, for each task.")
  boolean json;

  private final Console console;

  public StatusCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    try (var client = new WorkerClient(worker)) {
      var cluster = new ClusterStatus(client);
      List<ObjectNode> tasks = cluster.tasks();
      if (tasks.isEmpty()) {
        console.say("The cluster has no RDMA connector.");
        return 0;
      }
      console.print(
          json
              ? SafeText.inJson(
                  tasks.stream().map(task -> task + "\n").collect(Collectors.joining()))
              : tableOf(tasks));
      cluster.faults().forEach(console::say);
      return tasks.stream().allMatch(task -> task.path("healthy").asBoolean()) ? 0 : Failure.FAILED;
    }
  }

  private static String tableOf(List<ObjectNode> tasks) {
    var table =
        new TextTable()
            .add(
                "TASK, STREAM",
                "WORKER",
                "CONDITION",
                "SAMPLES/S",
                "LAST SAMPLE",
                "GAPS",
                "REJECTED",
                "DETAIL");
    for (JsonNode task : tasks) {
      String name =
          task.path("connector").asText()
              + (task.path("task").isNumber() ? "-" + task.path("task") : "");
      addRow(table, name, task, task.path("detail").asText());
      task.path("streams")
          .forEach(
              stream ->
                  addRow(
                      table,
                      "  " + stream.path("stream").asText(),
                      stream,
                      stream.path("last_rejection").asText()));
    }
    return table.toString();
  }

  private static void addRow(TextTable table, String name, JsonNode of, String detail) {
    double age = of.path("last_sample_age_seconds").asDouble(-1);
    table.add(
        name,
        of.path("worker").asText(),
        of.path("condition").asText().toLowerCase(Locale.ROOT).replace('_', ' '),
        of.has("samples_per_second") ? Math.round(of.path("samples_per_second").asDouble()) : "-",
        age < 0 ? "-" : String.format(Locale.ROOT, "%.1f s ago", age),
        of.path("gaps").asText("-"),
        of.has("rejected")
            ? of.path("rejected").asLong() + of.path("rejected_by_peer").asLong()
            : "-",
        detail);
  }
}
