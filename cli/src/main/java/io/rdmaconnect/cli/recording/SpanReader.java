package io.rdmaconnect.cli.recording;

import io.rdmaconnect.cli.console.Failure;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of one span after another, with a consumer that it holds until it is closed.
 */
final class SpanReader implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  private final Cluster cluster;
  private final Consumer<byte[], byte[]> consumer;
  private Span span;
  private Iterator<ConsumerRecord<byte[], byte[]>> polled = Collections.emptyIterator();

  SpanReader(Cluster cluster, Span span) {
    this.cluster = cluster;
    this.span = span;
    consumer = cluster.borrow();
    seek(span);
  }

  void seek(Span next) {
    span = next;
    polled = Collections.emptyIterator();
    consumer.assign(List.of(next.partition()));
    consumer.seek(next.partition(), next.start());
  }

  /** The next record, or null at the span's end. */
  @Nullable ConsumerRecord<byte[], byte[]> next() {
    if (!polled.hasNext() && !poll()) {
      return null;
    }
    ConsumerRecord<byte[], byte[]> record = polled.next();
    return record.offset() < span.end() ? record : null;
  }

  private boolean poll() {
    try {
      long since = System.nanoTime();
      // Markers and aborted records move the position and give no record.
      for (long position = consumer.position(span.partition()); position < span.end(); ) {
        if (cluster.console.stop().isRequested()) {
          throw Failure.of("Stopped.");
        }
        polled = consumer.poll(POLL).iterator();
        if (polled.hasNext()) {
          return true;
        }
        long before = position;
        position = consumer.position(span.partition());
        if (position != before) {
          since = System.nanoTime();
        } else if (System.nanoTime() - since > cluster.timeout().toNanos()) {
          throw new TimeoutException("No records of " + span.partition());
        }
      }
      return false;
    } catch (KafkaException e) {
      throw cluster.explain(e);
    }
  }

  @Override
  public void close() {
    cluster.giveBack(consumer);
  }
}
