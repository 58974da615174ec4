package io.rdmaconnect.lab.kafka;

import io.rdmaconnect.cli.up.StockKafka;
import io.rdmaconnect.lab.machine.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Makes, fills and reads a broker's topics, with Kafka's own clients. */
public final class Topics implements AutoCloseable {
  private final String bootstrapServers;
  private final Admin admin;

  Topics(String bootstrapServers) {
    this.bootstrapServers = bootstrapServers;
    admin = Admin.create(Map.of("bootstrap.servers", bootstrapServers));
  }

  public Admin admin() {
    return admin;
  }

  /** Makes a topic with one partition, and returns its name. */
  public String create(String topic) {
    return create(topic, 1);
  }

  public String create(String topic, int partitions) {
    join(admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1))).all());
    return topic;
  }

  /** Writes the records in order, and returns once the broker has them all. */
  public void write(Stream<ProducerRecord<byte[], byte[]>> records) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            bootstrapServers,
            "batch.size",
            256 << 10,
            "max.request.size",
            StockKafka.MAX_MESSAGE_BYTES,
            // A new topic's leader may refuse the first batch and take the second.
            "max.in.flight.requests.per.connection",
            1);
    CompletableFuture<Void> outcome = new CompletableFuture<>();
    try (var producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      records.forEachOrdered(
          record -> {
            var _ =
                producer.send(
                    record,
                    (_, failure) -> {
                      if (failure != null) {
                        outcome.completeExceptionally(failure);
                      }
                    });
          });
    }
    outcome.complete(null);
    outcome.join();
  }

  /** Opens a reader of committed records, at the topic's beginning. */
  public TopicReader reader(String topic) {
    return new TopicReader(bootstrapServers, topic);
  }

  /** Waits for at least this many committed records, and returns all that the topic then holds. */
  public List<TopicRecord> read(String topic, int atLeast) {
    try (TopicReader reader = reader(topic)) {
      reader.awaitCount(atLeast);
      return reader.readToEnd();
    }
  }

  /** The offset that a sink connector has committed for a partition, or -1. */
  public long committedOffset(String connector, String topic, int partition) {
    OffsetAndMetadata committed =
        join(admin.listConsumerGroupOffsets(group(connector)).partitionsToOffsetAndMetadata())
            .get(new TopicPartition(topic, partition));
    return committed == null ? -1 : committed.offset();
  }

  public void awaitCommittedOffset(String connector, String topic, long offset) {
    Wait.patiently(connector + " commits offset " + offset)
        .until(() -> committedOffset(connector, topic, 0), committed -> committed == offset);
  }

  /** The ids of the members of a sink connector's consumer group. */
  public List<String> groupMembers(String connector) {
    String group = group(connector);
    if (join(admin.listGroups().all()).stream().noneMatch(each -> each.groupId().equals(group))) {
      return List.of();
    }
    return join(admin.describeConsumerGroups(List.of(group)).all()).values().stream()
        .flatMap(description -> description.members().stream())
        .map(MemberDescription::consumerId)
        .toList();
  }

  private static String group(String connector) {
    return "connect-" + connector;
  }

  private static <T> T join(KafkaFuture<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
