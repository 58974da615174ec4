package io.rdmaconnect.connector.source;

import io.rdmaconnect.connector.PluginVersion;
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

/** Translates the worker's calls for an {@link Intake}. */
public final class RdmaSourceTask extends SourceTask {
  private final Function<SourceConfig, Inbound> links;
  private @Nullable Intake intake;
  private volatile @Nullable Thread pollingThread;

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
    pollingThread = Thread.currentThread();
    try {
      intake = new Intake(SourceConfig.parse(config), context.offsetStorageReader(), links);
    } catch (LinkException e) {
      throw new ConnectException(e.getMessage(), e);
    }
  }

  @Override
  public @Nullable List<SourceRecord> poll() {
    return Objects.requireNonNull(intake).poll();
  }

  @Override
  public void commitRecord(SourceRecord record, @Nullable RecordMetadata metadata) {
    var ours = (LinkRecord) record;
    ours.chunk.confirm(ours, metadata != null);
  }

  @Override
  public void commit() {
    if (Thread.currentThread().equals(pollingThread) && intake != null) {
      intake.onCommit();
    }
  }

  @Override
  public void stop() {
    if (intake != null) {
      intake.close();
      intake = null;
    }
  }
}
