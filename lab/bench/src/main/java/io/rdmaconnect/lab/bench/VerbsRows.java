package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.Samples;
import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.agent.Work;
import io.rdmaconnect.lab.bench.report.Comparison;
import io.rdmaconnect.lab.bench.report.Target;
import java.util.List;
import java.util.function.Supplier;

/** The transport beside perftest, with the same queues and one spinning thread at each end. */
final class VerbsRows {
  private static final int SEND_DEPTH = 128;
  private static final int RECEIVE_DEPTH = 512;
  private static final int BATCH = 64;
  private static final int RECEIVE_BATCH = RECEIVE_DEPTH / 4;
  private static final int LARGE_BYTES = 64 << 10;

  /** The verbs layer keeps these places of a ring's send queue from writes. */
  private static final int KEPT_FOR_CONTROL = 4;

  private static final int MOST_WARM_UPS = 30;
  private static final int MOST_COMPILING_MILLIS = 50;
  private static final Target LEVEL = Target.atLeast(0.95);

  private VerbsRows() {}

  static List<Comparison> send(Rig rig, boolean datagrams) {
    Terms peer =
        chained(rig, "ib_send_bw")
            .with("rx-depth", RECEIVE_DEPTH)
            .with("recv_post_list", RECEIVE_BATCH);
    Terms product =
        link(rig)
            .with("rdma.protocol", "send")
            .with("rdma.qp.max.recv.wrs", RECEIVE_DEPTH)
            .with("burst", BATCH)
            .with("window", 2 * SEND_DEPTH);
    Terms theirs = datagrams ? peer.with("datagrams", true) : peer;
    Terms ours = datagrams ? product.with("rdma.transport", "ud").with("lossy", true) : product;
    Rounds rounds =
        alternate(
            rig,
            () -> rateOf(rig.verbs().perftest(theirs).receiver()),
            () -> rig.verbs().stream(ours).asReceived());
    String name = datagrams ? "UD send" : "RC send";
    return List.of(
        rounds.rate(name + ": work requests", "ib_send_bw", LEVEL), rounds.allocation(name));
  }

  static List<Comparison> write(Rig rig) {
    Terms ours =
        link(rig)
            .with("rdma.qp.max.send.wrs", SEND_DEPTH + KEPT_FOR_CONTROL)
            .with("rdma.signal.interval", BATCH)
            .with("burst", BATCH);
    Rounds rounds =
        alternate(
            rig,
            () -> writes(rig, chained(rig, "ib_write_bw")),
            () -> rig.verbs().stream(Work.WRITE, Work.BE_WRITTEN, ours).sender());
    return List.of(rounds.rate("RC write: work requests", "ib_write_bw", LEVEL));
  }

  static List<Comparison> roundTrip(Rig rig) {
    Terms theirs =
        Terms.NONE
            .with("program", "ib_send_lat")
            .with("size", Samples.USUAL_BYTES)
            .with("inline_size", Samples.USUAL_BYTES)
            .with("iters", 20_000 * rig.options.seconds());
    Terms ours = link(rig).with("rdma.protocol", "send");
    Rounds rounds =
        alternate(
            rig,
            () ->
                Terms.NONE.with(
                    "median", 2 * rig.verbs().perftest(theirs).sender().decimal("figure")),
            () -> {
              Terms trial = rig.verbs().roundTrips(ours);
              return trial.with("median", trial.latencies().getValueAtPercentile(50) / 1e3);
            });
    return List.of(
        rounds.compare(
            "RC send: round trip, median",
            "µs",
            "2 x ib_send_lat",
            trial -> trial.decimal("median"),
            Target.atMost(1.25)));
  }

  static List<Comparison> ring(Rig rig) {
    Terms ours = link(rig).with("burst", 1024).with("window", 16 << 10);
    Rounds rounds =
        alternate(
            rig, () -> writes(rig, chained(rig, "ib_write_bw")), () -> acknowledged(rig, ours));
    return List.of(
        rounds.rate("RC ring: records acknowledged", "ib_write_bw", Target.atLeast(10)),
        rounds.allocation("RC ring"));
  }

  /** The commands start their own processes, so they run on this host alone. */
  static List<Comparison> commands(Rig rig) {
    if (rig.options.peer() != null) {
      return List.of();
    }
    Supplier<Terms> peer = () -> writes(rig, chained(rig, "ib_write_bw"));
    var _ = peer.get();
    try (var ring = new CommandRing(rig)) {
      Comparison line =
          rig.alternate(0, peer, ring::trial)
              .rate("RC ring, send to receive: records", "ib_write_bw", Target.atLeast(15));
      ring.requireNoFault();
      return List.of(line);
    }
  }

  static List<Comparison> largeRecords(Rig rig) {
    Terms theirs = perftest(rig, "ib_write_bw").with("size", LARGE_BYTES).with("cq-mod", 1);
    Terms ours = link(rig).with("bytes", LARGE_BYTES).with("burst", 3).with("window", 32);
    Rounds rounds = alternate(rig, () -> writes(rig, theirs), () -> acknowledged(rig, ours));
    return List.of(
        rounds.rate(
            "RC ring: 64 KiB records acknowledged", "ib_write_bw, 64 KiB", Target.atLeast(0.9)));
  }

  /** A C program needs no warm-up. */
  private static Rounds alternate(Rig rig, Supplier<Terms> peer, Supplier<Terms> product) {
    var _ = onceCompiled(product);
    return rig.alternate(0, peer, () -> onceCompiled(product));
  }

  /** Under emulation one compilation can take a whole trial, which then measures the JIT. */
  private static Terms onceCompiled(Supplier<Terms> product) {
    for (int i = 0; i < MOST_WARM_UPS; i++) {
      Terms trial = product.get();
      if (trial.number("compiling", Long.MAX_VALUE) <= MOST_COMPILING_MILLIS) {
        return trial;
      }
    }
    throw new IllegalStateException("The JIT never came to rest. Try a larger --seconds.");
  }

  private static Terms link(Rig rig) {
    return rig.timed()
        .with("pipe", "link")
        .with("rdma.idle.strategy", "spin")
        .with("rdma.qp.max.send.wrs", SEND_DEPTH)
        .with("rdma.batch.size", BATCH)
        // Under emulation the JIT can hold a link up for seconds.
        .with("rdma.peer.timeout.ms", 60_000)
        .with("rdma.handshake.timeout.ms", 60_000);
  }

  private static Terms acknowledged(Rig rig, Terms terms) {
    Terms trial = rig.verbs().stream(terms).asReceived();
    return trial.has("rate") ? trial.with("rate", trial.text("acknowledged")) : trial;
  }

  private static Terms perftest(Rig rig, String program) {
    return Terms.NONE
        .with("program", program)
        .with("tx-depth", SEND_DEPTH)
        .with("duration", rig.options.seconds())
        .with("margin", 0);
  }

  private static Terms chained(Rig rig, String program) {
    return perftest(rig, program)
        .with("size", Samples.USUAL_BYTES)
        .with("inline_size", Samples.USUAL_BYTES)
        .with("post_list", BATCH)
        .with("cq-mod", BATCH);
  }

  private static Terms writes(Rig rig, Terms terms) {
    return rateOf(rig.verbs().perftest(terms).sender());
  }

  private static Terms rateOf(Terms perftest) {
    return Terms.NONE.with("rate", 1e6 * perftest.decimal("figure"));
  }
}
