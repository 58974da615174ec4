package io.rdmaconnect.cli.up;

import io.rdmaconnect.cli.console.TextTable;
import io.rdmaconnect.cli.options.ConnectorConfig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What {@code up} prints once it is ready: where to connect, and commands to paste. */
final class NextSteps {
  private NextSteps() {}

  static String of(
      Installation installation, Path data, Ports ports, List<ConnectorConfig> posted) {
    var places = new TextTable();
    places.add("Kafka", ports.bootstrapServer());
    places.add("Connect", ports.workerUrl());
    places.add("Data", data);
    String socket = null;
    for (ConnectorConfig config : posted) {
      Map<String, String> keys = config.keys();
      String address =
          keys.getOrDefault(
              "rdma.listen",
              keys.getOrDefault("rdma.connect", keys.getOrDefault("rdma.multicast.group", "")));
      places.add("Connector " + config.name(), address);
      if (config.name().equals(Recorders.ON_SOCKET)
          && address.equals(data.resolve(DataFolder.SOCKET).toString())) {
        socket = address;
      }
    }
    List<String> commands = new ArrayList<>();
    commands.add(
        "export JAVA_HOME=%s PATH=%s:\"$PATH\""
            .formatted(
                quote(System.getProperty("java.home")), quote(installation.bin().toString())));
    if (socket != null) {
      String kafka =
          ports.kafka == Ports.KAFKA ? "" : " --bootstrap-server " + ports.bootstrapServer();
      commands.add(
          "rdma-connect send --connect " + quote(socket) + " --run first --rate 1000 --count 2000");
      commands.add("rdma-connect runs" + kafka);
      commands.add("rdma-connect export --run first --output first.csv" + kafka);
    } else {
      commands.add(
          "rdma-connect status"
              + (ports.rest == Ports.REST ? "" : " --worker " + ports.workerUrl()));
    }
    return "%s\nReady. Ctrl-C stops it. In another terminal, try:\n\n%s"
        .formatted(places, String.join("\n", commands).indent(2));
  }

  /** The text as one word of a shell. */
  static String quote(String text) {
    return text.matches("[\\w@%+=:,./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
