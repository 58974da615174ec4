package io.rdmaconnect.it;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.Distribution;
import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.TextFiles;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each part of the last release works with today's other end. {@code ./run compat} runs these. */
@Tag("compat")
abstract class ReleasedZips extends LabTest {
  static final int COUNT = 5000;

  final Distribution today = lab.distribution();
  final Distribution released =
      Distribution.unpack(
          lab.workspace(),
          Path.of(requireNonNull(System.getenv("RDMA_LAB_RELEASED_ZIPS"), "Use ./run compat.")),
          name);

  @Test
  void theReleasedCommandStreamsWithTodaysConnectors() {
    streamThroughKafka(released, worker());
  }

  @Test
  void todaysCommandStreamsWithTheReleasedConnectors() {
    streamThroughKafka(
        today, own(lab.worker(machine()).set("plugin.path", released.pluginPath()).start()));
  }

  private void streamThroughKafka(Distribution command, Worker worker) {
    String in = topics().create(name + "-in");
    String out = topics().create(name + "-out");
    String source = link.freeAddress();
    String peer = link.freeAddress();
    topics().write(Samples.records(out, COUNT));
    own(worker.create(ringSource(in, source)));
    own(worker.create(ringSink(out, peer)));

    Program sender =
        start(peer(command, "send", "ring").with("--connect", source, "--count", COUNT));
    Program receiver =
        start(peer(command, "receive", "ring").with("--listen", peer, "--count", COUNT));

    assertThat(sender.awaitSuccess().errors()).contains("all acknowledged");
    Samples.assertGenerated(topics().read(in, COUNT), COUNT);
    Samples.assertReceived(jsonLines(receiver.awaitSuccess().outputFile()), out, COUNT);
    topics().awaitCommittedOffset(out, out, COUNT);
  }

  @ParameterizedTest
  @CsvSource({"ring, 700000, true", "ring, 700000, false", "table, 900, true", "table, 900, false"})
  void theTwoCommandsExchangeARecord(String protocol, int bytes, boolean releaseSends) {
    exchangeARecord(protocol, bytes, releaseSends);
  }

  void exchangeARecord(String protocol, int bytes, boolean releaseSends) {
    byte[] value = new byte[bytes];
    new Random(bytes).nextBytes(value);
    String encoded = Base64.getEncoder().encodeToString(value);
    Path input = writeFile("in.jsonl", "{\"value\":\"" + encoded + "\",\"key\":\"k\"}\n");
    String address = link.freeAddress();
    List<Object> options = List.of("--format", "bytes", "--count", 1);

    Program receiver =
        start(
            peer(releaseSends ? today : released, "receive", protocol)
                .with(options, "--listen", address));
    start(
            peer(releaseSends ? released : today, "send", protocol)
                .with(options, "--connect", address, "--input", input))
        .awaitSuccess();

    assertThat(TextFiles.lines(receiver.awaitSuccess().outputFile()))
        .singleElement()
        .matches(line -> line.contains("\"value\":\"" + encoded + "\""));
  }

  Command peer(Distribution from, String subcommand, String protocol) {
    return lab.cli(
        from, machine(), subcommand, "--transport", link.transport(), "--protocol", protocol);
  }
}
