package io.rdmaconnect.lab.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.lab.machine.Wait;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A connector on a worker, driven over REST. Closing it deletes it. */
public final class Connector implements AutoCloseable {
  // Each request costs the emulated guest time that it needs for the work awaited.
  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

  private final ConnectClient rest;
  private final String name;
  private final String path;

  Connector(ConnectClient rest, String name) {
    this.rest = rest;
    this.name = name;
    path = "/connectors/" + ConnectClient.escape(name);
  }

  public String name() {
    return name;
  }

  public JsonNode status() {
    return rest.request("GET", path + "/status", null).body();
  }

  /** The state of each task, such as {@code RUNNING}. */
  public List<String> taskStates() {
    return status().path("tasks").findValuesAsText("state");
  }

  public Connector awaitRunning() {
    awaitTasks("RUNNING");
    return this;
  }

  /** Waits until a task fails, and returns its stack trace. */
  public String awaitFailure() {
    return awaitTasks("FAILED").at("/tasks/0/trace").asText();
  }

  public void pause() {
    call("PUT", "/pause", null);
    awaitTasks("PAUSED");
  }

  public void resume() {
    call("PUT", "/resume", null);
    awaitRunning();
  }

  /** Ends the tasks and keeps the config, as the offsets API requires. */
  public void stop() {
    call("PUT", "/stop", null);
    Wait.patiently(name + " stops")
        .pollInterval(POLL_INTERVAL)
        .until(
            this::status,
            status ->
                status.at("/connector/state").asText().equals("STOPPED")
                    && status.path("tasks").isEmpty());
  }

  /** Returns once the old task has stopped. The new one may still be starting. */
  public void restartTask(int task) {
    call("POST", "/tasks/" + task + "/restart", null);
  }

  /** Makes a request below this connector's path, such as {@code /offsets}, that must succeed. */
  public JsonNode call(String method, String below, @Nullable Object body) {
    return rest.call(method, path + below, body);
  }

  private JsonNode awaitTasks(String state) {
    return Wait.patiently("the tasks of " + name + " are " + state)
        .pollInterval(POLL_INTERVAL)
        .until(this::status, status -> allTasksAre(state, status));
  }

  private boolean allTasksAre(String state, JsonNode status) {
    if (!state.equals("FAILED") && status.findValuesAsText("state").contains("FAILED")) {
      throw new IllegalStateException(name + " failed: " + status.findValuesAsText("trace"));
    }
    List<String> states = status.path("tasks").findValuesAsText("state");
    return !states.isEmpty() && states.stream().allMatch(state::equals);
  }

  @Override
  public void close() {
    call("DELETE", "", null);
  }
}
