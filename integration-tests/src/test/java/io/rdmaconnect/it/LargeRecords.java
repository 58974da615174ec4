package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.cli.up.StockKafka;
import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.machine.Program;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** Records from 0 bytes to 8 MiB, mixed, through Kafka. A subclass names the link. */
abstract class LargeRecords extends LabTest {
  private static final int MAX_BYTES = 8 << 20;

  // Around the quarter of the default ring at which a record goes by READ, and the ring's own size.
  private static final List<byte[]> VALUES =
      IntStream.of(0, 1, MAX_BYTES, 104, 262_000, 262_144, 7, 1 << 20, 0, (1 << 20) + 1, 4096)
          .mapToObj(LargeRecords::randomBytes)
          .toList();

  private final String address = link.freeAddress();

  @Test
  void reachKafkaIntactAndInOrderAndOnePastTheMaximumIsRefused() {
    create(
        ringSource(topics().create(name), address)
            .ofBytes()
            .with("rdma.max.record.bytes", MAX_BYTES)
            .with("producer.override.max.request.size", StockKafka.MAX_MESSAGE_BYTES));
    Path input =
        writeFile(
            "values.jsonl",
            Inputs.ofBytes(Stream.concat(VALUES.stream(), Stream.of(randomBytes(MAX_BYTES + 1)))));

    Program sender = send(address, "--format", "bytes", "--input", input);

    assertThat(sender.awaitExit()).isEqualTo(1);
    assertThat(sender.errors()).contains("rdma.max.record.bytes");
    assertIntact(topics().read(name, VALUES.size()).stream().map(r -> r.raw().value()).toList());
  }

  @Test
  void reachTheReceiverIntactAndInOrderAndOnePastTheMaximumIsRefused() {
    topics().create(name);
    write(VALUES);
    // Key and headers count too, and these records have none.
    Connector sink =
        create(ringSink(name, address).ofBytes().with("rdma.max.record.bytes", MAX_BYTES));

    Program receiver = receive(address, "--format", "bytes", "--count", VALUES.size() + 1);

    topics().awaitCommittedOffset(name, name, VALUES.size());
    write(List.of(randomBytes(MAX_BYTES + 1)));
    assertThat(sink.awaitFailure()).contains("rdma.max.record.bytes");
    receiver.stop();
    assertIntact(jsonLines(receiver.outputFile()).stream().map(LargeRecords::value).toList());
  }

  private void write(List<byte[]> values) {
    topics().write(values.stream().map(value -> new ProducerRecord<>(name, value)));
  }

  private static void assertIntact(List<byte[]> values) {
    Samples.assertEach(
        values, VALUES.size(), ByteBuffer::wrap, n -> ByteBuffer.wrap(VALUES.get(n)));
  }

  private static byte[] value(JsonNode line) {
    return Base64.getDecoder().decode(line.required("value").textValue());
  }

  private static byte[] randomBytes(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }
}
