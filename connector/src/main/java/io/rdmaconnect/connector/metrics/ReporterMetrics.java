package io.rdmaconnect.connector.metrics;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.function.Supplier;
import org.apache.kafka.common.metrics.Gauge;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Gives a task's metrics to the worker's {@code metric.reporters} too, for those without JMX. */
public final class ReporterMetrics {
  private ReporterMetrics() {}

  /** The worker removes them when the task ends. */
  public static void publish(MetricsMBean bean, Object taskContext) {
    try {
      add(
          bean,
          taskContext instanceof SinkTaskContext sink
              ? sink.pluginMetrics()
              : ((SourceTaskContext) taskContext).pluginMetrics());
    } catch (LinkageError | IllegalArgumentException e) {
      LoggerFactory.getLogger(ReporterMetrics.class)
          .debug("The metrics go to JMX alone, as on every worker before Kafka 4.1.", e);
    }
  }

  private static void add(MetricsMBean bean, @Nullable PluginMetrics metrics) {
    if (metrics != null) {
      bean.values().forEach((attribute, value) -> add(attribute, value, metrics));
    }
  }

  private static void add(String attribute, Supplier<?> value, PluginMetrics metrics) {
    // A reporter makes a label of a text, and these change with each fault.
    if (!attribute.equals("LinkDetail") && !attribute.equals("LastRejection")) {
      String name = "rdma" + attribute.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
      Gauge<Object> gauge =
          (_, _) -> value.get() instanceof Boolean flag ? (flag ? 1 : 0) : value.get();
      metrics.addMetric(metrics.metricName(name, attribute, new LinkedHashMap<>()), gauge);
    }
  }
}
