package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.lab.kafka.ConnectClient.Response;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a worker's REST API says of configs. This worker has no RDMA library. */
@On(Link.SHM)
class ValidationIT extends LabTest {
  private final ConnectorConfig valid = ConnectorConfig.source(name).listening("127.0.0.1:1337");

  @ParameterizedTest
  @ValueSource(strings = {"RdmaSourceConnector", "RdmaSinkConnector"})
  void theWorkerListsTheConnectorWithHelpForEachKey(String connector) {
    assertThat(worker().rest().call("GET", "/connector-plugins", null))
        .filteredOn(plugin -> plugin.path("class").asText().endsWith("." + connector))
        .singleElement()
        .satisfies(plugin -> assertThat(plugin.path("version").asText()).matches("\\d+\\.\\d+.*"));

    JsonNode keys =
        worker().rest().call("GET", "/connector-plugins/" + connector + "/config", null);
    assertThat(keys.findValuesAsText("name")).contains("rdma.transport", "format");
    assertThat(keys)
        .allSatisfy(
            key -> {
              assertThat(key.path("documentation").textValue()).as("%s", key).isNotBlank();
              assertThat(key.path("group").textValue()).as("%s", key).isNotBlank();
            });
  }

  @Test
  void anEmptySourceConfigIsToldWhatItLacks() {
    var empty = new ConnectorConfig(name, Map.of("connector.class", "RdmaSourceConnector"));

    assertThat(worker().rest().validate(empty)).containsKeys("topic", "rdma.listen");
  }

  @Test
  void anEmptySinkConfigIsToldWhatItLacks() {
    var empty = new ConnectorConfig(name, Map.of("connector.class", "RdmaSinkConnector"));

    Map<String, String> faults = worker().rest().validate(empty);

    assertThat(faults).containsKey("topics");
    assertThat(faults.values()).anyMatch(message -> message.contains("rdma.connect"));
  }

  @Test
  void aVerbsConfigIsValidOnAWorkerWithNoDevice() {
    assertThat(worker().rest().validate(valid)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "rdma.transport, uc",
    "rdma.transport, tcp",
    "rdma.listen, 127.0.0.1",
    "rdma.listen, 127.0.0.1:70000",
    "rdma.qp.max.send.wrs, many",
    "rdma.cq.recv.size, -1",
    "rdma.allowed.peers, 127.0.0.0/33",
    "format, xml",
    "signals, 3q",
    "overload, sometimes",
    "samples.per.record, 0"
  })
  void aFaultIsReportedOnItsOwnKey(String key, String value) {
    assertThat(worker().rest().validate(valid.with(key, value))).containsOnlyKeys(key);
  }

  @Test
  void severalFaultsAreReportedTogether() {
    var faulty = valid.with("rdma.listen", "nowhere").with("signals", "3q").with("topic", "a b");

    assertThat(worker().rest().validate(faulty))
        .containsOnlyKeys("rdma.listen", "signals", "topic");
  }

  @Test
  void aFaultyConfigIsNotStarted() {
    var faulty = valid.with("rdma.transport", "ud").with("rdma.protocol", "ring");

    Response response =
        worker()
            .rest()
            .request("POST", "/connectors", Map.of("name", name, "config", faulty.settings()));

    assertThat(response.status()).isEqualTo(400);
    assertThat(response.body().path("message").asText()).contains("ud", "send");
    assertThat(worker().rest().connectorNames()).doesNotContain(name);
  }
}
