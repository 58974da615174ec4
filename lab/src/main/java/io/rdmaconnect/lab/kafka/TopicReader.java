package io.rdmaconnect.lab.kafka;

import io.rdmaconnect.lab.machine.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Follows a topic from its beginning, read committed, and keeps what it has read. One thread. */
public final class TopicReader implements AutoCloseable {
  private final String topic;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final List<TopicRecord> records = new ArrayList<>();

  TopicReader(String bootstrapServers, String topic) {
    this.topic = topic;
    consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                bootstrapServers,
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest",
                "allow.auto.create.topics",
                false,
                "fetch.max.wait.ms",
                100,
                "max.poll.records",
                10_000),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    Wait.until("the topic " + topic + " exists", () -> !consumer.partitionsFor(topic).isEmpty());
    consumer.assign(
        consumer.partitionsFor(topic).stream()
            .map(partition -> new TopicPartition(topic, partition.partition()))
            .toList());
  }

  /** What has been read so far. The list grows as the reader goes on. */
  public List<TopicRecord> records() {
    return Collections.unmodifiableList(records);
  }

  public List<TopicRecord> awaitCount(int atLeast) {
    return readUntil(atLeast + " records", () -> records.size() >= atLeast);
  }

  /** Reads all that is committed now. */
  public List<TopicRecord> readToEnd() {
    Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
    return readUntil(
        "its end",
        () ->
            ends.entrySet().stream().allMatch(e -> consumer.position(e.getKey()) >= e.getValue()));
  }

  private List<TopicRecord> readUntil(String what, BooleanSupplier done) {
    long start = System.nanoTime();
    while (!done.getAsBoolean()) {
      if (System.nanoTime() - start > Wait.PATIENCE.toNanos()) {
        throw new IllegalStateException(
            "Waited in vain for %s in %s, which has %d records."
                .formatted(what, topic, records.size()));
      }
      consumer.poll(Duration.ofMillis(100)).forEach(raw -> records.add(new TopicRecord(raw)));
    }
    return records();
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
