package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.cli.options.CommandConfig;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.Json;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command line and a real worker agree on what a connector's config is. */
@On(Link.SHM)
class CliConfigsIT extends LabTest {
  /** A worker lists its own keys beside the connector's. */
  private static final String CONNECTS_OWN =
      "name|transforms|predicates|topics\\.regex|(key|value|header)\\.converter.*"
          + "|(connector|tasks|config|errors|exactly|transaction|offsets|topic\\.creation)\\..*";

  /** It only validates: the addresses in these configs are not ours. */
  @ParameterizedTest
  @ValueSource(strings = {"bench.conf", "feeder.json"})
  void aWorkerAcceptsWhatIsImported(String villasConfig) {
    Path file = Workspace.checkout().resolve("cli/src/test/resources/villas").resolve(villasConfig);

    JsonNode bodies = Json.parse(machine().run(cli("import-villas", file)));

    assertThat(bodies).hasSize(2);
    for (JsonNode body : bodies) {
      Map<String, String> keys = new HashMap<>();
      body.path("config").forEachEntry((key, value) -> keys.put(key, value.textValue()));
      var config = new ConnectorConfig(body.path("name").textValue(), keys);
      assertThat(worker().rest().validate(config)).as("%s", body).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"RdmaSourceConnector", "RdmaSinkConnector"})
  void theCommandLineKnowsEveryKeyOfTheConnector(String connector) {
    List<String> keys =
        worker()
            .rest()
            .call("GET", "/connector-plugins/" + connector + "/config", null)
            .findValuesAsText("name");

    assertThat(keys)
        .filteredOn(key -> !key.matches(CONNECTS_OWN))
        .contains("rdma.transport")
        .allMatch(CommandConfig.KEYS::isKnown);
  }
}
