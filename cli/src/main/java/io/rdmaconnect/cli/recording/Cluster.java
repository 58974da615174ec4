package io.rdmaconnect.cli.recording;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.common.SafeText;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * The Kafka cluster of one command. Its consumers join no group, and read only what is committed.
 */
public final class Cluster implements AutoCloseable {
  private static final Map<String, String> DEFAULTS =
      Map.of(
          ConsumerConfig.CLIENT_ID_CONFIG, "rdma-connect",
          ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, "15000",
          // A seek waits for the fetch that is under way, so fetches are kept short.
          ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "20",
          ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, "524288",
          ConsumerConfig.FETCH_MAX_BYTES_CONFIG, "4194304",
          ConsumerConfig.RECEIVE_BUFFER_CONFIG, "-1");

  private static final Map<String, String> FIXED =
      Map.of(
          ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
          ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none",
          ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false",
          ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false",
          ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG, "false",
          ConsumerConfig.METRIC_REPORTER_CLASSES_CONFIG, "");

  final String runsTopic;
  final Console console;
  final ValueReader values;
  private final Map<String, Object> settings = new HashMap<>(DEFAULTS);
  private final Supplier<Consumer<byte[], byte[]>> consumers;
  private final List<Consumer<byte[], byte[]>> all = new ArrayList<>();
  private final Deque<Consumer<byte[], byte[]>> idle = new ArrayDeque<>();

  Cluster(Map<String, String> given, String runsTopic, Console console) {
    this(given, runsTopic, console, null);
  }

  /** A test gives its own consumers. */
  Cluster(
      Map<String, String> given,
      String runsTopic,
      Console console,
      @Nullable Supplier<Consumer<byte[], byte[]>> consumers) {
    settings.putAll(given);
    settings.putAll(FIXED);
    settings.remove(ConsumerConfig.GROUP_ID_CONFIG);
    this.runsTopic = runsTopic;
    this.console = console;
    this.consumers = consumers == null ? this::newConsumer : consumers;
    values = new ValueReader(given);
  }

  private Consumer<byte[], byte[]> newConsumer() {
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  /** All that each partition holds now. It is empty if there is no such topic. */
  List<Span> spansOf(String topic) {
    return ask(
        consumer -> {
          List<TopicPartition> partitions =
              consumer.partitionsFor(topic).stream()
                  .map(each -> new TopicPartition(topic, each.partition()))
                  .sorted(Comparator.comparingInt(TopicPartition::partition))
                  .toList();
          Map<TopicPartition, Long> starts = consumer.beginningOffsets(partitions);
          Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
          return partitions.stream()
              .map(
                  each ->
                      new Span(each, starts.getOrDefault(each, 0L), ends.getOrDefault(each, 0L)))
              .toList();
        });
  }

  List<Span> spansOfNamed(String topic) {
    List<Span> spans = spansOf(topic);
    if (spans.isEmpty()) {
      throw Failure.of(
          "There is no topic " + SafeText.quote(topic) + ". Check --topic and --bootstrap-server.");
    }
    return spans;
  }

  /** The offset of the span's first record whose timestamp is this or later, or else its end. */
  long offsetAt(Span span, long epochMillis) {
    OffsetAndTimestamp found =
        ask(consumer ->
                consumer.offsetsForTimes(Map.of(span.partition(), Math.max(0, epochMillis))))
            .get(span.partition());
    return found == null ? span.end() : Math.clamp(found.offset(), span.start(), span.end());
  }

  private <T> T ask(Function<Consumer<byte[], byte[]>, T> question) {
    Consumer<byte[], byte[]> consumer = borrow();
    try {
      return question.apply(consumer);
    } catch (KafkaException e) {
      throw explain(e);
    } finally {
      giveBack(consumer);
    }
  }

  Consumer<byte[], byte[]> borrow() {
    try {
      if (idle.isEmpty()) {
        all.add(consumers.get());
        return all.getLast();
      }
      return idle.pop();
    } catch (KafkaException e) {
      throw explain(e);
    }
  }

  void giveBack(Consumer<byte[], byte[]> consumer) {
    consumer.assign(List.of());
    idle.push(consumer);
  }

  Duration timeout() {
    return Duration.ofMillis(
        Long.parseLong(String.valueOf(settings.get(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG))));
  }

  Failure explain(KafkaException fault) {
    Object server = settings.get(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG);
    Throwable cause = fault;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String message =
        switch (fault) {
          case TimeoutException _ ->
              "Kafka at %s does not answer. Start it, or name it with --bootstrap-server. If it needs TLS or a login, give --command-config."
                  .formatted(server);
          case OffsetOutOfRangeException gone ->
              "Kafka has deleted records of %s while they were being read. Raise the topic's retention, and try again."
                  .formatted(gone.partitions());
          case InvalidTopicException _ -> "That is not a topic's name: " + cause.getMessage();
          default ->
              "Cannot read Kafka at %s: %s\nCheck --bootstrap-server and --command-config."
                  .formatted(server, cause.getMessage());
        };
    return Failure.of(message, fault);
  }

  @Override
  public void close() {
    all.forEach(consumer -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
    values.close();
  }
}
