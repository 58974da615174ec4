package io.rdmaconnect.connector.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.connector.records.RecordNames;
import io.rdmaconnect.connector.records.RunRecord;
import io.rdmaconnect.connector.worker.RecordHeldError;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the runs that an earlier task left open and whose senders have not come back. Nothing else
 * would ever close them. It reads {@code runs.topic} once, on a thread of its own, when every live
 * sender has had the time to reconnect.
 */
final class OrphanedRuns implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(OrphanedRuns.class);
  private static final int MAX_OPEN = 8192;
  private static final long MAX_KEPT_BYTES = 16 << 20;

  private final SourceConfig config;
  private final Queue<RunRecord> found = new ConcurrentLinkedQueue<>();
  private final Thread thread;

  OrphanedRuns(SourceConfig config) {
    this.config = config;
    thread = Thread.ofPlatform().daemon().name("rdma-runs-" + config.id()).unstarted(this::search);
    if (config.clients().producer().containsKey(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG)) {
      thread.start();
    }
  }

  @Nullable RunRecord poll() {
    return found.poll();
  }

  private void search() {
    try {
      for (boolean done = false; !done; ) {
        Thread.sleep(config.link().timeouts().peer());
        done = tryToRead();
      }
    } catch (InterruptedException | InterruptException | RecordHeldError stopped) {
      LOG.debug("The search for runs that were left open has been stopped.", stopped);
    } catch (RuntimeException e) {
      LOG.warn(
          "{} cannot read {}, so a run that an earlier task left open stays open. Let the connector read that topic. {}",
          config.id(),
          config.runsTopic(),
          e.toString());
    }
  }

  private boolean tryToRead() {
    try (var consumer =
            new KafkaConsumer<>(
                settings(), new ByteArrayDeserializer(), new ByteArrayDeserializer());
        var converter = new ValueConverter(config.clients().valueConverter())) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(config.runsTopic()).stream()
              .map(it -> new TopicPartition(it.topic(), it.partition()))
              .toList();
      consumer.assign(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      Map<String, RunRecord> open = new LinkedHashMap<>();
      while (partitions.stream()
          .anyMatch(it -> consumer.position(it) < ends.getOrDefault(it, 0L))) {
        consumer.poll(Duration.ofMillis(200)).forEach(record -> take(record, converter, open));
      }
      found.addAll(open.values());
      return true;
    } catch (RetriableException | org.apache.kafka.connect.errors.RetriableException e) {
      LOG.debug("Cannot read the runs yet.", e);
      return false;
    }
  }

  private void take(
      ConsumerRecord<byte[], byte[]> record,
      ValueConverter converter,
      Map<String, RunRecord> open) {
    RunRecord run;
    try {
      run =
          RunRecord.of(
              record.value() == null ? null : converter.read(record.topic(), record.value()));
    } catch (DataException anotherConnectors) {
      return;
    }
    if (run.progress().state() != RunRecord.State.OPEN || !isThisTasks(record)) {
      open.remove(run.key());
    } else if (open.size() < MAX_OPEN
        && (long) open.size() * record.value().length < MAX_KEPT_BYTES) {
      open.merge(run.key(), run, RunRecord::followedBy);
    }
  }

  /** A task that there no longer is leaves its runs to one of the others. */
  private boolean isThisTasks(ConsumerRecord<?, ?> record) {
    Header header = record.headers().lastHeader(RecordNames.TASK_HEADER);
    String task = header == null || header.value() == null ? "" : new String(header.value(), UTF_8);
    String prefix = config.id().connector() + "-";
    String number = task.startsWith(prefix) ? task.substring(prefix.length()) : "";
    return number.matches("[0-9]{1,9}")
        && Integer.parseInt(number) % config.taskCount() == config.id().number();
  }

  private Map<String, Object> settings() {
    Map<String, Object> settings = new HashMap<>(config.clients().producerConnection());
    settings.put(ConsumerConfig.CLIENT_ID_CONFIG, "rdma-runs-" + config.id());
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100);
    return settings;
  }

  @Override
  public void close() {
    thread.interrupt();
  }
}
