package io.rdmaconnect.it;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.TopicReader;
import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.TextFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Exactly once in both directions, through SIGKILL. Each test has a worker of its own to kill. */
@On(Link.SHM)
class KillIT extends LabTest {
  private static final int COUNT = 200_000;
  private static final int PARTITIONS = 4;

  // Holds after a reconnect too, so that no backlog can end the stream before the next kill.
  private static final int RATE_LIMIT = 20_000;

  private final String address = link.freeAddress();
  private final Worker victim = own(lab.worker(machine()).exactlyOnce().shortSessions().start());

  @Test
  void samplesReachKafkaExactlyOnceThoughTheWorkerIsKilledThreeTimes() {
    var onSend = ConnectorConfig.source(name).listening("127.0.0.1:1337");
    assertThat(victim.rest().validate(onSend.with("exactly.once.support", "required")))
        .as("a source on send cannot promise this")
        .containsOnlyKeys("exactly.once.support");
    victim.create(
        ringSource(topics().create(name), address).with("exactly.once.support", "required"));
    Program sender = send(address, "--count", COUNT, "-X", "rdma.send.rate.limit=" + RATE_LIMIT);
    TopicReader reader = own(topics().reader(name));

    for (int kill = 1; kill <= 3; kill++) {
      reader.awaitCount(reader.records().size() + 30_000);
      victim.kill();
      assertThat(reader.readToEnd().size()).as("records at kill %d", kill).isLessThan(COUNT);
      assertThat(sender.isAlive()).as("the sender runs at kill %d", kill).isTrue();
      victim.startAgain();
    }

    sender.awaitSuccess();
    reader.awaitCount(COUNT);
    Samples.assertGenerated(reader.readToEnd(), COUNT);
    assertThat(reader.records().stream().map(record -> record.header("rdma.run")).distinct())
        .hasSize(1);
  }

  @Test
  void recordsReachTheFileExactlyOnceThoughTheReceiverAndThenTheWorkerAreKilled() {
    topics().create(name, PARTITIONS);
    topics()
        .write(IntStream.range(0, COUNT).mapToObj(n -> Samples.record(name, n % PARTITIONS, n)));
    Path output = file("received.jsonl");
    victim.create(
        ringSink(name, address)
            .with("sink.resume", "peer")
            .with("rdma.send.rate.limit", RATE_LIMIT));

    Program receiver = receive(address, "--output", output, "--count", COUNT);
    killMidStream(receiver, receiver, output);
    receiver = receive(address, "--output", output, "--count", COUNT);
    killMidStream(victim.program(), receiver, output);
    victim.startAgain();

    receiver.awaitSuccess();
    Map<Integer, List<JsonNode>> partitions =
        jsonLines(output).stream().collect(groupingBy(line -> line.path("partition").intValue()));
    assertThat(partitions.keySet()).hasSize(PARTITIONS);
    partitions.forEach(
        (partition, lines) ->
            Samples.assertEach(
                lines,
                COUNT / PARTITIONS,
                Samples::describe,
                n -> Samples.expectedLine(name, partition, n, n * PARTITIONS + partition)));
  }

  private static void killMidStream(Program target, Program receiver, Path output) {
    long enough = output.toFile().length() + (6 << 20);
    receiver.awaitWhileAlive("write 6 MiB more", () -> output.toFile().length() > enough);
    target.kill();
    assertThat(TextFiles.lines(output).size()).as("lines at the kill").isBetween(1, COUNT - 20_000);
  }
}
