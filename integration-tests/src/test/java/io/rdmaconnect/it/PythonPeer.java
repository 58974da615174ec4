package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.lab.PythonPackage;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.Json;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.TextFiles;
import io.rdmaconnect.lab.machine.Wait;
import io.rdmaconnect.lab.machine.Workspace;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The Python package, as the command's zip ships it. A subclass names the link. */
abstract class PythonPeer extends LabTest {
  private static final Map<Link, PythonPackage> INSTALLED = new ConcurrentHashMap<>();

  private final String page = TextFiles.read(Workspace.checkout().resolve("docs/python.md"));

  /** The page's connectors and program run as written, but for addresses, topics and patience. */
  @Test
  void theManualsTenLinesRecordARunAndReadItBack() {
    String source = link.freeAddress();
    String sink = link.freeAddress();
    List<String> configs = blocks("json");
    create(
        asWritten(configs.get(0), name, source)
            .with("topic", topics().create(name))
            .with("runs.topic", topics().create(runsTopic())));
    create(asWritten(configs.get(1), name + "-sink", sink).with("topics", name));
    String lines = blocks("python").getFirst();
    String patiently = "\"%s\", timeout=" + Wait.PATIENCE.toSeconds();
    String program =
        lines
            .replace("\"/tmp/source.sock\"", patiently.formatted(source))
            .replace("\"/tmp/sink.sock\"", patiently.formatted(sink));

    Program python = start(python().script(writeFile("ten_lines.py", program))).awaitSuccess();

    assertThat(lines.lines().filter(line -> !line.isBlank())).hasSizeLessThanOrEqualTo(10);
    assertThat(python.output()).isEqualTo(blocks("text").getFirst()).endsWith("True\n");
    JsonNode sample = topics().read(name, 1000).get(50).json().path("payload");
    assertThat(sample.path("u").asDouble()).isEqualTo(325);
    assertThat(sample.path("closed").booleanValue()).isTrue();
    JsonNode run = topics().read(runsTopic(), 2).getLast().json().path("payload");
    assertThat(List.of("name", "state", "samples", "signals"))
        .extracting(field -> run.path(field).asText())
        .containsExactly("fault-7", "complete", "1000", "u:float:V,closed:boolean");
  }

  PythonPackage python() {
    return INSTALLED.computeIfAbsent(link, _ -> PythonPackage.install(lab));
  }

  private ConnectorConfig asWritten(String body, String connector, String address) {
    var config = new ConnectorConfig(connector, Map.of());
    for (var setting : Json.parse(body).path("config").properties()) {
      config = config.with(setting.getKey(), setting.getValue().asText());
    }
    return config.with("rdma.transport", link.transport()).listening(address);
  }

  private List<String> blocks(String language) {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(page)
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
