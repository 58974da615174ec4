package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.kafka.WorkerSetup;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Wait;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** A run's verdict, with and without a worker that is killed in the middle of it. */
@On(Link.SHM)
class RunsIT extends LabTest {
  private static final int COUNT = 6000;

  private final String address = link.freeAddress();

  private ConnectorConfig recorder() {
    Stream.of("clean", "hole", "orphan", "killed")
        .forEach(stream -> topics().create(name + "." + stream));
    topics().create(runsTopic());
    return ringSource(name, address)
        .with("topic", name + ".${stream}")
        .with("runs.topic", runsTopic());
  }

  private Program rig(String stream, Object... options) {
    return send(
        address,
        "--stream",
        stream,
        "--rate",
        1000,
        "-X",
        "rdma.reconnect.backoff.max.ms=200",
        List.of(options));
  }

  private Path withAHole(int count) {
    return writeFile(
        "hole.jsonl",
        IntStream.range(0, count)
            .filter(n -> n < 100 || n >= 105)
            .mapToObj(
                n ->
                    "{\"sequence\":%d,\"origin_ns\":%d000000,\"values\":[1.5]}\n"
                        .formatted(n, n + 1))
            .collect(Collectors.joining()));
  }

  private List<String> verdicts(Program runs) {
    return jsonLines(runs.outputFile()).stream()
        .map(
            run ->
                Stream.of("stream", "state", "missing", "verified")
                    .map(field -> run.path(field).asText())
                    .collect(Collectors.joining(" "))
                    .strip())
        .toList();
  }

  private void awaitVerdicts(String... expected) {
    Wait.patiently("the verdicts")
        .untilAsserted(
            () ->
                assertThat(verdicts(start(reading("runs", "--json")).awaitSuccess()))
                    .containsExactlyInAnyOrder(expected));
  }

  @Test
  void eachEndHasItsStateAndVerifyNoticesDeletedRecords() throws Exception {
    create(recorder());
    Program killed = rig("killed");
    Stream.of(rig("clean", "--count", 500), rig("hole", "--input", withAHole(500)))
        .toList()
        .forEach(Program::awaitSuccess);
    awaitVerdicts("clean complete 0", "hole incomplete 5", "killed open 0");

    killed.kill();

    awaitVerdicts("clean complete 0", "hole incomplete 5", "killed unverified 0");
    assertThat(start(reading("runs", "--verify")).awaitSuccess().output()).contains("495, agrees");

    topics()
        .admin()
        .deleteRecords(
            Map.of(new TopicPartition(name + ".clean", 0), RecordsToDelete.beforeOffset(1)))
        .all()
        .get();

    Program verify = start(reading("runs", "--verify", "--json"));
    assertThat(verify.awaitExit()).isOne();
    assertThat(verdicts(verify))
        .containsExactlyInAnyOrder(
            "clean complete 0 false", "hole incomplete 5 true", "killed unverified 0 true");
  }

  @Test
  void theBrokerHasARunsRecordBeforeItsFirstSample() throws Exception {
    topics()
        .admin()
        .createTopics(
            Stream.of(name, runsTopic())
                .map(
                    topic ->
                        new NewTopic(topic, 1, (short) 1)
                            .configs(Map.of("message.timestamp.type", "LogAppendTime")))
                .toList())
        .all()
        .get();
    create(ringSource(name, address).with("runs.topic", runsTopic()));

    rig("clean", "--count", 10).awaitSuccess();

    assertThat(topics().read(runsTopic(), 1).getFirst().raw().timestamp())
        .isLessThanOrEqualTo(topics().read(name, 1).getFirst().raw().timestamp());
  }

  @Test
  void theVerdictsAreTheSameIfTheWorkerIsKilledDuringEachRun() {
    killTheWorkerDuringEachRun(false);
  }

  /** {@link ClusterIT} has the short form. */
  @Soak
  @Test
  void theyAreTheSameUnderExactlyOnce() {
    killTheWorkerDuringEachRun(true);
  }

  private void killTheWorkerDuringEachRun(boolean exactlyOnce) {
    WorkerSetup setup = lab.worker(machine()).shortSessions();
    Worker worker = own((exactlyOnce ? setup.exactlyOnce() : setup).start());
    worker.create(recorder().with("rdma.peer.timeout.ms", 5000));
    List<Program> ending =
        List.of(rig("clean", "--count", COUNT), rig("hole", "--input", withAHole(COUNT)));
    Program killedWithTheWorker = rig("orphan");
    Program killedLater = rig("killed");
    Stream.of("clean", "hole", "orphan", "killed")
        .forEach(stream -> topics().read(name + "." + stream, 500));

    worker.kill();
    killedWithTheWorker.kill();
    assertThat(ending).allMatch(Program::isAlive);
    worker.startAgain();
    ending.forEach(Program::awaitSuccess);
    killedLater.kill();

    awaitVerdicts(
        "clean complete 0", "hole incomplete 5", "orphan unverified 0", "killed unverified 0");
    assertThat(start(reading("runs", "--verify")).awaitSuccess().output())
        .containsPattern("clean +complete .* 6000 +0 .* 6000, agrees")
        .containsPattern("hole +incomplete .* 5995 +5 .* 5995, agrees");
  }
}
