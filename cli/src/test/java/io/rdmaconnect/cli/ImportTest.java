package io.rdmaconnect.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportTest {
  private static final Path CONFIGS = Path.of("src/test/resources/villas");

  @TempDir Path folder;

  record Body(String name, Map<String, String> config) {}

  @Test
  void aSendingNodeGetsASourceWithItsQueuesAndSignals() throws IOException {
    Map<String, String> source = configs(run("bench.conf")).get("measurements-source");

    assertThat(source)
        .containsOnly(
            Map.entry("connector.class", "io.rdmaconnect.connector.RdmaSourceConnector"),
            Map.entry("tasks.max", "1"),
            Map.entry("topic", "measurements"),
            Map.entry("rdma.transport", "rc"),
            Map.entry("rdma.protocol", "send"),
            Map.entry("rdma.listen", "192.0.2.1:1337"),
            Map.entry("format", "villas.infiniband"),
            Map.entry(
                "signals", "bus 1\\: voltage:float:V,tap:integer,closed:boolean,signal3:complex"),
            Map.entry("rdma.qp.max.recv.wrs", "1024"),
            Map.entry("rdma.qp.max.send.wrs", "256"),
            Map.entry("rdma.cq.recv.size", "2048"),
            Map.entry("rdma.cq.send.size", "512"),
            Map.entry("rdma.resolve.timeout.ms", "750"),
            Map.entry("rdma.inline.enabled", "false"),
            Map.entry("rdma.inline.max.bytes", "96"),
            Map.entry("rdma.signal.interval", "16"),
            Map.entry("rdma.recv.low.watermark", "992"),
            Map.entry("rdma.batch.size", "8"),
            Map.entry("rdma.max.record.bytes", "536"));
  }

  @Test
  void aReceivingNodeGetsAPacedSinkThatDialsIt() throws IOException {
    assertThat(configs(run("bench.conf")).get("setpoints-sink"))
        .containsEntry("connector.class", "io.rdmaconnect.connector.RdmaSinkConnector")
        .containsEntry("topics", "setpoints")
        .containsEntry("rdma.transport", "ud")
        .containsEntry("rdma.connect", "192.0.2.2:1338")
        .containsEntry("signals", "p0:float:W,p1:float:W")
        .containsEntry("rdma.send.start.delay.ms", "1000")
        .containsKey("rdma.send.rate.limit")
        .doesNotContainKey("rdma.listen");
  }

  @Test
  void aNodeWithFallbackIsDialledFirstAndTakesItsFeedersSignals() throws IOException {
    Map<String, Map<String, String>> configs = configs(run("feeder.json"));

    assertThat(configs).containsOnlyKeys("feeder_7-source", "breaker-sink");
    assertThat(configs.get("feeder_7-source"))
        .containsEntry("rdma.connect", "192.0.2.7:2000")
        .containsEntry("rdma.listen", "192.0.2.1:2000")
        .containsEntry("signals", "3f2i")
        .doesNotContainKey("rdma.qp.max.send.wrs");
  }

  @Test
  void namesEachSettingThatItDoesNotCarryOver() {
    assertThat(run("bench.conf").err())
        .contains(
            "simulator: Not carried over",
            "stats: Not carried over",
            "measurements: Not carried over: out.vectorize",
            "measurements: Not carried over: out.signals.init",
            "setpoints: Not carried over: in.hooks")
        .doesNotContain("max_wrs", ".address:", "use_fallback");
    assertThat(run("feeder.json").err())
        .contains("in.poll_mode", "out.max_wrs: 1000000 is not", "spare: Not carried over");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rdma_transport_mode = "UC", in = { address = "192.0.2.2:1" } | UC, which is not supported
          rdma_transport_mode = "XRC"                                  | Set it to RC or UD
          out = { address = "192.0.2.1:1" }                            | in.address is missing
          in = { address = "192.0.2.2" }                               | has no port
          in = { address = "0.0.0.0:1" }                               | --villas-host
          in = { address = "192.0.2.2:1", signals = "65f" }            | at most 64
          in = { address = "192.0.2.2:1", signals = ({ type = "x" }) } | is no type
          """)
  void refusesANodeByNameAndStillPrintsTheOthers(String settings, String message)
      throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("rig.conf"),
            """
            nodes = { bad = { type = "infiniband", %s }
                      good = { type = "infiniband", in = { address = "192.0.2.3:1" } } }
            """
                .formatted(settings));

    Invocation command = Invocation.start("import-villas ?", file).exits(1);

    assertThat(command.err()).contains("Cannot import bad: ", message);
    assertThat(configs(command)).containsOnlyKeys("good-sink");
  }

  @Test
  void dialsANodeOnEveryAddressAtTheGivenHost() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("rig.conf"),
            "nodes = { n = { type = \"infiniband\", in = { address = \"0.0.0.0:7\" } } }");

    Invocation command = Invocation.start("import-villas --villas-host rig7 ?", file).exits(0);

    assertThat(configs(command).get("n-sink")).containsEntry("rdma.connect", "rig7:7");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                       | has no node to import
          {"nodes": {              | line 1: This is not JSON
          nodes = { a = RC }       | line 1: RC is no number
          '@include "rig.conf"'    | includes itself
          '@include "absent.conf"' | absent.conf: there is no such file
          """)
  void aBadFileGetsItsLineAndCause(String text, String message) throws IOException {
    Path file = Files.writeString(folder.resolve("rig.conf"), text);

    Invocation command = Invocation.start("import-villas ?", file).exits(1);

    assertThat(command.err()).contains(message);
    assertThat(command.out()).isEmpty();
  }

  @Test
  void aSocketNodeGetsAConnectorAndATopicForEachDirection() throws IOException {
    Map<String, Map<String, String>> configs = configs(run("sockets.conf"));

    assertThat(configs).containsOnlyKeys("loop-source", "loop-sink", "card-source", "target-sink");
    assertThat(configs.get("loop-source"))
        .containsOnly(
            Map.entry("connector.class", "io.rdmaconnect.connector.RdmaSourceConnector"),
            Map.entry("tasks.max", "1"),
            Map.entry("topic", "loop"),
            Map.entry("rdma.transport", "udp"),
            Map.entry("rdma.listen", "192.0.2.1:12000"),
            Map.entry("format", "villas.binary"),
            Map.entry("signals", "2f1i"));
    assertThat(configs.get("loop-sink"))
        .containsEntry("topics", "loop-in")
        .containsEntry("rdma.connect", "192.0.2.2:12001")
        .containsEntry("rdma.udp.bind", "192.0.2.1:12000")
        .containsEntry("signals", "1f")
        .containsKey("rdma.send.rate.limit");
  }

  @Test
  void aSocketNodesGroupAndFormatOptionsAreCarriedOverAndTheRestIsNamed() throws IOException {
    Invocation command = run("sockets.conf");

    assertThat(configs(command).get("card-source"))
        .containsEntry("rdma.multicast.group", "239.1.2.3:12002")
        .containsEntry("format", "gtnet")
        .containsEntry("format.fake", "true")
        .containsEntry("format.vectorized", "true");
    assertThat(configs(command).get("target-sink"))
        .containsEntry("rdma.multicast.group", "239.1.2.4:12005")
        .containsEntry("format.dev_id", "9");
    assertThat(command.err())
        .contains(
            "wire: Not carried over: its layer is eth",
            "loop: Not carried over: out.netem",
            "card: Not carried over: format.ts_received",
            "target: Not carried over: in.multicast.ttl");
  }

  @ParameterizedTest
  @CsvSource({
    "gtnet.fake, gtnet, format.fake, true",
    "raw.64.le, raw, format.bits, 64",
    "raw.32.be, raw, format.endianess, big"
  })
  void anOldFormatsNameGivesItsOptions(String old, String format, String key, String value)
      throws IOException {
    Path file = socketNode("format = \"" + old + "\", out = { address = \"192.0.2.1:1\" }");

    assertThat(configs(Invocation.start("import-villas ?", file).exits(0)).get("n-source"))
        .containsEntry("format", format)
        .containsEntry(key, value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          out = { vectorize = 1 }                                               | out.address is missing
          format = "iotagent_ul", out = { address = "192.0.2.1:1" }             | do not have
          format = "gtnet", out = { address = "192.0.2.1:1", vectorize = 2 }    | nothing to tell them apart
          format = { type = "raw", bits = 128 }, out = { address = "192.0.2.1:1" } | format.bits
          out = { address = "192.0.2.1:1", signals = "1b" }                     | boolean
          """)
  void refusesASocketNodeThatNoConnectorCouldRead(String settings, String message)
      throws IOException {
    Invocation command = Invocation.start("import-villas ?", socketNode(settings)).exits(1);

    assertThat(command.err()).contains("Cannot import n: ", message);
  }

  private Path socketNode(String settings) throws IOException {
    return Files.writeString(
        folder.resolve("rig.conf"),
        "nodes = { n = { type = \"socket\", in = { address = \"*:2\" }, " + settings + " } }");
  }

  private static Invocation run(String name) {
    return Invocation.start("import-villas ?", CONFIGS.resolve(name)).exits(0);
  }

  private static Map<String, Map<String, String>> configs(Invocation command) throws IOException {
    Map<String, Map<String, String>> configs = new LinkedHashMap<>();
    for (Body body :
        new JsonMapper().readValue(command.out(), new TypeReference<List<Body>>() {})) {
      configs.put(body.name(), body.config());
    }
    return configs;
  }
}
