package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.kafka.WorkerSetup;
import io.rdmaconnect.lab.machine.Program;
import org.junit.jupiter.api.Test;

@On(Link.SHM)
class ShmReleasedZipsIT extends ReleasedZips {
  @Test
  void aRunStaysExactlyOnceThroughAnUpgradeOfItsWorker() {
    int count = 100_000;
    String address = link.freeAddress();
    Worker old = own(exactlyOnce().set("plugin.path", released.pluginPath()).start());
    old.create(ringSource(topics().create(name), address).with("exactly.once.support", "required"));
    Program sender =
        start(
            peer(released, "send", "ring")
                .with("--connect", address, "--count", count, "-X", "rdma.send.rate.limit=10000"));
    topics().read(name, 10_000);

    old.kill();
    assertThat(topics().read(name, 0)).hasSizeLessThan(count);
    own(exactlyOnce().start());

    sender.awaitSuccess();
    Samples.assertGenerated(topics().read(name, count), count);
  }

  private WorkerSetup exactlyOnce() {
    return lab.worker(machine()).cluster(name).exactlyOnce().shortSessions();
  }
}
