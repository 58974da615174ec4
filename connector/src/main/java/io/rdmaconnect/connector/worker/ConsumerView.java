package io.rdmaconnect.connector.worker;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Asks a sink task's consumer where it is and where the logs start and end, on the task's thread.
 * An answer is empty if the consumer cannot be reached, or does not know in time.
 */
public final class ConsumerView {
  private static final Duration BROKER_WAIT = Duration.ofSeconds(3);

  private final @Nullable Consumer<?, ?> consumer;
  private final Map<TopicPartition, Metric> leads = new HashMap<>();

  public ConsumerView(WorkerView worker) {
    consumer = worker.consumer().orElse(null);
  }

  public boolean isAvailable() {
    return consumer != null;
  }

  /** The next offset that the consumer will read. */
  public Optional<Long> position(TopicPartition partition) {
    return ask(it -> it.position(partition, Duration.ZERO));
  }

  /** How many offsets lay between the consumer and the log's end at the last fetch. */
  public Optional<Long> lag(TopicPartition partition) {
    return ask(it -> it.currentLag(partition)).flatMap(lag -> lag.stream().boxed().findFirst());
  }

  public Map<TopicPartition, Long> logStarts(Collection<TopicPartition> partitions) {
    return ask(it -> it.beginningOffsets(partitions, BROKER_WAIT)).orElse(Map.of());
  }

  public Map<TopicPartition, Long> logEnds(Collection<TopicPartition> partitions) {
    return ask(it -> it.endOffsets(partitions, BROKER_WAIT)).orElse(Map.of());
  }

  /**
   * Where the log started at the last fetch. It comes from the consumer's lead, since a request of
   * its own would wait behind the next fetch.
   */
  public Optional<Long> fetchedLogStart(TopicPartition partition) {
    Metric lead = leads.computeIfAbsent(partition, this::findLead);
    return lead != null && lead.metricValue() instanceof Number records
        ? position(partition).map(position -> position - records.longValue())
        : Optional.empty();
  }

  /** The consumer replaces a partition's metrics when it is assigned again. */
  public void forget(Collection<TopicPartition> partitions) {
    partitions.forEach(leads::remove);
  }

  private @Nullable Metric findLead(TopicPartition partition) {
    Metric found = null;
    for (Metric metric :
        consumer == null ? Map.<MetricName, Metric>of().values() : consumer.metrics().values()) {
      MetricName name = metric.metricName();
      if (name.name().equals("records-lead")
          && String.valueOf(partition.partition()).equals(name.tags().get("partition"))) {
        String topic = name.tags().get("topic");
        if (partition.topic().equals(topic)) {
          return metric;
        }
        // Before 4.1, the tag has an underscore for each dot.
        found = partition.topic().replace('.', '_').equals(topic) ? metric : found;
      }
    }
    return found;
  }

  private <T> Optional<T> ask(Function<Consumer<?, ?>, T> question) {
    if (consumer == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(question.apply(consumer));
    } catch (WakeupException e) {
      // The wake-up was meant for the worker's own next poll.
      consumer.wakeup();
      return Optional.empty();
    } catch (KafkaException | IllegalStateException e) {
      LoggerFactory.getLogger(ConsumerView.class).debug("The consumer has no answer.", e);
      return Optional.empty();
    }
  }
}
