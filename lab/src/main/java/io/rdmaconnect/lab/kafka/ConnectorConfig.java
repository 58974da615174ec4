package io.rdmaconnect.lab.kafka;

import java.util.Map;
import java.util.TreeMap;

/** A connector's name and settings, as a user posts them. Each change makes a copy. */
public record ConnectorConfig(String name, Map<String, String> settings) {
  private static final String BYTES = "org.apache.kafka.connect.converters.ByteArrayConverter";

  /** A source that writes to the topic of its own name. */
  public static ConnectorConfig source(String name) {
    return new ConnectorConfig(name, Map.of())
        .with("connector.class", "RdmaSourceConnector")
        .with("topic", name);
  }

  /** A sink that reads the topic of its own name. */
  public static ConnectorConfig sink(String name) {
    return new ConnectorConfig(name, Map.of())
        .with("connector.class", "RdmaSinkConnector")
        .with("topics", name);
  }

  public ConnectorConfig with(String key, Object value) {
    Map<String, String> changed = new TreeMap<>(settings);
    changed.put(key, value.toString());
    return new ConnectorConfig(name, changed);
  }

  public ConnectorConfig listening(Object address) {
    return with("rdma.listen", address);
  }

  public ConnectorConfig dialling(Object address) {
    return with("rdma.connect", address);
  }

  public ConnectorConfig overShm() {
    return with("rdma.transport", "shm");
  }

  /** Values are the same bytes on the link and in Kafka. */
  public ConnectorConfig ofBytes() {
    return with("format", "bytes").with("value.converter", BYTES);
  }
}
