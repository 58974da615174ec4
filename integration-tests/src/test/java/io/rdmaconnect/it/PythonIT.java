package io.rdmaconnect.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Program;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** The package on a host with no RDMA library. */
@On(Link.SHM)
class PythonIT extends PythonPeer {
  private final String source = link.freeAddress();

  @Test
  void theClosedLoopReachesTheSetpointThatKafkaHolds() {
    String table = tableOf(List.of(setpoint("speed", 40), setpoint("speed", 120)));
    create(ringSource(topics().create(name), source).with("signals", "peer"));

    Program loop = start(closedLoop().with(source, table, 0.5)).awaitSuccess();

    assertThat(loop.output()).isEqualTo("The motor ended at 120.0 rad/s.\n");
    JsonNode first = topics().read(name, 500).getFirst().json();
    assertThat(first.path("target").asDouble()).isEqualTo(120);
    assertThat(first.path("limited").booleanValue()).isTrue();
  }

  @Test
  void aKeyThatIsClearedOrWasNeverSetHasNoValue() {
    var tombstone = new ProducerRecord<byte[], byte[]>(setpoints(), "a".getBytes(UTF_8), null);
    String address = tableOf(List.of(setpoint("a", 1), setpoint("b", 2), tombstone));

    Program reader =
        run(
            address,
            """
            with rdmc.Table(connect=address) as table:
                print(table.get("a"), table["b"]["target"], "c" in table)
                table["c"]
            """);

    assertThat(reader.awaitExit()).isOne();
    assertThat(reader.output()).isEqualTo("None 2.0 False\n");
    assertThat(reader.errors()).contains("KeyError: 'c'");
  }

  @Test
  void aModelThatFailsKeepsItsSamplesButItsRunIsNotComplete() {
    create(
        ringSource(topics().create(name), source).with("runs.topic", topics().create(runsTopic())));

    Program model =
        run(
            source,
            """
            with rdmc.Sender([("u", "f8")], connect=address) as sender:
                sender.send(np.zeros(100, sender.dtype))
                1 / 0
            """);

    assertThat(model.awaitExit()).isOne();
    assertThat(model.errors()).contains("ZeroDivisionError").doesNotContain("LossWarning");
    JsonNode run = topics().read(runsTopic(), 2).getLast().json();
    assertThat(run.path("state").asText()).isEqualTo("unverified");
    assertThat(run.path("samples").asInt()).isEqualTo(100);
  }

  @Test
  void rejectedSamplesWarnDuringTheRunAndRaiseAtItsEnd() {
    create(
        ringSource(topics().create(name), source)
            .with("format", "converter")
            .with("format.converter", "org.apache.kafka.connect.json.JsonConverter"));

    Program model =
        run(
            source,
            """
            with rdmc.Sender([("u", "f8")], connect=address) as sender:
                for _ in range(2):
                    sender.send(np.ones(25, sender.dtype))
                    with contextlib.suppress(rdmc.RefusedError):
                        sender.flush()
            """);

    assertThat(model.awaitExit()).isOne();
    assertThat(model.errors())
        .contains("LossWarning: The source rejects", "RefusedError: The receiver rejected 50");
  }

  @Test
  void anAddressForVerbsNamesTheLibrariesThatAreMissing() {
    Program loop = start(closedLoop().with("127.0.0.1:7471", link.freeAddress(), 1));

    assertThat(loop.awaitExit()).isOne();
    assertThat(loop.errors()).contains("the RDMA libraries do not load", "libibverbs1");
  }

  private Command closedLoop() {
    return python().script(python().shipped().resolve("examples/closed_loop.py"));
  }

  private Program run(String address, String code) {
    String opening = "import contextlib, numpy as np, rdmc\naddress = '" + address + "'\n";
    return start(python().script(writeFile("program.py", opening + code)));
  }

  private String setpoints() {
    return name + "-setpoints";
  }

  /** Starts a sink that serves these records as a table, and returns its address. */
  private String tableOf(List<ProducerRecord<byte[], byte[]>> records) {
    String address = link.freeAddress();
    topics().create(setpoints());
    topics().write(records.stream());
    create(
        ConnectorConfig.sink(setpoints())
            .overShm()
            .listening(address)
            .with("rdma.protocol", "table")
            .with("signals", "target:float"));
    return address;
  }

  private ProducerRecord<byte[], byte[]> setpoint(String key, int target) {
    return new ProducerRecord<>(
        setpoints(), key.getBytes(UTF_8), ("{\"target\":" + target + "}").getBytes(UTF_8));
  }
}
