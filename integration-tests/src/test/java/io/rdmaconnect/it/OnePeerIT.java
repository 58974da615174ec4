package io.rdmaconnect.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.TopicRecord;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Wait;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One peer's mistake or one record is reported to that peer, and stops nobody else. */
@On(Link.SHM)
class OnePeerIT extends LabTest {
  private final String address = link.freeAddress();

  @Test
  void aSenderWithOtherSignalsLearnsTheCountAndTheReason() {
    create(ringSource(topics().create(name), address).with("signals", "8f"));

    Program described = send(address, "--signals", "3f", "--count", 500);
    assertThat(described.awaitExit()).isOne();
    assertThat(described.errors())
        .contains("has 3 signals", "signals lists 8")
        .doesNotContain("all acknowledged");

    // As bytes, the same frames come with no description.
    Program sender = send(address, "--signals", "3f", "--format", "bytes", "--count", 500);

    assertThat(sender.awaitExit()).isOne();
    assertThat(sender.errors())
        .contains("rejected 500 of them", "signals lists 8")
        .doesNotContain("all acknowledged");
  }

  @Test
  void aRecordPastKafkasLimitIsRefusedAndTheOthersGoOn() {
    Connector source = create(ringSource(topics().create(name), address).with("format", "bytes"));
    // The worker's JsonConverter makes the third a third longer.
    Path input = writeFile("in.jsonl", Inputs.ofSizes(1, 2_000_000, 900_000, 700_000));

    Program large = send(address, "--stream", "large", "--format", "bytes", "--input", input);

    assertThat(large.awaitExit()).isOne();
    assertThat(large.errors()).contains("rejected 2 of them", "producer.override.max.request.size");
    send(address, "--stream", "other", "--count", 10).awaitSuccess();
    assertThat(topics().read(name, 12).get(1).gap()).isEqualTo(2);
    assertThat(source.taskStates()).containsExactly("RUNNING");
  }

  @Test
  void aRecordOfManySamplesClosesBySize() {
    create(
        ringSource(topics().create(name), address)
            .with("samples.per.record", 10_000)
            .with("samples.linger.ms", 5000));

    send(address, "--count", 30_000).awaitSuccess();

    List<TopicRecord> records = topics().read(name, 1);
    assertThat(records.stream().mapToInt(record -> record.json().size()).sum()).isEqualTo(30_000);
    // The source allows for the longest numbers that JSON can have, and these are half as long.
    assertThat(records.getFirst().raw().value().length).isBetween(400_000, 1 << 20);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSinksOversizedRecordIsToleratedWhetherItOrThePeerCameFirst(boolean peerFirst) {
    ConnectorConfig config =
        ringSink(topics().create(name), address).ofBytes().with("errors.tolerance", "all");
    Connector sink = create(config);
    Object[] options = {"--format", "bytes", "--count", 2, "-X", "rdma.max.record.bytes=1000"};
    Program early = peerFirst ? receive(address, options).awaitLog("Connected") : null;
    topics().write(Stream.of(1, 2000, 3).map(size -> new ProducerRecord<>(name, new byte[size])));
    Wait.until("the sink has them", () -> Counters.ofSink(worker(), name).get("Records") >= 3);

    Program receiver = early != null ? early : receive(address, options);

    assertThat(jsonLines(receiver.awaitSuccess().outputFile()))
        .extracting(line -> line.path("offset").intValue())
        .containsExactly(0, 2);
    assertThat(Counters.ofSink(worker(), name).get("Rejected")).isOne();
    assertThat(sink.taskStates()).containsExactly("RUNNING");
  }

  @Test
  void aNewFileReadsTheTopicAgainAndOneOfAnOlderTopicLeavesNothingOut() throws Exception {
    topics().write(Samples.records(topics().create(name), 100));
    ConnectorConfig config = ringSink(name, address).with("sink.resume", "peer");
    Connector sink = create(config);
    receive(address, "--output", file("first.jsonl"), "--count", 100).awaitSuccess();
    topics().awaitCommittedOffset(name, name, 100);

    Path second = file("second.jsonl");
    receive(address, "--output", second, "--count", 100).awaitSuccess();
    Samples.assertReceived(jsonLines(second), name, 100);

    sink.stop();
    topics().admin().deleteTopics(List.of(name)).all().get();
    Wait.patiently("the topic is made anew")
        .ignoreExceptions()
        .until(() -> topics().create(name), name::equals);
    topics().write(IntStream.range(500, 510).mapToObj(n -> Samples.record(name, 0, n)));
    sink.resume();
    Program receiver = receive(address, "--output", second, "--count", 110);

    assertThat(receiver.awaitExit()).isOne();
    assertThat(receiver.errors())
        .contains("offset 0, not at 100")
        .doesNotContain("already written");
    assertThat(jsonLines(second).getLast().path("sequence").intValue()).isEqualTo(509);
    worker().program().awaitLog(name + "-0 .*from offset 100, but reads on from 0");
  }

  @Test
  void aMisspeltKeyAndADroppedKeyAreEachNamedInTheLog() {
    create(ringSource(topics().create(name), address).with("signal", "3f"));

    send(address, "--stream", name, "--key", "bay-4", "--count", 1).awaitSuccess();

    worker().program().awaitLog("signal is not a key of the connectors. Did you mean signals\\?");
    worker().program().awaitLog("Stream '" + name + "' gives its samples a key.*samples.key=peer");
  }

  @Test
  void anErrorRecordIsReadableWithAConverterOfText() {
    String errors = topics().create(name + "-errors");
    create(
        ringSource(topics().create(name), address)
            .with("error.topic", errors)
            .with("value.converter", "org.apache.kafka.connect.storage.StringConverter"));

    send(address, "--format", "bytes", "--input", writeFile("in.jsonl", Inputs.ofSizes(3)))
        .awaitExit();

    assertThat(topics().read(errors, 1).getFirst().raw().value()).asString(UTF_8).isEqualTo("AAAA");
  }
}
