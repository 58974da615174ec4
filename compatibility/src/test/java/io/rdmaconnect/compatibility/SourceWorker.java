package io.rdmaconnect.compatibility;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** Runs a source task as a worker does, on the given stored offsets. */
final class SourceWorker implements SourceTaskContext, OffsetStorageReader, AutoCloseable {
  private final SourceTask task =
      Plugins.create("io.rdmaconnect.connector.source.RdmaSourceTask", SourceTask.class);
  private final Map<String, String> config;
  private final Map<Map<String, ?>, Map<String, Object>> offsets;
  private final List<SourceRecord> records = new ArrayList<>();

  SourceWorker(Map<String, String> config, Map<Map<String, ?>, Map<String, Object>> offsets) {
    this.config = config;
    this.offsets = offsets;
    task.initialize(this);
    task.start(config);
  }

  /** Polls once, confirms what came, and returns all records so far. */
  List<SourceRecord> poll() throws InterruptedException {
    for (SourceRecord record : Objects.requireNonNullElse(task.poll(), List.<SourceRecord>of())) {
      records.add(record);
      task.commitRecord(
          record, new RecordMetadata(new TopicPartition(record.topic(), 0), 0, 0, 0, 0, 0));
    }
    return records;
  }

  List<SourceRecord> await(int count) {
    Links.repeatUntil("the source has " + count + " records", () -> poll().size() >= count);
    return records;
  }

  @Override
  public <T> Map<String, Object> offset(Map<String, T> partition) {
    return offsets.get(partition);
  }

  @Override
  public <T> Map<Map<String, T>, Map<String, Object>> offsets(Collection<Map<String, T>> wanted) {
    Map<Map<String, T>, Map<String, Object>> found = new HashMap<>();
    wanted.forEach(partition -> found.put(partition, offset(partition)));
    return found;
  }

  @Override
  public Map<String, String> configs() {
    return config;
  }

  @Override
  public OffsetStorageReader offsetStorageReader() {
    return this;
  }

  @Override
  public PluginMetrics pluginMetrics() {
    throw new NoSuchMethodError("Kafka 4.0 has no plugin metrics.");
  }

  @Override
  public void close() {
    task.stop();
  }
}
