package io.rdmaconnect.connector;

import static io.rdmaconnect.connector.Fixtures.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.prometheus.jmx.JmxCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.rdmaconnect.connector.sink.RdmaSinkTask;
import io.rdmaconnect.connector.sink.SinkWorker;
import io.rdmaconnect.connector.source.StoredOffsets;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.management.ObjectName;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs Prometheus's JMX exporter, with the shipped rules, over the MBeans of running tasks. */
class MonitoringTest {
  private static final Path FOLDER = Path.of("../monitoring");
  private static final String STREAM = "rig, task=9>";
  private static final Map<String, Labels> EXPORTED = new HashMap<>();
  private static final List<String> ATTRIBUTES = new ArrayList<>();

  @BeforeAll
  static void scrape(@TempDir Path folder) throws Exception {
    Path socket = folder.resolve("link.sock");
    String[] keys = {"rdma.transport=shm", "rdma.connect=" + socket, "rdma.stream.name=" + STREAM};
    try (var source = new SourceOnShm(socket, new StoredOffsets());
        var sink =
            new SinkWorker(
                new SinkWorker.Topic().fill(SinkWorker.P0, 1), new RdmaSinkTask(), keys)) {
      sink.assign(SinkWorker.P0).poll();
      SourceOnShm.repeatUntil(() -> !source.poll().isEmpty());

      var exporter = new JmxCollector(Files.readString(FOLDER.resolve("jmx-exporter.yml")));
      for (MetricSnapshot metric : exporter.register(new PrometheusRegistry()).collect()) {
        String suffix = metric instanceof CounterSnapshot ? "_total" : "";
        EXPORTED.put(
            metric.getMetadata().getPrometheusName() + suffix,
            metric.getDataPoints().getFirst().getLabels());
      }
      for (ObjectName bean : Fixtures.beans()) {
        for (var attribute :
            ManagementFactory.getPlatformMBeanServer().getMBeanInfo(bean).getAttributes()) {
          ATTRIBUTES.add(attribute.getName());
        }
      }
    }
  }

  private static List<String> find(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(MatchResult::group).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"alerts.yml", "grafana-dashboard.json", "../docs/monitoring.md"})
  void eachMetricThatAFileNamesIsExported(String file) throws Exception {
    List<String> names =
        find("\\brdma_(source|sink)_[a-z_]+", Files.readString(FOLDER.resolve(file)));

    assertThat(names).isNotEmpty().isSubsetOf(EXPORTED.keySet());
  }

  @ParameterizedTest
  @ValueSource(strings = {"alerts.yml", "grafana-dashboard.json"})
  void eachLabelThatAFileNamesIsExported(String file) throws Exception {
    String labels = "(?<=\\$labels\\.)\\w+|(?<=\\{\\{)\\w+(?=}})|(?<=[{,])\\w+(?==~?\\\\?\")";
    // The label status is a real worker's, which AlertsIT has.
    Set<String> exported = new HashSet<>(Set.of("__name__", "status"));
    EXPORTED.values().forEach(each -> each.forEach(label -> exported.add(label.getName())));

    assertThat(find(labels, Files.readString(FOLDER.resolve(file))))
        .isNotEmpty()
        .isSubsetOf(exported);
  }

  @Test
  void everyAttributeButFreeTextIsExportedAndAllAreDocumented() throws Exception {
    String page = Files.readString(Path.of("../docs/monitoring.md"));

    assertThat(ATTRIBUTES).allSatisfy(name -> assertThat(page).contains("`" + name + "`"));
    assertThat(EXPORTED)
        .hasSameSizeAs(
            ATTRIBUTES.stream().filter(name -> !name.matches("LinkDetail|LastRejection")).toList());
  }

  @Test
  void namesBecomeLabels() {
    assertThat((Object) EXPORTED.get("rdma_source_stream_received_total"))
        .isEqualTo(Labels.of("connector", "in", "task", "0", "stream", STREAM));
    assertThat(EXPORTED.get("rdma_source_task_link_state").get("state")).isEqualTo("CONNECTED");
  }

  @Test
  void theDashboardIsJsonWithAQueryInEachPanel() throws Exception {
    var json = new JsonConverter();
    json.configure(Map.of("schemas.enable", false), false);
    var dashboard =
        (Map<?, ?>)
            json.toConnectData("", Files.readAllBytes(FOLDER.resolve("grafana-dashboard.json")))
                .value();

    assertThat((List<?>) dashboard.get("panels"))
        .isNotEmpty()
        .allSatisfy(panel -> assertThat((List<?>) ((Map<?, ?>) panel).get("targets")).isNotEmpty());
  }
}
