package io.rdmaconnect.cli.doctor;

import io.rdmaconnect.cli.options.CommandConfig;
import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.Host;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.LinkKey;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Protocol;
import io.rdmaconnect.transport.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs doctor's checks, and skips those that depend on one that failed. */
final class Diagnostics {
  private final Report report;
  private final Duration timeout;
  private boolean hasCheckedVerbs;
  private @Nullable HostChecks verbs;

  Diagnostics(Report report, Duration timeout) {
    this.report = report;
    this.timeout = timeout;
  }

  void checkJava() {
    report.add(
        Finding.ok(
            "java",
            "Java %s in %s. The worker needs 25 or later too."
                .formatted(Runtime.version().feature(), System.getProperty("java.home"))));
  }

  /** Checks that this host could run both connectors with their defaults. */
  void checkHost() {
    Map<String, String> defaults = Map.of(LinkKey.LISTEN.key(), "0.0.0.0:1");
    LinkSettings source = LinkSettings.parse(defaults, Direction.INBOUND, Protocol.SEND);
    LinkSettings sink = LinkSettings.parse(defaults, Direction.OUTBOUND, Protocol.RING);
    verbs()
        .ifPresent(
            host ->
                report.add(
                    host.memlock(
                        Host.lockedBytes(source, Direction.INBOUND, 1)
                            + Host.lockedBytes(sink, Direction.OUTBOUND, 1),
                        "A source and a sink with their defaults")));
  }

  /** Checks that this host could run a source on udp with these keys. */
  void checkHostForUdp(Map<String, String> keys) {
    LinkSettings source =
        new CommandConfig(keys)
            .option("--transport", LinkKey.TRANSPORT.key(), "udp")
            .option(
                "--transport",
                LinkKey.LISTEN.key(),
                keys.getOrDefault(LinkKey.LISTEN.key(), "0.0.0.0:1"))
            .link(Direction.INBOUND);
    report.add(UdpChecks.receiveBuffer(source.udp()));
  }

  /** Checks that this host could run the connector, with this many peers on a source. */
  void checkConnector(ConnectorConfig config, int peers) {
    int problemsBefore = report.problems();
    Optional<KeyChecks.Link> link = new KeyChecks(config.keys(), report::add).run();
    String subject = "connector " + config.name();
    if (report.problems() > problemsBefore) {
      report.add(Finding.warning(subject, "Has the faults above. Mend them before you post it."));
    } else if (link.isPresent()) {
      LinkSettings settings = link.get().settings();
      String speaks = settings.protocol() + " on " + settings.transport();
      report.add(
          Finding.ok(
              subject,
              "The link's and the format's keys are sound: "
                  + speaks.toLowerCase(Locale.ROOT)
                  + "."));
    }
    link.ifPresent(each -> checkLink(each.settings(), each.direction(), peers));
  }

  /** Checks that the peer in {@code rdma.connect} answers. */
  void checkPeer(Map<String, String> keys, Transport transport) {
    if (transport == Transport.UDP) {
      report.add(UdpChecks.peer(keys, timeout));
    } else if (transport == Transport.SHM || verbs().isPresent()) {
      report.add(new PeerProbe(keys, timeout).run());
    }
  }

  private void checkLink(LinkSettings settings, Direction direction, int peers) {
    List<Address> listen = settings.addresses().listen();
    if (settings.transport() == Transport.SHM) {
      listen.forEach(address -> report.add(BindProbe.run(Transport.SHM, address, timeout)));
      return;
    }
    if (settings.transport() == Transport.UDP) {
      UdpChecks.link(settings, direction, timeout).forEach(report::add);
      return;
    }
    HostChecks host = verbs().orElse(null);
    if (host == null) {
      return;
    }
    int served = direction == Direction.INBOUND ? peers : 1;
    report.add(
        host.memlock(
            Host.lockedBytes(settings, direction, served),
            "A task with " + (served == 1 ? "one peer" : served + " peers")));
    for (Address address : listen) {
      Finding onDevice = host.listenAddress((Address.Network) address);
      report.add(onDevice);
      if (!onDevice.isProblem() && settings.addresses().multicastGroup() == null) {
        report.add(BindProbe.run(settings.transport(), address, timeout));
      }
    }
  }

  /** Checks the libraries and ports on the first call. Returns empty if there is no device. */
  private Optional<HostChecks> verbs() {
    if (!hasCheckedVerbs) {
      hasCheckedVerbs = true;
      try {
        List<Host.Port> ports = Host.ports();
        report.add(Finding.ok("libraries", "libibverbs and librdmacm are installed."));
        var host = new HostChecks(ports, Host.memlockLimitBytes());
        host.checkPorts().forEach(report::add);
        verbs = ports.isEmpty() ? null : host;
      } catch (LinkException e) {
        report.add(Finding.problem("libraries", e.getMessage()));
      }
    }
    return Optional.ofNullable(verbs);
  }
}
