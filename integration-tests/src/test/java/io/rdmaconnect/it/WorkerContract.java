package io.rdmaconnect.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.TopicRecord;
import io.rdmaconnect.lab.machine.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** What rests on behaviour that Connect does not specify. A subclass names the Kafka version. */
abstract class WorkerContract extends LabTest {
  private final String address = link.freeAddress();

  @Test
  void whatTheProducerRefusesIsCountedMarkedKeptAndToldToTheSender() {
    String errors = topics().create(name + "-errors");
    create(
        tolerantSource(topics().create(name))
            .with("error.topic", errors)
            .with("producer.override.max.request.size", 5000)
            .with("kafka.max.record.bytes", 1 << 20));

    Program sender = sendSizes(1, 6000, 6000, 2);

    assertThat(sender.awaitExit()).isOne();
    assertThat(sender.errors())
        .contains("rejected 2 of them", "max.request.size")
        .doesNotContain("all acknowledged");
    assertThat(topics().read(name, 2)).extracting(TopicRecord::gap).containsExactly(0L, 2L);
    assertThat(topics().read(errors, 2))
        .extracting(record -> record.header("rdma.position").orElseThrow())
        .containsExactly("1", "2");
    assertThat(Counters.ofSource(worker(), name).attributes())
        .containsEntry("Rejected", 2L)
        .containsEntry("Skipped", 0L);
    assertThat(worker().program().output()).doesNotContain("This worker is not built as");
  }

  @Test
  void whatTheBrokerRefusesIsToldToTheSenderToo() throws Exception {
    var small = new NewTopic(name, 1, (short) 1).configs(Map.of("max.message.bytes", "30000"));
    topics().admin().createTopics(List.of(small)).all().get();
    create(tolerantSource(name));

    Program sender = sendSizes(1, 40_000, 2);

    assertThat(sender.awaitExit()).isOne();
    assertThat(sender.errors()).contains("rejected 1 of them", "RecordTooLargeException");
    assertThat(topics().read(name, 2)).hasSize(2);
  }

  @Test
  void aFilteredRecordIsNoRejectionUnderTolerance() {
    create(
        tolerantSource(topics().create(name))
            .with("transforms", "none")
            .with("transforms.none.type", "org.apache.kafka.connect.transforms.Filter"));

    assertThat(sendSizes(1, 2).awaitSuccess().errors()).contains("all acknowledged");
  }

  @Test
  void retentionThatPassesThePeerIsReportedByBoth() throws Exception {
    topics().write(Samples.records(topics().create(name), 1000));
    create(ringSink(name, address).with("sink.resume", "peer"));
    Path output = file("out.jsonl");
    receive(address, "--output", output, "--count", 1000).awaitSuccess();
    topics().write(IntStream.range(1000, 3000).mapToObj(n -> Samples.record(name, 0, n)));
    deleteBefore(2500);

    Program receiver = receive(address, "--output", output, "--count", 1500);

    assertThat(receiver.awaitExit()).isOne();
    assertThat(receiver.errors()).contains("offset 2500, not at 1000", "deleted the 1500");
    worker().program().awaitLog(name + "-0 .*Offsets 1000 to 2499 were deleted");
    assertThat(Counters.ofSink(worker(), name).get("MissedOffsets")).isEqualTo(1500);
    assertThat(jsonLines(output)).hasSize(1500);
  }

  @Test
  void retentionThatPassesAPausedSinkIsReportedButAFilterIsNot() throws Exception {
    var tombstone = new ProducerRecord<byte[], byte[]>(topics().create(name), null);
    topics().write(Stream.of(tombstone, tombstone, tombstone, Samples.record(name, 0, 3)));
    Connector sink =
        create(
            ringSink(name, address)
                .with("transforms", "drop")
                .with("transforms.drop.type", "org.apache.kafka.connect.transforms.Filter")
                .with("transforms.drop.predicate", "null")
                .with("predicates", "null")
                .with(
                    "predicates.null.type",
                    "org.apache.kafka.connect.transforms.predicates.RecordIsTombstone")
                // So that the consumer has fetched at most one record ahead when it is paused.
                .with("consumer.override.max.partition.fetch.bytes", 1));
    Program receiver = receive(address).awaitLog("\"offset\":3");
    topics().write(Stream.of(tombstone, tombstone, Samples.record(name, 0, 6)));
    receiver.awaitLog("\"offset\":6");
    assertThat(Counters.ofSink(worker(), name).get("Jumps")).isZero();

    sink.pause();
    IntStream.range(7, 12).forEach(n -> topics().write(Stream.of(Samples.record(name, 0, n))));
    deleteBefore(11);
    sink.resume();

    receiver.awaitLog("goes on at offset 11, not at [78]");
  }

  @Test
  void aTableReaderSeesOnlyTheNewestValuesAndIsToldWhenItHasThem() throws Exception {
    topics().create(name);
    topics()
        .write(IntStream.rangeClosed(0, 3000).mapToObj(n -> setpoint(n < 2 ? "first" : "gain", n)));
    deleteBefore(1);
    create(ringSink(name, address).with("rdma.protocol", "table"));

    for (int connection = 0; connection < 2; connection++) {
      Program reader = readTable().awaitLog("The table is ready");
      reader.stop();

      assertThat(jsonLines(reader.outputFile()))
          .extracting(line -> line.path("key").asText() + "=" + line.at("/values/0").asInt())
          .containsExactly("first=1", "gain=3000");
    }
  }

  @Test
  void aReaderWithTooFewOrTooSmallSlotsLosesOnlyItsConnection() {
    topics().create(name);
    topics().write(Stream.of(setpoint("a", 1), setpoint("b", 2), setpoint("c".repeat(40), 3)));
    Connector sink = create(ringSink(name, address).with("rdma.protocol", "table"));

    readTable("-X", "rdma.table.slots=2").awaitLog("table is full").stop();
    readTable("-X", "rdma.table.slot.bytes=64").awaitLog("larger slots").stop();
    Program reader = readTable().awaitLog("The table is ready");

    assertThat(jsonLines(reader.outputFile())).hasSize(3);
    assertThat(sink.taskStates()).containsExactly("RUNNING");
  }

  private ConnectorConfig tolerantSource(String topic) {
    return ringSource(topic, address).ofBytes().with("errors.tolerance", "all");
  }

  private Program sendSizes(Integer... sizes) {
    return send(
        address, "--format", "bytes", "--input", writeFile("in.jsonl", Inputs.ofSizes(sizes)));
  }

  private Program readTable(Object... options) {
    return start(
        cli("receive", "--transport", "shm", "--protocol", "table", "--listen", address)
            .with(options));
  }

  /** The value is a bare number. */
  private ProducerRecord<byte[], byte[]> setpoint(String key, int value) {
    return new ProducerRecord<>(name, key.getBytes(UTF_8), Integer.toString(value).getBytes(UTF_8));
  }

  private void deleteBefore(long offset) throws Exception {
    var records = Map.of(new TopicPartition(name, 0), RecordsToDelete.beforeOffset(offset));
    topics().admin().deleteRecords(records).all().get();
  }
}
