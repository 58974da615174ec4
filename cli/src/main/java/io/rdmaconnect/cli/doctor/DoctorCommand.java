package io.rdmaconnect.cli.doctor;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.cli.console.Failure;
import io.rdmaconnect.cli.options.Choices;
import io.rdmaconnect.cli.options.CommandConfig;
import io.rdmaconnect.cli.options.SecondsConverter;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.Transport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Finds what would keep a link from working on this host. */
@Command(
    name = "doctor",
    description = {
      "Checks this host, a connector's config or a peer, and says how to mend what is wrong.",
      "Run it as the worker's user, under the worker's limits. It exits 1 if it finds a problem."
    },
    footer = "%nExample: rdma-connect doctor --config source.json")
public final class DoctorCommand implements Callable<Integer> {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Check a connector's REST body or properties file against this host.")
  @Nullable Path config;

  @Option(
      names = "--peers",
      paramLabel = "N",
      description = "With --config: the peers that a source task must have memory for. Default: 1.")
  int peers = 1;

  @Option(
      names = "--connect",
      paramLabel = "ADDRESS",
      description = "Connect to a peer and hang up, without taking or sending a record.")
  @Nullable String connect;

  @Option(
      names = "--transport",
      paramLabel = "TRANSPORT",
      completionCandidates = Choices.Transports.class,
      description =
          "With --connect: rc, ud, shm or udp. Default: rc, or shm for a path. udp alone checks this host for udp.")
  @Nullable String transport;

  @Option(
      names = "--protocol",
      paramLabel = "PROTOCOL",
      completionCandidates = Choices.Protocols.class,
      description = "With --connect: send, ring or table. Default: each in turn.")
  @Nullable String protocol;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      converter = SecondsConverter.class,
      description = "The longest wait for a peer or a port. Default: 15.")
  Duration timeout = Duration.ofSeconds(15);

  @Option(
      names = "-X",
      paramLabel = "KEY=VALUE",
      description = "A connector key, for --connect or in place of the file's. Repeatable.")
  Map<String, String> connectorKeys = new LinkedHashMap<>();

  private final Console console;

  public DoctorCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    checkUsage();
    CommandConfig keys =
        new CommandConfig(connectorKeys)
            .option("--connect", LinkKey.CONNECT.key(), connect)
            .option("--transport", LinkKey.TRANSPORT.key(), transport)
            .option("--protocol", LinkKey.PROTOCOL.key(), protocol)
            .inferTransport();
    Transport peerTransport = connect == null ? null : keys.link(Direction.OUTBOUND).transport();
    List<ConnectorConfig> connectors = config == null ? List.of() : ConnectorConfig.read(config);

    var report = new Report(console);
    var diagnostics = new Diagnostics(report, timeout);
    diagnostics.checkJava();
    for (ConnectorConfig connector : connectors) {
      Map<String, String> merged = new TreeMap<>(connector.keys());
      merged.putAll(connectorKeys);
      diagnostics.checkConnector(new ConnectorConfig(connector.name(), merged), peers);
    }
    if (peerTransport != null) {
      diagnostics.checkPeer(keys.asMap(), peerTransport);
    } else if (checksHostForUdp()) {
      diagnostics.checkHostForUdp(connectorKeys);
    } else if (config == null) {
      diagnostics.checkHost();
    }
    report.finish();
    return report.problems() == 0 ? 0 : Failure.FAILED;
  }

  private boolean checksHostForUdp() {
    return connect == null && config == null && "udp".equalsIgnoreCase(transport);
  }

  private void checkUsage() {
    if (connect == null && !checksHostForUdp() && (transport != null || protocol != null)) {
      throw Failure.usage("--transport and --protocol describe a peer. Add --connect ADDRESS.");
    }
    if (connect != null && connect.contains(",")) {
      throw Failure.usage("doctor tries one peer at a time. Give --connect one address.");
    }
    if (peers < 1 || timeout.isZero()) {
      throw Failure.usage("--peers and --timeout must be above 0.");
    }
  }
}
