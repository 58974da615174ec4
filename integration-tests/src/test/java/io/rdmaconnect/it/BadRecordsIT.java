package io.rdmaconnect.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.TopicRecord;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Wait;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

@On(Link.SHM)
class BadRecordsIT extends LabTest {
  private static final String NO_SAMPLE = "{\"sequence\":1,\"values\":[\"high\"]}";

  private final String address = link.freeAddress();

  @Test
  void aBadFrameGoesToTheErrorTopicAndTheStreamGoesOn() {
    String errors = topics().create(name + "-errors");
    create(ringSource(topics().create(name), address).with("error.topic", errors));
    byte[] tooShort = frame(1, 16);
    byte[] misaligned = frame(2, 35);
    String lines = Inputs.ofBytes(Stream.of(frame(0, 32), tooShort, misaligned, frame(3, 32)));

    Program sender =
        send(address, "--format", "bytes", "--input", writeFile("frames.jsonl", lines));

    assertThat(sender.awaitExit()).isOne();
    assertThat(topics().read(name, 2)).extracting(TopicRecord::sequence).containsExactly(0L, 3L);
    List<TopicRecord> rejected = topics().read(errors, 2);
    assertThat(rejected)
        .extracting(record -> Base64.getDecoder().decode(record.json().textValue()))
        .containsExactly(tooShort, misaligned);
    assertThat(rejected.getFirst().header("rdma.reason").orElseThrow()).contains("16");
    assertThat(rejected.getLast().header("rdma.reason").orElseThrow()).contains("35");
    Wait.patiently("the counters balance")
        .untilAsserted(
            () ->
                assertThat(Counters.ofSource(worker(), name).attributes())
                    .containsEntry("Received", 4L)
                    .containsEntry("Delivered", 2L)
                    .containsEntry("Rejected", 2L)
                    .containsEntry("InFlight", 0L));
  }

  @Test
  void aRecordThatCannotBeEncodedGoesToTheDeadLetterQueue() {
    String deadLetters = topics().create(name + "-dead");
    writeOneBadRecordAmongGood();
    create(
        ringSink(name, address)
            .with("errors.tolerance", "all")
            .with("errors.deadletterqueue.topic.name", deadLetters)
            .with("errors.deadletterqueue.context.headers.enable", true));

    assertThat(jsonLines(receive(address, "--count", 2).awaitSuccess().outputFile()))
        .extracting(line -> line.path("offset").intValue())
        .containsExactly(0, 2);

    TopicRecord dead = topics().read(deadLetters, 1).getFirst();
    assertThat(dead.raw().value()).asString(UTF_8).isEqualTo(NO_SAMPLE);
    assertThat(dead.header("__connect.errors.exception.message").orElseThrow())
        .contains("values[0]");
    topics().awaitCommittedOffset(name, name, 3);
  }

  @Test
  void withNoToleranceSuchARecordFailsTheTaskAndIsNotCommitted() {
    writeOneBadRecordAmongGood();
    receive(address);

    Connector sink = own(worker().rest().post(ringSink(name, address)));

    assertThat(sink.awaitFailure()).contains("values[0]", "errors.tolerance");
    assertThat(topics().committedOffset(name, name, 0)).isLessThanOrEqualTo(1);
  }

  private void writeOneBadRecordAmongGood() {
    topics().create(name);
    var bad = new ProducerRecord<byte[], byte[]>(name, NO_SAMPLE.getBytes(UTF_8));
    topics().write(Stream.of(Samples.record(name, 0, 0), bad, Samples.record(name, 0, 2)));
  }

  private static byte[] frame(long sequence, int length) {
    return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN).putLong(sequence).array();
  }
}
