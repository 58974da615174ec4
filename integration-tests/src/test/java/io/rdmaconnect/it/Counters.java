package io.rdmaconnect.it;

import static java.util.Objects.requireNonNull;

import io.rdmaconnect.lab.kafka.Worker;
import java.util.Map;
import javax.management.ObjectName;

/** One reading of the MBean of a connector's first task. Empty while that task does not run. */
record Counters(Map<String, Object> attributes) {
  static Counters ofSource(Worker worker, String connector) {
    return read(worker, "source-task", connector);
  }

  static Counters ofSink(Worker worker, String connector) {
    return read(worker, "sink-task", connector);
  }

  private static Counters read(Worker worker, String type, String connector) {
    String name =
        "io.rdmaconnect:type=%s,connector=%s,task=0".formatted(type, ObjectName.quote(connector));
    return new Counters(worker.metrics().read(name).values().stream().findAny().orElse(Map.of()));
  }

  long get(String counter) {
    return ((Number) requireNonNull(attributes.get(counter), () -> counter + " is not in " + this))
        .longValue();
  }

  boolean isListening() {
    return attributes.getOrDefault("Listening", false).equals(true);
  }

  boolean isConnected() {
    return !attributes.isEmpty() && get("Peers") > 0;
  }

  /** What the link says that it is doing or waiting for. */
  String detail() {
    return attributes.getOrDefault("LinkDetail", "").toString();
  }
}
