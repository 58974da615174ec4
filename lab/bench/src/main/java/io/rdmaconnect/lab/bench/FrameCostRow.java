package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.RemoteAgent;
import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.agent.Work;
import io.rdmaconnect.lab.bench.report.Comparison;
import io.rdmaconnect.lab.bench.report.Target;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The processor time of a frame, on a provider that completes work in memory. Soft-RoCE would hide
 * it behind the kernel's, and an adapter adds its own.
 */
final class FrameCostRow {
  private static final Path SOURCES = Workspace.checkout().resolve("lab/bench/src/main/c");

  private FrameCostRow() {}

  static List<Comparison> measure(Rig rig) {
    Path verbs = library(rig, "libibverbs.so.1", SOURCES.resolve("memory_verbs.c"));
    Path cm = library(rig, "librdmacm.so.1", SOURCES.resolve("memory_cm.c"));
    Path libraries = rig.lab.workspace().directory("bin");
    Command loop =
        Command.of(
                "frame_loop",
                rig.lab.compileC("frame_loop", SOURCES.resolve("frame_loop.c"), verbs))
            .with(rig.timed().number("millis"))
            .env("LD_LIBRARY_PATH", libraries);

    List<Comparison> lines = new ArrayList<>();
    for (String protocol : List.of("send", "ring")) {
      RemoteAgent agent =
          rig.agent("memory-" + protocol, java -> java.env("LD_PRELOAD", verbs + " " + cm));
      Terms terms =
          rig.timed()
              .with("pipe", "link")
              .with("impatient", true)
              .with("rdma.protocol", protocol)
              .with("rdma.idle.strategy", "spin")
              .with("at", "127.0.0.1:7471")
              .with("to", "127.0.0.1:7471");
      Rounds rounds =
          rig.alternate(2, () -> inC(rig, loop), () -> agent.run(Work.FRAME_COST, terms));
      for (String end : List.of("send", "receive")) {
        String work = "Processor time to %s a frame, on %s".formatted(end, protocol);
        lines.add(
            rounds.compare(work, "ns", "C loop", trial -> trial.decimal(end), Target.atMost(1.5)));
      }
    }
    return lines;
  }

  private static Path library(Rig rig, String soname, Path source) {
    return rig.lab.compileC(soname, "-shared", "-fPIC", "-Wl,-soname," + soname, source);
  }

  private static Terms inC(Rig rig, Command loop) {
    List<String> nanos = rig.lab.host().run(loop).lines().toList();
    return Terms.NONE.with("send", nanos.get(0)).with("receive", nanos.get(1));
  }
}
