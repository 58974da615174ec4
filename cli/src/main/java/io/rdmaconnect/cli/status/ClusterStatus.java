package io.rdmaconnect.cli.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmaconnect.cli.console.Failure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Joins what Connect knows of each of our tasks with what that task's worker says of its link. */
public final class ClusterStatus {
  private static final Set<String> HEALTHY = Set.of("STREAMING", "IDLE", "PAUSED", "STOPPED");
  private static final Pattern OURS =
      Pattern.compile("(io\\.rdmaconnect\\.connector\\.)?Rdma(Source|Sink)(Connector)?");

  /** The tasks that a worker runs, or why they are not known. */
  private record Answer(JsonNode tasks, String fault) {}

  private final WorkerClient client;
  private final Map<String, Answer> answers = new LinkedHashMap<>();

  public ClusterStatus(WorkerClient client) {
    this.client = client;
  }

  /**
   * Each task has {@code connector}, {@code task}, {@code worker}, {@code condition}, {@code
   * healthy} and {@code detail}.
   */
  public List<ObjectNode> tasks() {
    JsonNode connectors =
        client
            .get(client.first(), "/connectors?expand=status&expand=info")
            .orElseThrow(
                () -> Failure.of(client.first() + " is no Connect worker. Check --worker."));
    List<ObjectNode> tasks = new ArrayList<>();
    for (JsonNode connector : connectors) {
      if (OURS.matcher(connector.at("/info/config/connector.class").asText()).matches()) {
        JsonNode status = connector.path("status");
        status.path("tasks").forEach(task -> tasks.add(task(status.path("name").asText(), task)));
        if (status.path("tasks").isEmpty()
            || status.at("/connector/state").asText().equals("FAILED")) {
          tasks.add(task(status.path("name").asText(), status.path("connector")));
        }
      }
    }
    tasks.sort(
        Comparator.<ObjectNode, String>comparing(task -> task.path("connector").asText())
            .thenComparingInt(task -> task.path("task").asInt()));
    return tasks;
  }

  /** What kept workers from being asked, each once. */
  List<String> faults() {
    return answers.values().stream().map(Answer::fault).filter(fault -> !fault.isEmpty()).toList();
  }

  private ObjectNode task(String connector, JsonNode known) {
    ObjectNode task = JsonNodeFactory.instance.objectNode().put("connector", connector);
    task.set("task", known.get("id"));
    task.put("worker", known.path("worker_id").asText());
    String state = known.path("state").asText();
    if (state.equals("RUNNING") && known.has("id")) {
      task.put("condition", "UNKNOWN");
      own(task).ifPresent(task::setAll);
    } else {
      task.put("condition", state.equals("RUNNING") ? "NO_TASKS" : state);
    }
    String condition = task.path("condition").asText();
    boolean rejects =
        task.path("streams")
            .valueStream()
            .anyMatch(stream -> stream.path("condition").asText().equals("REJECTING"));
    task.put("healthy", HEALTHY.contains(condition) && !rejects);
    return task.put(
        "detail",
        switch (condition) {
          case "FAILED" ->
              known.has("trace")
                  ? causeIn(known.path("trace").asText())
                  : task.path("link_detail").asText();
          case "REJECTING" -> task.path("last_rejection").asText();
          case "STALLED" -> "Kafka confirms no records. See the worker's log.";
          case "NO_PEER", "CANNOT_LISTEN" -> task.path("link_detail").asText();
          default -> "";
        });
  }

  /**
   * The worker that the user named is tried first, since the address that it advertises may be of
   * no use here.
   */
  private Optional<ObjectNode> own(ObjectNode task) {
    return Stream.of(client.first(), client.urlOf(task.path("worker").asText()))
        .flatMap(worker -> answers.computeIfAbsent(worker, this::ask).tasks().valueStream())
        .filter(
            each ->
                each.path("connector").equals(task.path("connector"))
                    && each.path("task").equals(task.path("task")))
        .map(ObjectNode.class::cast)
        .findFirst();
  }

  private Answer ask(String worker) {
    try {
      return client
          .get(worker, "/rdma/status")
          .map(status -> new Answer(status.path("tasks"), ""))
          .orElseGet(
              () ->
                  new Answer(
                      MissingNode.getInstance(),
                      "The worker at %s has no status extension. Add rest.extension.classes=io.rdmaconnect.connector.RdmaRestExtension to its properties, and restart it."
                          .formatted(worker)));
    } catch (Failure unreachable) {
      return new Answer(MissingNode.getInstance(), unreachable.getMessage());
    }
  }

  /** The first line of a trace, or that of its last cause, with no class name. */
  private static String causeIn(String trace) {
    List<String> lines = trace.lines().toList();
    String line =
        lines.stream()
            .filter(each -> each.startsWith("Caused by: "))
            .reduce((_, later) -> later)
            .orElse(lines.isEmpty() ? "" : lines.getFirst());
    return line.replaceFirst("^(Caused by: )?[\\w.$]+: ", "");
  }
}
