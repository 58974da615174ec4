package io.rdmaconnect.compatibility;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** Runs a sink task as a worker does, on partition 0 of one topic. */
final class SinkWorker implements SinkTaskContext, AutoCloseable {
  private final SinkTask task =
      Plugins.create("io.rdmaconnect.connector.sink.RdmaSinkTask", SinkTask.class);
  private final Map<String, String> config;
  private final Set<TopicPartition> assignment;

  SinkWorker(Map<String, String> config, String topic) {
    this.config = config;
    assignment = Set.of(new TopicPartition(topic, 0));
    task.initialize(this);
    task.start(config);
    task.open(assignment);
  }

  void put(List<SinkRecord> records) {
    task.put(records);
  }

  @Override
  public Map<String, String> configs() {
    return config;
  }

  @Override
  public Set<TopicPartition> assignment() {
    return assignment;
  }

  @Override
  public void offset(Map<TopicPartition, Long> offsets) {
    throw new UnsupportedOperationException("No peer here asks the sink to seek.");
  }

  @Override
  public void offset(TopicPartition partition, long offset) {
    offset(Map.of(partition, offset));
  }

  @Override
  public void timeout(long millis) {}

  @Override
  public void pause(TopicPartition... partitions) {}

  @Override
  public void resume(TopicPartition... partitions) {}

  @Override
  public void requestCommit() {}

  @Override
  public PluginMetrics pluginMetrics() {
    throw new NoSuchMethodError("Kafka 4.0 has no plugin metrics.");
  }

  @Override
  public void close() {
    task.stop();
  }
}
