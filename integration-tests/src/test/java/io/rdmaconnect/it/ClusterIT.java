package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.TopicReader;
import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Host;
import io.rdmaconnect.lab.machine.Program;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Failover between two workers that, like two hosts, each listen at an address of their own. */
@On(Link.SHM)
class ClusterIT extends LabTest {
  private static final int COUNT = 100_000;

  /** Relative, as a CIDR block is: each worker finds its own address in it. */
  private static final String SOCKET = "./source.sock";

  private record Node(Worker worker, Path address) {
    boolean holdsTheTaskOf(Connector connector) {
      String holder = connector.status().at("/tasks/0/worker_id").asText();
      return holder.equals(worker.rest().uri().getAuthority());
    }
  }

  @Test
  void theStreamGoesOnExactlyOnceWhenTheWorkerThatHoldsItIsKilled() {
    Node first = launch("first");
    Node second = launch("second");
    first.worker().awaitReady();
    second.worker().awaitReady();
    Connector source =
        first
            .worker()
            .create(
                ringSource(topics().create(name), SOCKET)
                    .with("exactly.once.support", "required")
                    .with("runs.topic", runsTopic()));
    Program sender =
        send(
            first.address() + "," + second.address(),
            "--count",
            COUNT,
            "-X",
            "rdma.send.rate.limit=20000");
    TopicReader reader = own(topics().reader(name));
    reader.awaitCount(20_000);

    Node holder = first.holdsTheTaskOf(source) ? first : second;
    Node heir = holder.equals(first) ? second : first;
    assertThat(holder.holdsTheTaskOf(source)).isTrue();
    holder.worker().kill();
    assertThat(reader.readToEnd().size()).as("records at the kill").isLessThan(COUNT);

    sender.awaitSuccess();
    assertThat(heir.holdsTheTaskOf(heir.worker().rest().connector(name))).isTrue();
    assertThat(sender.errors())
        .containsSubsequence("Connected to " + holder.address(), "Connected to " + heir.address());
    reader.awaitCount(COUNT);
    Samples.assertGenerated(reader.readToEnd(), COUNT);
    assertThat(reader.records().stream().map(record -> record.header("rdma.run")).distinct())
        .hasSize(1);
    assertThat(start(reading("runs", "--verify")).awaitSuccess().output())
        .containsPattern("complete .* 100000 +0 .* 100000, agrees");
  }

  private Node launch(String folder) {
    Path directory = lab.workspace().directory(folder);
    Host inDirectory =
        new Host(lab.workspace()) {
          @Override
          public Program start(Command command) {
            return super.start(command.under("env", "--chdir", directory));
          }
        };
    Worker worker = lab.worker(inDirectory).cluster(name).exactlyOnce().shortSessions().launch();
    return new Node(own(worker), directory.resolve(SOCKET).normalize());
  }
}
