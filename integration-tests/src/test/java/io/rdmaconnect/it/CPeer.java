package io.rdmaconnect.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.cli.up.StockKafka;
import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.TopicRecord;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** The C header and its examples, as the command's zip ships them. A subclass names the link. */
abstract class CPeer extends LabTest {
  private static final Map<List<Object>, Path> PROGRAMS = new ConcurrentHashMap<>();

  /** What this link's programs are compiled and linked with. */
  abstract List<String> compilerOptions();

  @Test
  void twoLinksKeepTheHeadersPromisesToEachOther() {
    Program checks = start(check("peer_checks").with(link.freeAddress(), link.freeAddress()));

    assertThat(checks.awaitSuccess().output()).contains("a_corrupt_entry_ends_the_connection");
  }

  @Test
  void theClosedLoopGetsEachSampleBackThroughKafka() {
    int count = 3000;
    String source = link.freeAddress();
    String sink = link.freeAddress();
    create(ringSource(topics().create(name), source));
    create(ringSink(name + "-sink", sink).with("topics", name));

    Program loop = start(example("closed_loop").with("--connect", source, "--listen", sink, count));

    assertThat(loop.awaitSuccess().output())
        .isEqualTo(count + " samples came back intact, with 0 repeats.\n");
    assertSimulated(topics().read(name, count), count);
    topics().awaitCommittedOffset(name + "-sink", name, count);
  }

  @Test
  void aSenderWithOtherSignalsIsRefusedAtOnce() {
    String address = link.freeAddress();
    create(ringSource(topics().create(name), address).with("signals", "8f"));

    Program sender = start(example("sender").with("--connect", address, "rig", 50, 1000));

    assertThat(sender.awaitExit()).isOne();
    assertThat(sender.errors()).contains("has 3 signals", "signals lists 8");
  }

  @Test
  void aSenderLearnsOfItsRejectedSamples() {
    String address = link.freeAddress();
    create(
        ringSource(topics().create(name), address)
            .with("format", "converter")
            .with("format.converter", "org.apache.kafka.connect.json.JsonConverter"));

    Program sender = start(example("sender").with("--connect", address, "rig", 50, 1000));

    assertThat(sender.awaitExit()).isOne();
    assertThat(sender.errors()).contains("rejected 50 records");
  }

  /** Here the source dials and the sink listens: the other way round from the closed loop. */
  @Test
  void largeRecordsGoBothWaysAmongSmallOnes() {
    // With its 32-byte header, 262,112 is the last size that goes in the default ring.
    List<Integer> sizes = List.of(0, 262_112, 262_113, 7, 8 << 20, 1, (1 << 20) + 1, 104);
    String source = link.freeAddress();
    String sink = link.freeAddress();
    create(
        onThisLink(ConnectorConfig.source(topics().create(name)).dialling(source))
            .with("producer.override.max.request.size", StockKafka.MAX_MESSAGE_BYTES));
    create(onThisLink(ConnectorConfig.sink(name + "-sink").listening(sink)).with("topics", name));

    start(check("large_records").with("--listen", source, "--connect", sink, sizes)).awaitSuccess();

    Samples.assertEach(
        topics().read(name, sizes.size()),
        sizes.size(),
        record -> ByteBuffer.wrap(record.raw().value()),
        n -> largeValue(sizes.get(n)));
  }

  @Test
  void theTableReaderFollowsItsKeyAndIsRefilledAfterATaskRestart() {
    String address = link.freeAddress();
    topics().create(name);
    topics().write(Stream.of(setpoint("other", 1), setpoint("voltage", 230.5)));
    Connector sink = create(ringSink(name, address).with("rdma.protocol", "table"));
    Program reader = start(example("table_reader").with("--listen", address, "voltage"));
    reader.awaitLog("voltage 230.5\n").awaitLog("The table is ready");

    sink.restartTask(0);
    reader.awaitLog("voltage 230.5\nvoltage 230.5\n");
    topics().write(Stream.of(new ProducerRecord<>(name, "voltage".getBytes(UTF_8), null)));
    reader.awaitLog("voltage cleared\n");

    assertThat(reader.output()).isEqualTo("voltage 230.5\nvoltage 230.5\nvoltage cleared\n");
  }

  Path shipped() {
    return lab.distribution().launcher().resolveSibling("../c").normalize();
  }

  Command example(String program) {
    return compiled(program, shipped().resolve("examples"));
  }

  Command check(String program) {
    return compiled(program, Workspace.checkout().resolve("integration-tests/src/test/c"));
  }

  /** Checks that these are the samples that the examples make, each once and in order. */
  static void assertSimulated(List<TopicRecord> records, int count) {
    Samples.assertEach(
        records,
        count,
        record -> VillasPeer.Frame.of(record.json()),
        n -> new VillasPeer.Frame(n, n * 100_000L, List.of(n / 4.0, n % 200 - 100.0, 50.0)));
  }

  private Command compiled(String program, Path folder) {
    Path source = folder.resolve(program + ".c");
    return Command.of(
        program,
        PROGRAMS.computeIfAbsent(
            List.of(link, program),
            _ -> lab.compileC(program, "-pedantic", "-I" + shipped(), source, compilerOptions())));
  }

  private ConnectorConfig onThisLink(ConnectorConfig config) {
    return config.with("rdma.transport", link.transport()).with("rdma.protocol", "ring").ofBytes();
  }

  private ProducerRecord<byte[], byte[]> setpoint(String key, double value) {
    String sample = "{\"sequence\":0,\"origin_ns\":0,\"values\":[" + value + "]}";
    return new ProducerRecord<>(name, key.getBytes(UTF_8), sample.getBytes(UTF_8));
  }

  private static ByteBuffer largeValue(int size) {
    byte[] bytes = new byte[size];
    for (int i = 0; i < size; i++) {
      bytes[i] = (byte) ((i + size) % 251);
    }
    return ByteBuffer.wrap(bytes);
  }
}
