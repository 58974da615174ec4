package io.rdmaconnect.cli.up;

import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.options.ConnectorConfig;
import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Host;
import io.rdmaconnect.transport.LinkException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The sources that {@code up} posts when it is given no config. They take any ring sender. */
final class Recorders {
  static final String ON_SOCKET = "lab";
  static final String ON_FABRIC = "lab-rdma";

  /** Blocks as in the throughput example. With no registry they are JSON, which lz4 shrinks. */
  private static final Map<String, String> IN_BLOCKS =
      Map.of(
          "samples.per.record", "1000",
          "samples.layout", "columns",
          "producer.override.compression.type", "lz4");

  private Recorders() {}

  static List<ConnectorConfig> of(Path socket, boolean hasActivePort, int rdmaPort) {
    try {
      var _ = new Address.Socket(socket.toString());
    } catch (IllegalArgumentException e) {
      throw Failure.usage("--data cannot hold the socket %s. %s".formatted(socket, e.getMessage()));
    }
    if (socket.toString().contains(",")) {
      throw Failure.usage(
          "--data has a comma, which a socket's address cannot hold. Choose a plainer folder.");
    }
    ConnectorConfig local = source(ON_SOCKET, "shm", socket.toString());
    return hasActivePort
        ? List.of(local, source(ON_FABRIC, "rc", "0.0.0.0:" + rdmaPort))
        : List.of(local);
  }

  static boolean hostHasActivePort() {
    try {
      return Host.ports().stream().anyMatch(Host.Port::isActive);
    } catch (LinkException noLibraries) {
      return false;
    }
  }

  /** What the user changed in a recorder stays. Its address follows the folder and the options. */
  static ConnectorConfig keepingChanges(ConnectorConfig wanted, Map<String, String> stored) {
    String listen = stored.getOrDefault("rdma.listen", "");
    Map<String, String> keys = new TreeMap<>(stored);
    if (listen.endsWith("/" + DataFolder.SOCKET) || listen.matches("0\\.0\\.0\\.0:\\d+")) {
      if (Objects.equals(stored.get("rdma.transport"), wanted.keys().get("rdma.transport"))) {
        keys.put("rdma.listen", wanted.keys().getOrDefault("rdma.listen", listen));
      }
    }
    return new ConnectorConfig(wanted.name(), keys);
  }

  private static ConnectorConfig source(String name, String transport, String listen) {
    Map<String, String> keys = new TreeMap<>(IN_BLOCKS);
    keys.putAll(
        Map.of(
            "name", name,
            "connector.class", "io.rdmaconnect.connector.RdmaSourceConnector",
            "rdma.transport", transport,
            "rdma.protocol", "ring",
            "rdma.listen", listen,
            "signals", "peer",
            "topic", "lab.${stream}",
            "runs.topic", "rdma-runs",
            "exactly.once.support", "required"));
    return new ConnectorConfig(name, keys);
  }
}
