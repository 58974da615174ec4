package io.rdmaconnect.connector.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.connector.Fixtures;
import io.rdmaconnect.connector.worker.WorkerView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** Drives a sink task with the calls that a worker makes, in the order in which it makes them. */
public final class SinkWorker implements SinkTaskContext, AutoCloseable {
  public static final TopicPartition P0 = new TopicPartition("t", 0);
  public static final TopicPartition P1 = new TopicPartition("t", 1);
  static final long TIMESTAMP = 1_700_000_000_123L;

  final Set<TopicPartition> paused = new HashSet<>();
  final Map<SinkRecord, Throwable> deadLetters = new LinkedHashMap<>();
  Predicate<SinkRecord> filter = record -> false;
  int batchSize = 100;
  long timeoutMillis = -1;

  private final Topic topic;
  private final RdmaSinkTask task;
  private final Map<String, String> config;
  private final Map<TopicPartition, Long> positions = new LinkedHashMap<>();
  private final Map<TopicPartition, Long> seeks = new HashMap<>();
  private final Map<TopicPartition, OffsetAndMetadata> lastCommitted = new HashMap<>();

  /** The records and the group's commits, which outlive a worker. */
  public static final class Topic {
    public final Map<TopicPartition, Long> committed = new HashMap<>();

    private final Map<TopicPartition, List<SinkRecord>> logs = new HashMap<>();

    /** Appends a record as a transform that renames topics would hand it over. */
    public SinkRecord append(TopicPartition partition, Object key, Schema schema, Object value) {
      List<SinkRecord> log = log(partition);
      log.add(
          new SinkRecord(
              "renamed",
              7,
              null,
              key,
              schema,
              value,
              99,
              TIMESTAMP,
              TimestampType.CREATE_TIME,
              null,
              partition.topic(),
              partition.partition(),
              log.size()));
      return log.getLast();
    }

    public Topic fill(TopicPartition partition, int count) {
      for (long n = 0; n < count; n++) {
        append(partition, null, null, Map.of("values", List.of(1.0)));
      }
      return this;
    }

    List<SinkRecord> log(TopicPartition partition) {
      return logs.computeIfAbsent(partition, id -> new ArrayList<>());
    }
  }

  public SinkWorker(Topic topic, RdmaSinkTask task, String... keys) {
    this.topic = topic;
    this.task = task;
    config = Fixtures.config(Map.of("name", "out", "rdma.connect", "192.0.2.2:7471"), keys);
    task.initialize(this);
    task.start(config);
  }

  static SinkWorker on(FakeOutbound link, Topic topic, String... keys) {
    return new SinkWorker(
            topic, new RdmaSinkTask(config -> link, context -> WorkerView.UNKNOWN), keys)
        .assign(P0);
  }

  public SinkWorker assign(TopicPartition... partitions) {
    for (TopicPartition partition : partitions) {
      moveTo(partition, topic.committed.getOrDefault(partition, 0L));
    }
    paused.retainAll(positions.keySet());
    task.open(List.of(partitions));
    rewind();
    return this;
  }

  void assignWithoutOpening(TopicPartition partition) {
    moveTo(partition, 0);
  }

  void revoke(TopicPartition... partitions) {
    rewind();
    commit(List.of(partitions));
    lose(partitions);
  }

  void lose(TopicPartition... partitions) {
    rewind();
    task.close(List.of(partitions));
    List.of(partitions).forEach(positions::remove);
  }

  private void moveTo(TopicPartition partition, long offset) {
    positions.put(partition, offset);
    lastCommitted.put(partition, new OffsetAndMetadata(offset));
  }

  private void rewind() {
    assertThat(positions.keySet().containsAll(seeks.keySet())).as("seeks only its own").isTrue();
    seeks.forEach(this::moveTo);
    seeks.clear();
  }

  public SinkWorker poll() {
    rewind();
    timeoutMillis = -1;
    List<SinkRecord> batch = new ArrayList<>();
    Map<TopicPartition, Long> after = new HashMap<>();
    positions.forEach(
        (partition, position) -> {
          List<SinkRecord> log = topic.log(partition);
          long end = Math.min(log.size(), position + batchSize);
          if (!paused.contains(partition) && end > position) {
            batch.addAll(log.subList(position.intValue(), (int) end));
            after.put(partition, end);
          }
        });
    batch.removeIf(filter);
    task.put(batch);
    positions.putAll(after);
    return this;
  }

  public Map<TopicPartition, Long> commit() {
    commit(Set.copyOf(positions.keySet()));
    return topic.committed;
  }

  private void commit(Collection<TopicPartition> partitions) {
    Map<TopicPartition, OffsetAndMetadata> current = new HashMap<>();
    partitions.forEach(id -> current.put(id, new OffsetAndMetadata(positions.get(id))));
    task.preCommit(new HashMap<>(current))
        .forEach(
            (partition, offset) -> {
              assertThat(offset.offset()).isLessThanOrEqualTo(current.get(partition).offset());
              if (!offset.equals(lastCommitted.put(partition, offset))) {
                topic.committed.put(partition, offset.offset());
              }
            });
  }

  public Object metric(String attribute) {
    return Fixtures.attribute("type=sink-task,connector=\"out\",task=0", attribute);
  }

  @Override
  public Map<String, String> configs() {
    return config;
  }

  @Override
  public void offset(Map<TopicPartition, Long> offsets) {
    seeks.putAll(offsets);
  }

  @Override
  public void offset(TopicPartition partition, long offset) {
    seeks.put(partition, offset);
  }

  @Override
  public void timeout(long millis) {
    timeoutMillis = millis;
  }

  @Override
  public Set<TopicPartition> assignment() {
    return Set.copyOf(positions.keySet());
  }

  @Override
  public void pause(TopicPartition... partitions) {
    assertThat(assignment().containsAll(List.of(partitions))).as("pauses only its own").isTrue();
    paused.addAll(List.of(partitions));
  }

  @Override
  public void resume(TopicPartition... partitions) {
    assertThat(assignment().containsAll(List.of(partitions))).as("resumes only its own").isTrue();
    List.of(partitions).forEach(paused::remove);
  }

  @Override
  public void requestCommit() {
    throw new UnsupportedOperationException();
  }

  @Override
  public ErrantRecordReporter errantRecordReporter() {
    if (!config.containsKey("errors.deadletterqueue.topic.name")) {
      return null;
    }
    return (record, error) -> {
      deadLetters.put(record, error);
      return CompletableFuture.completedFuture(null);
    };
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
