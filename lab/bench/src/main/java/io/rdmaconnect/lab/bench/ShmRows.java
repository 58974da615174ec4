package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.report.Comparison;
import io.rdmaconnect.lab.bench.report.Target;
import java.util.List;

/** The shared-memory ring beside Aeron IPC, between two processes. */
final class ShmRows {
  private static final String AERON = "Aeron IPC";
  private static final int AERON_TERM_BYTES = 1 << 20;

  private ShmRows() {}

  static List<Comparison> rate(Rig rig) {
    Rounds rounds = stream(rig, "shm", spinning(rig));
    return List.of(
        rounds.rate("shm ring: records", AERON, Target.atLeast(1.1)),
        rounds.allocation("shm ring"));
  }

  /** As the connectors use it: each link has a thread of its own, and the default idling. */
  static List<Comparison> rateWithLinkThreads(Rig rig) {
    Rounds rounds = stream(rig, "shm-threads", link(rig).with("threaded", true));
    String name = "shm, link threads";
    return List.of(
        rounds.rate(name + ": records", AERON, Target.atLeast(1)), rounds.allocation(name));
  }

  static List<Comparison> roundTrip(Rig rig) {
    Rounds rounds =
        rig.alternate(
            2,
            () -> rig.onHost("aeron-ping").roundTrips(aeron(rig)),
            () -> rig.onHost("shm-ping").roundTrips(spinning(rig)));
    rounds.plot(rig.plot, "Round trip in shared memory", "shm ring", AERON);
    return List.of(rounds.percentile("shm ring: round trip, median", AERON, 50, Target.atMost(1)));
  }

  private static Rounds stream(Rig rig, String agents, Terms product) {
    return rig.alternate(
        2,
        () -> rig.onHost("aeron").stream(aeron(rig)).asReceived(),
        () -> rig.onHost(agents).stream(product).asReceived());
  }

  private static Terms link(Rig rig) {
    return rig.timed().with("pipe", "link").with("rdma.transport", "shm");
  }

  private static Terms spinning(Rig rig) {
    return link(rig).with("rdma.idle.strategy", "spin");
  }

  private static Terms aeron(Rig rig) {
    return rig.timed()
        .with("pipe", "aeron")
        .with("term", AERON_TERM_BYTES)
        .with("directory", "/dev/shm/rdma-bench-" + ProcessHandle.current().pid());
  }
}
