package io.rdmaconnect.cli.doctor;

import io.rdmaconnect.cli.console.Console;
import io.rdmaconnect.transport.Address;
import io.rdmaconnect.transport.Host;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Streams every protocol over this host's adapters or to a second host, and checks each byte. */
record SelfTest(Report report, Console console, Map<String, String> keys, Duration timeout) {
  static final int USUAL_PORT = 17_471;

  /** What a bug report needs besides the checks of the host. */
  void describeSystem() {
    report.add(
        Finding.ok(
            "system",
            "%s on %s %s, %s."
                .formatted(
                    Objects.requireNonNullElse(
                        SelfTest.class.getPackage().getImplementationVersion(),
                        "A build of unknown version"),
                    System.getProperty("os.name"),
                    System.getProperty("os.version"),
                    System.getProperty("os.arch"))));
  }

  /** Both ends run here, once for each active port. */
  void overOwnAdapters() {
    boolean tested = false;
    for (Host.Port port : Host.ports()) {
      Optional<InetAddress> address =
          port.addresses().stream()
              .filter(each -> !each.isLinkLocalAddress())
              .min(Comparator.comparing(each -> !(each instanceof Inet4Address)));
      if (port.isActive() && address.isPresent()) {
        tested = true;
        var own = new Address.Network(address.get().getHostAddress(), USUAL_PORT);
        report.add(
            Finding.ok(
                "self-test",
                "Over port %s of %s (firmware %s), from %s to itself. That crosses no cable."
                    .formatted(port.number(), port.device(), firmware(port.device()), own.host())));
        toItself(own);
      }
    }
    if (!tested) {
      report.add(
          Finding.problem(
              "self-test",
              "No port is active and has an address, so nothing was sent. Mend that first."));
    }
  }

  void toOtherHost(Address.Network receiver) {
    report.add(Finding.ok("self-test", "From this host to " + receiver + "."));
    new SelfTestSender(receiver, keys, timeout).run().forEach(report::add);
  }

  void fromOtherHost(Address.Network own) {
    try (var receiver = new SelfTestReceiver(own, keys, timeout)) {
      if (listens(receiver)) {
        console.say(
            "Listening on %s and the next %s ports. On the other host, run: rdma-connect doctor --self-test --connect %s"
                .formatted(own, SelfTestCase.values().length, own));
        receiver.serve(console.stop()::isRequested).forEach(report::add);
      }
    }
  }

  private void toItself(Address.Network own) {
    try (var receiver = new SelfTestReceiver(own, keys, timeout)) {
      if (listens(receiver)) {
        var sending =
            CompletableFuture.supplyAsync(
                new SelfTestSender(own, keys, timeout)::run,
                task -> Thread.ofPlatform().daemon().start(task));
        var _ = receiver.serve(sending::isDone);
        sending.join().forEach(report::add);
      }
    }
  }

  private boolean listens(SelfTestReceiver receiver) {
    Optional<String> fault = receiver.awaitListening();
    fault.ifPresent(why -> report.add(Finding.problem("self-test", why)));
    return fault.isEmpty();
  }

  private static String firmware(String device) {
    try {
      String version = Files.readString(Path.of("/sys/class/infiniband", device, "fw_ver")).strip();
      return version.isEmpty() ? "unknown" : version;
    } catch (IOException e) {
      return "unknown";
    }
  }
}
