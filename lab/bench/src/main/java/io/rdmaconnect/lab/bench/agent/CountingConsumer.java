package io.rdmaconnect.lab.bench.agent;

import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Kafka's own consumer, which only counts. Its settings start with {@code consumer.}. */
final class CountingConsumer {
  private CountingConsumer() {}

  /** Reads {@code count} records from the topic's start. */
  static Terms consume(Job job) {
    var partition = new TopicPartition(job.terms.text("topic"), 0);
    var consumer =
        new KafkaConsumer<>(
            job.terms.under("consumer."), new ByteArrayDeserializer(), new ByteArrayDeserializer());
    try {
      consumer.assign(List.of(partition));
      consumer.seek(partition, 0);
      var meter = new Meter();
      job.ready();
      for (long read = 0; read < job.terms.number("count") && !job.isStopped(); ) {
        read += consumer.poll(Duration.ofMillis(100)).count();
        meter.update(read);
      }
      return meter.result();
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
