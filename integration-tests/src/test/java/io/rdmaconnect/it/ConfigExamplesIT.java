package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.Json;
import io.rdmaconnect.lab.machine.TextFiles;
import io.rdmaconnect.lab.machine.Wait;
import io.rdmaconnect.lab.machine.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Posts each example as it is written. Only in the guest are its addresses ours to use. */
@On(Link.VERBS)
class ConfigExamplesIT extends LabTest {
  private static final Path EXAMPLES = Workspace.checkout().resolve("config-examples");
  private static final String EXACTLY_ONCE = "exactly.once.support";

  /** Where the examples have their simulator. */
  private static final String PEER = "192.0.2.2";

  static List<String> examples() throws IOException {
    try (Stream<Path> files = Files.list(EXAMPLES)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(file -> file.endsWith(".json"))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest(name = "{0}", quoteTextArguments = false)
  @MethodSource("examples")
  void startsAndOpensItsLink(String file) {
    assumeTrue(machine().isGuest(), "It needs the guest's addresses. Run: ./run test --soft-roce");
    ConnectorConfig example = read(file);
    String dialled = example.settings().get("rdma.connect");
    if (dialled != null) {
      assertThat(dialled).as("the address that an example dials").matches(PEER + ":\\d+|/.*");
      machine().run("ip", "address", "add", PEER + "/24", "dev", "fabric0");
      own(() -> machine().run("ip", "address", "delete", PEER + "/24", "dev", "fabric0"));
    }

    Connector connector = create(example);

    Wait.patiently("the link listens, has joined its group, or has dialled")
        .until(
            () ->
                example.settings().containsKey("topics")
                    ? Counters.ofSink(worker(), example.name())
                    : Counters.ofSource(worker(), example.name()),
            link ->
                link.isListening()
                    || link.isConnected()
                    || (dialled != null && link.detail().contains(dialled)));
    assertThat(connector.taskStates()).containsOnly("RUNNING");
  }

  private ConnectorConfig read(String file) {
    JsonNode body = Json.parse(TextFiles.read(EXAMPLES.resolve(file)));
    Map<String, String> settings = new TreeMap<>();
    body.required("config").forEachEntry((key, value) -> settings.put(key, value.asText()));
    var example = new ConnectorConfig(body.required("name").asText(), settings);
    if (settings.containsKey(EXACTLY_ONCE)) {
      // The shared worker has that mode off. KillIT posts this key to one that has it on.
      assertThat(worker().rest().validate(example))
          .containsOnlyKeys(EXACTLY_ONCE)
          .allSatisfy((_, message) -> assertThat(message).contains("This worker does not have"));
      return example.with(EXACTLY_ONCE, "requested");
    }
    return example;
  }
}
