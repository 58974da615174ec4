package io.rdmaconnect.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.Json;
import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Wait;
import io.rdmaconnect.lab.machine.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** The shipped rules in Prometheus's own JMX exporter, and the shipped alerts in its promtool. */
@On(Link.SHM)
class AlertsIT extends LabTest {
  private static final Path FOLDER = Workspace.checkout().resolve("monitoring");

  @Test
  void eachAlertFiresWhenItShould() {
    testRules(FOLDER.resolve("alerts-test.yml"));
  }

  @Test
  void aFailedTaskOfARealWorkerFiresItsAlert() throws Exception {
    int port = lab.host().freeTcpAddress().getPort();
    String agent =
        "-javaagent:%s=127.0.0.1:%d:%s"
            .formatted(exporterJar(), port, FOLDER.resolve("jmx-exporter.yml"));
    Worker worker = own(lab.worker(machine()).jvmOptions(agent).start());
    topics().create(name);
    worker.create(ringSource(name + " ü", link.freeAddress()).with("topic", name));
    Connector sink = worker.create(ringSink(name, link.freeAddress()));
    Wait.until("the sink is exported", () -> scrape(port).contains("rdma_sink_task_peers"));
    assertThat(worker.metrics().read("kafka.connect:type=plugins,*").values())
        .as("what any metric reporter gets")
        .anyMatch(task -> task.containsKey("rdma-missing-samples"))
        .anyMatch(task -> task.containsKey("rdma-rejected-by-peer"));

    topics().write(Stream.of(new ProducerRecord<>(name, "\"no sample\"".getBytes(UTF_8))));
    sink.awaitFailure();
    Wait.until("its own metrics have gone", () -> !scrape(port).contains("rdma_sink_task_peers"));

    List<Map<String, String>> series =
        scrape(port)
            .lines()
            .filter(line -> line.startsWith("rdma_"))
            .map(line -> line.split(" (?=[^ ]*$)", 2))
            .map(parts -> Map.of("series", parts[0], "values", parts[1] + "+0x3"))
            .toList();
    assertThat(series)
        .anyMatch(
            it -> it.get("series").equals("rdma_worker_connector{connector=\"" + name + " ü\"}"));
    Map<String, Object> firing =
        Map.of(
            "expr", "count by (alertname, connector) (ALERTS{alertstate=\"firing\"})",
            "eval_time", "2m",
            "exp_samples",
                List.of(
                    Map.of(
                        "labels",
                        "{alertname=\"RdmaTaskFailed\",connector=\"" + name + "\"}",
                        "value",
                        1)));
    Map<String, Object> test =
        Map.of(
            "rule_files", List.of(FOLDER.resolve("alerts.yml").toString()),
            "tests",
                List.of(
                    Map.of(
                        "interval",
                        "1m",
                        "input_series",
                        series,
                        "promql_expr_test",
                        List.of(firing))));
    testRules(writeFile("scraped.yml", Json.of(test).toString()));
  }

  private void testRules(Path tests) {
    String promtool = System.getenv().getOrDefault("RDMA_LAB_PROMTOOL", "promtool");
    assertThat(lab.host().run(Command.of("promtool", promtool, "test", "rules", tests)))
        .contains("SUCCESS");
  }

  private static Path exporterJar() {
    return Stream.of(System.getProperty("java.class.path").split(":"))
        .filter(jar -> jar.contains("jmx_prometheus_javaagent"))
        .map(Path::of)
        .findFirst()
        .orElseThrow();
  }

  private static String scrape(int port) throws IOException {
    var url = URI.create("http://127.0.0.1:" + port + "/metrics").toURL();
    try (InputStream in = url.openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
