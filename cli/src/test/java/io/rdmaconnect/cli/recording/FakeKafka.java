package io.rdmaconnect.cli.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.StopRequest;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;

/** Topics in memory, with consumers that count what they hand out. */
public final class FakeKafka {
  private static final int POLL_RECORDS = 50;

  public final ByteArrayOutputStream said = new ByteArrayOutputStream();
  long recordsRead;

  /** The partition that is written to. */
  int partition;

  private final Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> logs = new HashMap<>();
  private final Map<String, Long> starts = new HashMap<>();

  void write(String topic, long millis, String key, String value, Map<String, Long> headers) {
    write(topic, millis, key, value.getBytes(UTF_8), headers);
  }

  public void write(
      String topic, long millis, String key, byte[] value, Map<String, Long> headers) {
    List<ConsumerRecord<byte[], byte[]>> log =
        logs.computeIfAbsent(new TopicPartition(topic, partition), _ -> new ArrayList<>());
    var own = new RecordHeaders();
    headers.forEach((name, number) -> own.add(name, number.toString().getBytes(UTF_8)));
    log.add(
        new ConsumerRecord<>(
            topic,
            partition,
            log.size(),
            millis,
            TimestampType.CREATE_TIME,
            0,
            0,
            key.getBytes(UTF_8),
            value,
            own,
            Optional.empty()));
  }

  public void clear() {
    logs.clear();
    partition = 0;
    starts.clear();
    said.reset();
    recordsRead = 0;
  }

  void deleteBefore(String topic, long offset) {
    starts.put(topic, offset);
  }

  public Console console() {
    return new Console(
        Channels.newChannel(InputStream.nullInputStream()),
        OutputStream.nullOutputStream(),
        new PrintStream(said, true, UTF_8),
        Optional::empty,
        new StopRequest());
  }

  Cluster cluster() {
    return cluster(Map.of());
  }

  public Cluster cluster(Map<String, String> settings) {
    return new Cluster(settings, "rdma-runs", console(), Reader::new);
  }

  private List<ConsumerRecord<byte[], byte[]>> log(TopicPartition partition) {
    return logs.get(partition);
  }

  private final class Reader extends MockConsumer<byte[], byte[]> {
    private TopicPartition at = new TopicPartition("", 0);
    private int position;

    Reader() {
      super("none");
    }

    @Override
    public synchronized List<PartitionInfo> partitionsFor(String topic) {
      return logs.keySet().stream()
          .filter(each -> each.topic().equals(topic))
          .map(each -> new PartitionInfo(topic, each.partition(), null, null, null))
          .toList();
    }

    @Override
    public synchronized Map<TopicPartition, Long> beginningOffsets(
        Collection<TopicPartition> partitions) {
      return partitions.stream()
          .collect(Collectors.toMap(each -> each, each -> starts.getOrDefault(each.topic(), 0L)));
    }

    @Override
    public synchronized Map<TopicPartition, Long> endOffsets(
        Collection<TopicPartition> partitions) {
      return partitions.stream()
          .collect(Collectors.toMap(each -> each, each -> (long) log(each).size()));
    }

    @Override
    public synchronized Map<TopicPartition, OffsetAndTimestamp> offsetsForTimes(
        Map<TopicPartition, Long> times) {
      Map<TopicPartition, OffsetAndTimestamp> found = new HashMap<>();
      times.forEach(
          (partition, time) ->
              log(partition).stream()
                  .filter(record -> record.timestamp() >= time)
                  .findFirst()
                  .ifPresent(
                      record ->
                          found.put(
                              partition,
                              new OffsetAndTimestamp(record.offset(), record.timestamp()))));
      return found;
    }

    @Override
    public synchronized void seek(TopicPartition partition, long offset) {
      at = partition;
      position = (int) offset;
    }

    @Override
    public synchronized long position(TopicPartition partition) {
      return position;
    }

    @Override
    public synchronized ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
      List<ConsumerRecord<byte[], byte[]>> some =
          log(at).subList(position, Math.min(log(at).size(), position + POLL_RECORDS));
      position += some.size();
      recordsRead += some.size();
      return new ConsumerRecords<>(Map.of(at, some), Map.of(at, new OffsetAndMetadata(position)));
    }
  }
}
