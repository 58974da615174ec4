package io.rdmaconnect.cli.up;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Names each task that stops working, and again when it works. */
final class TaskWatch implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofSeconds(5);
  private static final Set<String> STARTING =
      Set.of("NO_TASKS", "UNASSIGNED", "RESTARTING", "UNKNOWN");
  private static final Set<String> BROKEN = Set.of("FAILED", "CANNOT_LISTEN");

  private final Consumer<String> say;
  private final Set<String> named = new HashSet<>();
  private volatile boolean closed;

  TaskWatch(Consumer<String> say) {
    this.say = say;
  }

  static boolean isStarting(JsonNode task) {
    return STARTING.contains(task.path("condition").asText());
  }

  /** A task that is still starting counts only once it has had its time. */
  void observe(List<ObjectNode> tasks, boolean shouldHaveStarted) {
    Set<String> working = new HashSet<>(named);
    for (ObjectNode task : tasks) {
      String connector = task.path("connector").asText();
      String condition = task.path("condition").asText();
      boolean isBroken = BROKEN.contains(condition);
      if (isBroken || isStarting(task)) {
        working.remove(connector);
      }
      if ((isBroken || (shouldHaveStarted && isStarting(task))) && named.add(connector)) {
        say.accept(
            "The connector %s is NOT WORKING: %s. %s"
                .formatted(connector, condition, task.path("detail").asText()));
      }
    }
    named.removeAll(working);
    tasks.stream()
        .map(task -> task.path("connector").asText())
        .distinct()
        .filter(working::contains)
        .forEach(connector -> say.accept("The connector " + connector + " works again."));
  }

  /** It has a thread of its own, since a slow worker must not keep the disk from being watched. */
  void start(Connectors connectors) {
    Thread.ofPlatform()
        .name("task-watch")
        .daemon()
        .start(
            () -> {
              while (!closed) {
                LockSupport.parkNanos(INTERVAL.toNanos());
                connectors.tasks().filter(_ -> !closed).ifPresent(tasks -> observe(tasks, false));
              }
            });
  }

  @Override
  public void close() {
    closed = true;
  }
}
