package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.Meter;
import io.rdmaconnect.lab.machine.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.ReplicaInfo;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A topic with one partition and a reader at its start. Closing it deletes it. */
final class TrialTopic implements AutoCloseable {
  final String name;
  private final Rig rig;
  private final TopicPartition partition;
  private final KafkaConsumer<byte[], byte[]> consumer;

  TrialTopic(Rig rig) {
    this.rig = rig;
    name = rig.lab.topics().create(rig.fresh("trial"));
    partition = new TopicPartition(name, 0);
    consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers", rig.lab.broker().bootstrapServers(),
                "fetch.max.wait.ms", 100,
                "max.partition.fetch.bytes", 4 << 20,
                "receive.buffer.bytes", -1,
                "max.poll.records", 10_000),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    consumer.assign(List.of(partition));
    consumer.seek(partition, 0);
    // Once this is answered the partition has its leader, and takes a producer's first batch.
    var _ = size();
  }

  long size() {
    return Objects.requireNonNull(consumer.endOffsets(List.of(partition)).get(partition));
  }

  /** What its records take on the broker's disk. */
  long bytes() {
    return rig
        .lab
        .topics()
        .admin()
        .describeLogDirs(List.of(1))
        .allDescriptions()
        .toCompletionStage()
        .toCompletableFuture()
        .join()
        .values()
        .stream()
        .flatMap(folders -> folders.values().stream())
        .map(folder -> folder.replicaInfos().get(partition))
        .filter(Objects::nonNull)
        .mapToLong(ReplicaInfo::size)
        .sum();
  }

  /** Hands this many more values to the reader, as they come. */
  void read(long count, Consumer<byte[]> reader) {
    long deadline = System.nanoTime() + Wait.PATIENCE.toNanos();
    for (long left = count; left > 0; ) {
      if (System.nanoTime() > deadline) {
        throw new IllegalStateException(left + " records never reached " + name + ".");
      }
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
        reader.accept(record.value());
        left--;
      }
    }
  }

  /** Checks that the topic holds these samples, each once and in order. */
  void requireSamples(long count, Encoding encoding) {
    long[] next = {0};
    read(size(), value -> next[0] = encoding.check(value, next[0]));
    Ends.requireAll(count, next[0]);
  }

  /** Records a second, by the broker's count, of something that is producing to the topic. */
  double growthRate(Duration length) {
    Wait.until(name + " has records", () -> size() > 0);
    LockSupport.parkNanos(Meter.WARM_UP_NANOS);
    long from = size();
    long start = System.nanoTime();
    LockSupport.parkNanos(length.toNanos());
    long records = size() - from;
    return (double) records * 1e9 / (double) (System.nanoTime() - start);
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
    rig.lab
        .topics()
        .admin()
        .deleteTopics(List.of(name))
        .all()
        .toCompletionStage()
        .toCompletableFuture()
        .join();
  }
}
