package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.PluginVersion;
import io.rdmaconnect.connector.worker.TrackedRecord;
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
import org.jspecify.annotations.Nullable;

/** Translates the worker's calls for a {@link SourcePoller}. */
public final class RdmaSourceTask extends SourceTask {
  private final Function<SourceConfig, Inbound> links;
  private volatile @Nullable SourcePoller poller;

  public RdmaSourceTask() {
    this(config -> Inbound.open(config.id().toString(), config.link()));
  }

  RdmaSourceTask(Function<SourceConfig, Inbound> links) {
    this.links = links;
  }

  @Override
  public String version() {
    return PluginVersion.get();
  }

  @Override
  public void start(Map<String, String> config) {
    try {
      poller = new SourcePoller(SourceConfig.parse(config), context.offsetStorageReader(), links);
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
    TrackedRecord.commit(record, metadata);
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
    if (poller != null) {
      poller.close();
      poller = null;
    }
  }
}
