package io.rdmaconnect.lab.bench.agent;

import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Kafka's own producer, with one sample a record. Its settings start with {@code producer.}. */
final class ProducerPipe implements Pipe, Callback {

  private final KafkaProducer<byte[], byte[]> producer;
  private final String topic;
  private final AtomicLong confirmed = new AtomicLong();
  private volatile @Nullable Exception failure;

  ProducerPipe(Terms terms) {
    producer =
        new KafkaProducer<>(
            terms.under("producer."), new ByteArraySerializer(), new ByteArraySerializer());
    topic = terms.text("topic");
  }

  @Override
  public boolean connect() {
    return !producer.partitionsFor(topic).isEmpty();
  }

  @Override
  public boolean offer(byte[] sample) {
    // The producer has copied the value when this returns.
    var _ = producer.send(new ProducerRecord<>(topic, sample), this);
    return true;
  }

  @Override
  public void onCompletion(RecordMetadata metadata, @Nullable Exception exception) {
    if (exception == null) {
      confirmed.setRelease(confirmed.getPlain() + 1);
    } else {
      failure = exception;
    }
  }

  @Override
  public void flush() {}

  @Override
  public long confirmed() {
    if (failure != null) {
      throw new IllegalStateException("The producer failed: " + failure);
    }
    return confirmed.get();
  }

  @Override
  public int poll() {
    throw new UnsupportedOperationException("A producer receives nothing.");
  }

  @Override
  public void close() {
    producer.close();
  }
}
