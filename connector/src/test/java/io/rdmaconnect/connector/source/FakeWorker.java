package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.worker.WorkerView;
import java.util.Map;
import java.util.Optional;

/** A worker with Kafka's JsonConverter, whose errors the test reports. */
final class FakeWorker implements WorkerView {
  ErrorListener errors;
  boolean cancelled;
  boolean exactlyOnce;

  @Override
  public boolean isExactlyOnce() {
    return exactlyOnce;
  }

  @Override
  public boolean isCancelled() {
    return cancelled;
  }

  @Override
  public Optional<Map<String, String>> config() {
    return Optional.of(Map.of("value.converter", "org.apache.kafka.connect.json.JsonConverter"));
  }

  @Override
  public boolean watchErrors(ErrorListener listener) {
    errors = listener;
    return true;
  }
}
