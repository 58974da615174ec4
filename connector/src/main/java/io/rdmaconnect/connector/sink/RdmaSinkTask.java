package io.rdmaconnect.connector.sink;

import io.rdmaconnect.connector.PluginVersion;
import io.rdmaconnect.connector.worker.RecordOutcomes;
import io.rdmaconnect.connector.worker.TaskWatch;
import io.rdmaconnect.connector.worker.WorkerView;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.Outbound;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;

/** Translates the worker's calls for a {@link SinkWriter}. */
public final class RdmaSinkTask extends SinkTask {
  private final Function<SinkConfig, Outbound> links;
  private final Function<SinkTaskContext, WorkerView> workers;
  private @Nullable SinkWriter writer;

  public RdmaSinkTask() {
    this(
        config ->
            Outbound.open(
                config.id().toString(), config.link(), config.reconnect(), config.descriptions()),
        WorkerView::of);
  }

  RdmaSinkTask(
      Function<SinkConfig, Outbound> links, Function<SinkTaskContext, WorkerView> workers) {
    this.links = links;
    this.workers = workers;
  }

  @Override
  public String version() {
    return PluginVersion.get();
  }

  @Override
  public void start(Map<String, String> config) {
    WorkerView worker = workers.apply(context);
    SinkConfig parsed = SinkConfig.parse(config, worker);
    if (parsed.toleratesErrors()) {
      RecordOutcomes.holdOnConfigFaults(worker);
    }
    try {
      writer = new SinkWriter(parsed, context, worker, links);
      TaskWatch.attach(worker);
    } catch (LinkException e) {
      throw new ConnectException(e.getMessage(), e);
    }
  }

  @Override
  public void open(Collection<TopicPartition> partitions) {
    started().open(partitions);
  }

  @Override
  public void put(Collection<SinkRecord> records) {
    try {
      started().put(records);
    } catch (LinkException e) {
      throw new ConnectException(e.getMessage(), e);
    }
  }

  @Override
  public Map<TopicPartition, OffsetAndMetadata> preCommit(
      Map<TopicPartition, OffsetAndMetadata> consumed) {
    return started().committable(consumed);
  }

  @Override
  public void close(Collection<TopicPartition> partitions) {
    started().revoke(partitions);
  }

  @Override
  public void stop() {
    TaskWatch.detach();
    if (writer != null) {
      writer.close();
      writer = null;
    }
  }

  private SinkWriter started() {
    return Objects.requireNonNull(writer);
  }
}
