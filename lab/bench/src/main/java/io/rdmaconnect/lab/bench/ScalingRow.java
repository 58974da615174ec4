package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.RemoteAgent;
import io.rdmaconnect.lab.bench.agent.Samples;
import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.agent.Work;
import io.rdmaconnect.lab.bench.report.Comparison;
import io.rdmaconnect.lab.bench.report.Target;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The source against itself, with ten times the samples, the peers or the signals. */
final class ScalingRow {
  private static final Target LINEAR = Target.atMost(10);
  private static final Target FLAT = Target.atMost(1.1);

  /** Each peer sends this many samples. */
  private record Load(int peers, int samples, int signals) {}

  private ScalingRow() {}

  static List<Comparison> measure(Rig rig) {
    var base = new Load(1, 50_000, 10);
    return Stream.of(
            compare(
                rig, base, new Load(1, 500_000, 10), it -> List.of(time("samples", it), heap(it))),
            compare(rig, base, new Load(10, 50_000, 10), it -> List.of(time("peers", it))),
            compare(rig, base, new Load(1, 50_000, 100), it -> List.of(time("signals", it))))
        .flatMap(List::stream)
        .toList();
  }

  private static Comparison heap(Rounds rounds) {
    return rounds.compare(
        "Ten times the samples: live heap", "MiB", "itself", trial -> trial.decimal("heap"), FLAT);
  }

  private static Comparison time(String what, Rounds rounds) {
    return rounds.compare(
        "Ten times the " + what + ": time",
        "ms",
        "itself",
        trial -> trial.decimal("millis"),
        LINEAR);
  }

  private static List<Comparison> compare(
      Rig rig, Load small, Load large, Function<Rounds, List<Comparison>> lines) {
    String socket = rig.freshSocket();
    try (var topic = new TrialTopic(rig);
        var _ = rig.worker().create(SourceRows.config(rig, topic, Encoding.JSON, socket))) {
      return lines.apply(
          rig.alternate(
              1, () -> trial(rig, topic, socket, small), () -> trial(rig, topic, socket, large)));
    }
  }

  private static Terms trial(Rig rig, TrialTopic topic, String socket, Load load) {
    Terms terms =
        SourceRows.sender(socket)
            .with("count", load.samples())
            .with("bytes", Samples.bytesOf(load.signals()));
    long before = topic.size();
    long start = System.nanoTime();
    List<RemoteAgent.Running> senders =
        IntStream.range(0, load.peers())
            .mapToObj(
                peer ->
                    rig.agent("simulator")
                        .start(Work.SEND, terms.with("rdma.stream.name", "rig" + peer)))
            .toList();
    try {
      senders.forEach(RemoteAgent.Running::result);
    } finally {
      senders.forEach(RemoteAgent.Running::close);
    }
    double millis = (double) (System.nanoTime() - start) / 1e6;
    Ends.requireAll((long) load.peers() * load.samples(), topic.size() - before);
    return Terms.NONE.with("millis", millis).with("heap", liveHeapMiB(rig));
  }

  private static double liveHeapMiB(Rig rig) {
    return rig.worker()
        .metrics()
        .query(
            server -> {
              MemoryMXBean memory = ManagementFactory.getPlatformMXBean(server, MemoryMXBean.class);
              memory.gc();
              return (double) memory.getHeapMemoryUsage().getUsed() / (1 << 20);
            });
  }
}
