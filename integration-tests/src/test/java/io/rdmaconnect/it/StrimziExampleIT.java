package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.Json;
import io.rdmaconnect.lab.machine.TextFiles;
import io.rdmaconnect.lab.machine.Workspace;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/** The example's connectors, before a worker's validation. No Kubernetes runs here. */
@On(Link.SHM)
class StrimziExampleIT extends LabTest {
  @Test
  void itsConnectorsAreValid() {
    String example = TextFiles.read(Workspace.checkout().resolve("docker/strimzi/connect.yaml"));
    List<JsonNode> connectors =
        StreamSupport.stream(new Yaml().loadAll(example).spliterator(), false)
            .map(Json::of)
            .filter(resource -> resource.required("kind").asText().equals("KafkaConnector"))
            .toList();

    assertThat(connectors).hasSize(2);
    for (JsonNode connector : connectors) {
      ConnectorConfig config =
          new ConnectorConfig(connector.requiredAt("/metadata/name").asText(), Map.of())
              .with("connector.class", connector.requiredAt("/spec/class").asText());
      for (var key : connector.requiredAt("/spec/config").properties()) {
        config = config.with(key.getKey(), key.getValue().asText());
      }
      // Unlike the example's workers, the shared one has exactly-once support turned off.
      config = config.with("exactly.once.support", "requested");
      assertThat(worker().rest().validate(config)).as(config.name()).isEmpty();
    }
  }
}
