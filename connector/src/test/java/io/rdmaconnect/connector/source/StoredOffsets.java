package io.rdmaconnect.connector.source;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** A worker's offset store, which keeps offsets as schemaless JSON. */
public final class StoredOffsets implements SourceTaskContext, OffsetStorageReader {
  boolean unreachable;

  private final JsonConverter json = new JsonConverter();
  private final Map<Map<String, ?>, byte[]> stored = new HashMap<>();

  public StoredOffsets() {
    json.configure(Map.of("schemas.enable", "false"), false);
  }

  public void store(SourceRecord record) {
    store(record.sourcePartition(), record.sourceOffset());
  }

  void store(Map<String, ?> partition, Map<String, ?> offset) {
    stored.put(partition, json.fromConnectData("offsets", null, offset));
  }

  @Override
  @SuppressWarnings("unchecked")
  public <T> Map<String, Object> offset(Map<String, T> partition) {
    if (unreachable) {
      throw new ConnectException("Failed to fetch offsets.");
    }
    return (Map<String, Object>) json.toConnectData("offsets", stored.get(partition)).value();
  }

  @Override
  public <T> Map<Map<String, T>, Map<String, Object>> offsets(Collection<Map<String, T>> wanted) {
    Map<Map<String, T>, Map<String, Object>> offsets = new HashMap<>();
    wanted.forEach(partition -> offsets.put(partition, offset(partition)));
    return offsets;
  }

  @Override
  public Map<String, String> configs() {
    throw new UnsupportedOperationException();
  }

  @Override
  public OffsetStorageReader offsetStorageReader() {
    return this;
  }

  @Override
  public PluginMetrics pluginMetrics() {
    throw new NoSuchMethodError("Kafka 4.0 has no plugin metrics.");
  }
}
