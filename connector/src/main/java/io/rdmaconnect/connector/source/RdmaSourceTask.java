package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.PluginVersion;
import io.rdmaconnect.connector.worker.RecordOutcomes;
import io.rdmaconnect.connector.worker.TaskWatch;
import io.rdmaconnect.connector.worker.WorkerView;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.LinkException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.jspecify.annotations.Nullable;

/** Translates the worker's calls for a {@link SourcePoller}. */
public final class RdmaSourceTask extends SourceTask {
  private final Function<SourceConfig, Inbound> links;
  private final Function<SourceTaskContext, WorkerView> workers;
  private volatile @Nullable SourcePoller poller;

  /** Outlives the poller, since the producer may confirm records after the task has stopped. */
  private volatile @Nullable RecordOutcomes outcomes;

  public RdmaSourceTask() {
    this(config -> Inbound.open(config.id().toString(), config.link()), WorkerView::of);
  }

  RdmaSourceTask(
      Function<SourceConfig, Inbound> links, Function<SourceTaskContext, WorkerView> workers) {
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
    SourceConfig parsed = SourceConfig.parse(config, worker);
    outcomes = new RecordOutcomes(worker, parsed.toleratesErrors());
    try {
      poller = new SourcePoller(parsed, context, worker, links);
      TaskWatch.attach(worker);
    } catch (LinkException e) {
      throw new ConnectException(e.getMessage(), e);
    }
  }

  @Override
  public @Nullable List<SourceRecord> poll() {
    return Objects.requireNonNull(poller).poll();
  }

  @Override
  public void commitRecord(SourceRecord record, @Nullable RecordMetadata metadata) {
    Objects.requireNonNull(outcomes).onCommit(record, metadata);
  }

  @Override
  public void commit() {
    SourcePoller started = poller;
    if (started != null) {
      started.onCommit();
    }
  }

  @Override
  public void stop() {
    TaskWatch.detach();
    if (poller != null) {
      poller.close();
      poller = null;
    }
  }
}
