package io.rdmaconnect.connector;

import static org.awaitility.Awaitility.await;

import io.rdmaconnect.connector.source.RdmaSourceTask;
import io.rdmaconnect.connector.source.StoredOffsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.source.SourceRecord;

/** A source task that listens on a real shared-memory link, and the topic that it writes. */
final class SourceOnShm implements AutoCloseable {
  final List<SourceRecord> topic = new ArrayList<>();

  private final RdmaSourceTask task = new RdmaSourceTask();
  private final StoredOffsets offsets;

  SourceOnShm(Path socket, StoredOffsets offsets, String... keys) {
    this.offsets = offsets;
    var base =
        Map.of(
            "name", "in", "topic", "t", "rdma.transport", "shm", "rdma.listen", socket.toString());
    task.initialize(offsets);
    task.start(Fixtures.config(base, keys));
  }

  /** Runs the step on this thread until it says that it is done. */
  static void repeatUntil(BooleanSupplier step) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(1))
        .atMost(Duration.ofSeconds(60))
        .until(step::getAsBoolean);
  }

  List<SourceRecord> poll() {
    return Objects.requireNonNullElse(task.poll(), List.of());
  }

  /** Polls once, and commits the records with their offsets but does not tell the task yet. */
  List<SourceRecord> write() {
    List<SourceRecord> records = poll();
    if (!records.isEmpty()) {
      topic.addAll(records);
      offsets.store(records.getLast());
    }
    return records;
  }

  void writeAndConfirm() {
    var written = new RecordMetadata(new TopicPartition("t", 0), 0, 0, 0, 0, 0);
    write().forEach(record -> task.commitRecord(record, written));
  }

  @Override
  public void close() {
    task.stop();
  }
}
