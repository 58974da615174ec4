package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.Lab;
import io.rdmaconnect.lab.bench.agent.Agent;
import io.rdmaconnect.lab.bench.report.Report;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** {@code ./run bench}. It exits with 1 if a row could not be measured or failed its checks. */
final class Bench {
  private Bench() {}

  public static void main(String[] arguments) throws IOException {
    if (List.of(arguments).contains("--help")) {
      System.out.println(Options.USAGE);
      return;
    }
    Options options;
    try {
      options = Options.parse(List.of(arguments));
      if (options.serve()) {
        Agent.serve(
            new InetSocketAddress(deviceAddress(), Rig.SERVING_PORT),
            Objects.requireNonNull(options.peer()));
      } else if (options.peer() != null) {
        var _ = deviceAddress();
      }
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage() + "\n\n" + Options.USAGE);
      System.exit(2);
      return;
    }
    System.exit(run(options) ? 0 : 1);
  }

  static InetAddress deviceAddress() {
    String address = System.getenv("RDMA_LAB_ADDRESS");
    if (address == null) {
      throw new IllegalArgumentException(
          "--peer and --serve need an active RDMA port with an IPv4 address on this host. See rdma-connect doctor.");
    }
    return InetAddress.ofLiteral(address);
  }

  private static boolean run(Options options) {
    Lab lab = Lab.open("bench", Lab.Purpose.BENCHMARK);
    var report =
        new Report(
            Map.of(
                "verbs",
                Objects.requireNonNullElse(
                    System.getenv("RDMA_LAB_ADDRESS"), "Soft-RoCE, emulated"),
                "two_hosts",
                options.peer() != null,
                "processors",
                Runtime.getRuntime().availableProcessors(),
                "java",
                Runtime.version().toString(),
                "rounds",
                options.rounds(),
                "most_rounds",
                options.mostRounds(),
                "seconds",
                options.seconds()));
    try (var rig = new Rig(lab, options, report.plot())) {
      for (Row row : options.rows()) {
        if (!row.group.equals(Row.VERBS)) {
          rig.leaveVerbs();
        }
        try {
          row.measure.apply(rig).forEach(line -> report.add(row.label(), line));
        } catch (RuntimeException e) {
          report.fail(row.label(), e);
        }
        report.save(lab.workspace());
      }
    }
    System.err.println(
        "Medians with their 95% intervals, which need six rounds. Results and logs: "
            + lab.workspace().shared());
    return !report.hasFailures();
  }
}
