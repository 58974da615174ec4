package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.PythonPackage;
import io.rdmaconnect.lab.bench.agent.Meter;
import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.agent.Work;
import io.rdmaconnect.lab.bench.report.Comparison;
import io.rdmaconnect.lab.bench.report.Target;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The Python package's sender beside one in C, each into the same receiver on shared memory. */
final class PythonRow {
  private static final int SAMPLES_A_BLOCK = 1000;

  private PythonRow() {}

  static List<Comparison> measure(Rig rig) {
    Path sources = Workspace.checkout().resolve("lab/bench/src/main");
    Path inC =
        rig.lab.compileC(
            "block_sender",
            "-DRDMC_NO_VERBS",
            "-I" + Workspace.checkout().resolve("rdma-transport/c"),
            sources.resolve("c/block_sender.c"));
    Command inPython =
        PythonPackage.install(rig.lab).script(sources.resolve("python/block_sender.py"));
    Rounds rounds =
        rig.alternate(
            2,
            () -> trial(rig, Command.of("block_sender", inC)),
            () -> trial(rig, inPython.with(SAMPLES_A_BLOCK)));
    return List.of(
        rounds.rate("Python, blocks of 1,000: samples", "C sender", Target.atLeast(0.5)));
  }

  private static Terms trial(Rig rig, Command sender) {
    String address = rig.freshSocket();
    Terms terms =
        rig.timed()
            .with("pipe", "link")
            .with("rdma.transport", "shm")
            .with("rdma.idle.strategy", "spin")
            .with("at", address);
    long millis = Duration.ofNanos(Meter.WARM_UP_NANOS).toMillis() + terms.number("millis");
    try (var receiver = rig.agent("python-far").start(Work.RECEIVE, terms)) {
      long sent = Long.parseLong(rig.lab.host().run(sender.with(address, millis)).strip());
      Terms received = receiver.stop();
      Ends.requireAll(sent, received.number("count"));
      return received;
    }
  }
}
