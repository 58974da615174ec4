package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.config.TaskId;
import io.rdmaconnect.connector.metrics.Activity;
import io.rdmaconnect.connector.metrics.Condition;
import io.rdmaconnect.connector.metrics.MetricsMBean;
import io.rdmaconnect.connector.source.SourceMetrics.Count;
import io.rdmaconnect.connector.source.offsets.ResumeStrategy;
import io.rdmaconnect.connector.source.offsets.Run;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.StreamCounters;
import org.apache.kafka.connect.data.SchemaAndValue;

/** What the task keeps for one stream name, which is a source partition, across its connections. */
final class SourcePartitionState implements AutoCloseable {
  final String name;
  final String topic;
  final String errorTopic;
  final SchemaAndValue key;
  final RecordLimit limit;
  final ErrorValues errorValues;
  final ResumeStrategy resume;
  boolean warnedOfKeys;

  private final TaskId task;
  private final SourceMetrics taskMetrics;
  private StreamCounters counters;
  private SourceMetrics metrics;
  private MetricsMBean registration;
  private int openConnections;

  SourcePartitionState(InboundStream first, TaskParts parts, int sequenceBits) {
    SourceConfig config = parts.config;
    name = first.name();
    key = parts.factory.key(name);
    topic = TopicNames.resolve(config.topic(), name);
    limit = new RecordLimit(topic, config, parts.inspector);
    errorTopic = TopicNames.resolve(config.errorTopic(), name);
    errorValues = new ErrorValues(errorTopic, parts.converter);
    resume =
        ResumeStrategy.of(config.link(), name, sequenceBits, parts.offsets, this::countRestart);
    task = config.id();
    taskMetrics = parts.metrics;
    publishMetrics(first);
  }

  private void publishMetrics(InboundStream connection) {
    StreamCounters link = connection.counters();
    counters = link;
    metrics = new SourceMetrics(taskMetrics);
    Activity activity = metrics.activity;
    registration =
        metrics.register(
            new MetricsMBean("source-stream", task, name)
                .add(
                    "Condition",
                    String.class,
                    () -> (link.open() == 0 ? Condition.NO_PEER : activity.condition()).name())
                .add("Peers", int.class, link::open)
                .count("Reconnects", () -> Math.max(0, link.connections() - 1)),
            count -> count.of(link));
  }

  private void countRestart() {
    metrics.add(Count.RESTARTS, 1);
  }

  SourceMetrics metrics() {
    return metrics;
  }

  Run connect(InboundStream connection, int sequenceBits) {
    openConnections++;
    if (!connection.counters().equals(counters)) {
      // The link forgot this name and counts from zero again. Ours must too, or they never balance.
      publishMetrics(connection);
    }
    return resume.onConnect(connection, sequenceBits);
  }

  void disconnect(InboundStream connection, Run run) {
    openConnections--;
    resume.onDisconnect(connection, run);
  }

  boolean isIdle() {
    return openConnections == 0;
  }

  @Override
  public void close() {
    registration.close();
  }
}
