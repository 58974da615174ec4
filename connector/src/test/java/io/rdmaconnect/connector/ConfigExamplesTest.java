package io.rdmaconnect.connector;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.connector.Connector;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ConfigExamplesTest {
  static List<Path> examples() throws IOException {
    try (var files = Files.list(Path.of("../config-examples"))) {
      return files.filter(file -> file.toString().endsWith(".json")).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("examples")
  @SuppressWarnings("unchecked")
  void isValidAndUsesOnlyKeysThatExist(Path file) throws Exception {
    var json = new JsonConverter();
    json.configure(Map.of("schemas.enable", false), false);
    var body = (Map<String, Object>) json.toConnectData("", Files.readAllBytes(file)).value();
    var config = (Map<String, String>) body.get("config");
    var connector =
        Class.forName(config.get("connector.class"))
            .asSubclass(Connector.class)
            .getConstructor()
            .newInstance();
    String ofTheWorker =
        "connector.class|tasks.max|topics|exactly.once.support|(key|value|header|format).converter.*|(errors|(producer|consumer).override)\\..*";

    assertThat(body.get("name") + ".json").isEqualTo(file.getFileName().toString());
    assertThat(ValidationTest.faults(connector, config)).isEmpty();
    assertThat(config.keySet())
        .allMatch(key -> key.matches(ofTheWorker) || connector.config().names().contains(key));
    connector.start(config);
    int tasks = Integer.parseInt(config.get("tasks.max"));
    assertThat(connector.taskConfigs(tasks))
        .hasSize(tasks)
        .allSatisfy(share -> assertThat(ValidationTest.faults(connector, share)).isEmpty());
  }
}
