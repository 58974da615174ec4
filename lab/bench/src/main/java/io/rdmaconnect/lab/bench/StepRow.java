package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.agent.Work;
import io.rdmaconnect.lab.bench.report.Comparison;
import io.rdmaconnect.lab.bench.report.Target;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.util.List;

/** How long {@code rdmc_send} holds up a C simulator that steps at 10 kHz on shared memory. */
final class StepRow {
  private static final int STEPS_A_SECOND = 10_000;

  private StepRow() {}

  static List<Comparison> measure(Rig rig) {
    Path sender =
        rig.lab.compileC(
            "step_sender",
            "-DRDMC_NO_VERBS",
            "-I" + Workspace.checkout().resolve("rdma-transport/c"),
            Workspace.checkout().resolve("lab/bench/src/main/c/step_sender.c"));
    Terms usual =
        rig.timed().with("pipe", "link").with("rdma.transport", "shm").with("threaded", true);
    Rounds rounds =
        rig.alternate(
            2,
            () -> trial(rig, sender, usual.with("rdma.idle.strategy", "sleep")),
            () -> trial(rig, sender, usual));
    return List.of(
        line("C step on shm, median", "µs", rounds.product, "median", Target.NONE),
        line("C step on shm, p99.9", "µs", rounds.product, "p99.9", Target.atMost(2)),
        line("C step on shm: page faults", "in all", rounds.product, "faults", Target.atMost(0)),
        line("C step that wakes the receiver, median", "µs", rounds.peer, "median", Target.NONE),
        line("C step that wakes the receiver, p99.9", "µs", rounds.peer, "p99.9", Target.NONE));
  }

  private static Comparison line(
      String work, String unit, List<Terms> trials, String figure, Target target) {
    return Comparison.alone(work, unit, Rounds.series(trials, it -> it.decimal(figure)), target);
  }

  private static Terms trial(Rig rig, Path sender, Terms ofReceiver) {
    String address = rig.freshSocket();
    // A real-time loop has a core of its own.
    String others = "1-" + (Runtime.getRuntime().availableProcessors() - 1);
    long steps = 2L * STEPS_A_SECOND * rig.options.seconds();
    try (var receiver =
        rig.agent("step-far", java -> java.under("taskset", "-c", others))
            .start(Work.RECEIVE, ofReceiver.with("at", address))) {
      List<String> figures =
          rig.lab
              .host()
              .run(
                  Command.of("step_sender", sender, address, steps, STEPS_A_SECOND)
                      .under("taskset", "-c", 0))
              .lines()
              .toList();
      Ends.requireAll(steps, receiver.stop().number("count"));
      return Terms.NONE
          .with("median", figures.get(0))
          .with("p99.9", figures.get(1))
          .with("faults", figures.get(2));
    }
  }
}
