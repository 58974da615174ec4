package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.Terms;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.function.Supplier;

/** Measures in a worker only once its JIT has all but finished, which takes about a minute. */
final class WarmWorker {
  private static final int MOST_WARM_UPS = 6;
  private static final double RESTING_SHARE = 0.1;

  private WarmWorker() {}

  static Rounds alternate(Rig rig, Supplier<Terms> peer, Supplier<Terms> product) {
    double compilingShare = 1;
    for (int round = 0; round < MOST_WARM_UPS && compilingShare > RESTING_SHARE; round++) {
      long compiled = compilingMillis(rig);
      long start = System.nanoTime();
      var _ = peer.get();
      var _ = product.get();
      compilingShare =
          (double) (compilingMillis(rig) - compiled) * 1e6 / (double) (System.nanoTime() - start);
    }
    return rig.alternate(0, peer, product);
  }

  private static long compilingMillis(Rig rig) {
    return rig.worker()
        .metrics()
        .query(
            server ->
                ManagementFactory.getPlatformMXBean(server, CompilationMXBean.class)
                    .getTotalCompilationTime());
  }
}
