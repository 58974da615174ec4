package io.rdmaconnect.connector.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.connector.Fixtures;
import io.rdmaconnect.connector.records.BlockValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import javax.management.ObjectName;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.source.SourceRecord;

/** A started source task on a fake link. */
final class SourceRig implements AutoCloseable {
  static final String RING = "rdma.protocol=ring";
  static final RecordMetadata WRITTEN =
      new RecordMetadata(new TopicPartition("samples", 0), 0, 0, 0, 0, 0);

  final FakeInbound link = new FakeInbound();
  final FakeWorker worker;
  final RdmaSourceTask task;

  SourceRig(String... keys) {
    this(new StoredOffsets(), keys);
  }

  SourceRig(StoredOffsets offsets, String... keys) {
    this(new FakeWorker(), offsets, keys);
  }

  SourceRig(FakeWorker worker, StoredOffsets offsets, String... keys) {
    this.worker = worker;
    task = new RdmaSourceTask(config -> link, context -> worker);
    task.initialize(offsets);
    task.start(
        Fixtures.config(
            Map.of("name", "in", "topic", "samples", "rdma.listen", "192.0.2.1:1337"), keys));
  }

  /** Connects a sender, and polls until it may begin. */
  FakeInbound.Peer connect(String name, long run, long oldestPosition) {
    FakeInbound.Peer peer = link.connect(name, run, oldestPosition);
    for (int round = 0; round < 2; round++) {
      assertThat(poll()).as("records that the test left unpolled").isEmpty();
    }
    return peer;
  }

  List<SourceRecord> poll() {
    return Objects.requireNonNullElse(task.poll(), List.of());
  }

  /** Polls the link empty, and confirms each record. Samples may wait for a run's record. */
  List<SourceRecord> deliver() {
    List<SourceRecord> all = new ArrayList<>();
    List<SourceRecord> records;
    do {
      records = poll();
      confirm(records);
      all.addAll(records);
    } while (!link.isDrained() || records.stream().anyMatch(it -> it.topic().equals("runs")));
    return all;
  }

  void confirm(List<SourceRecord> records) {
    records.forEach(record -> task.commitRecord(record, WRITTEN));
  }

  Object ofTask(String attribute) {
    return Fixtures.attribute("type=source-task,connector=\"in\",task=0", attribute);
  }

  long ofStream(String stream, String attribute) {
    String name = "type=source-stream,connector=\"in\",task=0,stream=" + ObjectName.quote(stream);
    return ((Number) Fixtures.attribute(name, attribute)).longValue();
  }

  /** Received, delivered, dropped, rejected and in flight. */
  List<Long> account(String stream) {
    return List.of("Received", "Delivered", "Dropped", "Rejected", "InFlight").stream()
        .map(attribute -> ofStream(stream, attribute))
        .toList();
  }

  static List<Long> sequences(SourceRecord record) {
    if (record.value() instanceof Struct block && BlockValues.isBlock(block)) {
      long first = block.getInt64("sequence");
      return LongStream.range(first, first + block.getInt32("sample_count")).boxed().toList();
    }
    List<?> samples = record.value() instanceof List<?> list ? list : List.of(record.value());
    return samples.stream().map(sample -> ((Struct) sample).getInt64("sequence")).toList();
  }

  static Object header(SourceRecord record, String name) {
    Header header = record.headers().lastWithName(name);
    return header == null ? null : header.value();
  }

  static List<Object> headers(List<SourceRecord> records, String name) {
    return records.stream().map(record -> header(record, name)).toList();
  }

  @Override
  public void close() {
    task.stop();
  }
}
