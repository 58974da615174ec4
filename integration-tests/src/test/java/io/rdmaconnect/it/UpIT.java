package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import io.rdmaconnect.cli.up.StockKafka;
import io.rdmaconnect.lab.kafka.Json;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.TextFiles;
import io.rdmaconnect.lab.machine.Wait;
import io.rdmaconnect.lab.machine.Workspace;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code rdma-connect up}, as a new user meets it. */
@On(Link.SHM)
class UpIT extends LabTest {
  private static final int MARKER_BYTES = 78;

  private Standalone user;

  @BeforeEach
  void unpack() throws IOException {
    user = own(new Standalone(lab));
  }

  private Program ready(Command up) {
    return start(up).awaitLog("Ready");
  }

  private Command sendRun(String run, int count) {
    return user.cli(
        "send", "--connect", user.data().resolve("source.sock"), "--run", run, "--count", count);
  }

  private static List<ProcessHandle> childrenOf(Program up) {
    return ProcessHandle.of(up.pid()).orElseThrow().descendants().toList();
  }

  /** A process that ended stays a zombie, with no command, where nothing collects orphans. */
  private static boolean runs(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }

  private void assertRecorded(String... runsAndCounts) {
    assertThat(
            start(user.reading("runs", "--json", "--verify"))
                .awaitSuccess()
                .output()
                .lines()
                .map(Json::parse))
        .map(
            run ->
                run.path("name").asText()
                    + " "
                    + run.path("state").asText()
                    + " "
                    + run.path("samples"))
        .containsExactlyInAnyOrder(runsAndCounts);
  }

  @Test
  void runsAndConnectorsOutliveCtrlCAndAKillAndNoProcessDoes() throws Exception {
    Program first = ready(user.up());
    List<ProcessHandle> children = childrenOf(first);
    assertThat(children).hasSize(2);
    assertThat(first.errors()).doesNotContain("NOT");
    assertOnlyOnLoopback(children);
    String printed = first.output().substring(first.output().indexOf("  export "));
    assertThat(TextFiles.read(Workspace.checkout().resolve("README.md")))
        .contains(
            printed
                .lines()
                .skip(1)
                .map(
                    line ->
                        line.strip()
                            .replaceFirst("'.*'", "~/rdma-data/source.sock")
                            .replaceFirst(" --bootstrap.*", ""))
                .toList());
    start(user.asUser(Command.of("printed", "sh", "-ec", printed))).awaitSuccess();
    assertThat(Files.readAllLines(user.home.resolve("first.csv"))).hasSize(2001);
    assertASecondOneIsRefused(first);
    user.rest().post(ringSink("back", user.home + "/back.sock").with("topics", "lab.rig"));

    assertThat(user.pressCtrlC(first)).isEqualTo(130);
    assertThat(children).noneMatch(UpIT::runs);
    assertThat(user.data().resolve("kafka/.kafka_cleanshutdown")).exists();

    user.takeOtherPorts();
    Program second = ready(user.up());
    start(sendRun("second", 500).with("--stream", "rig")).awaitSuccess();
    List<ProcessHandle> orphans = childrenOf(second);
    Wait.patiently("the commit")
        .untilAsserted(() -> assertRecorded("first complete 2000", "second complete 500"));
    leaveATaskInATransaction();
    second.kill();
    Wait.until("the children end", () -> orphans.stream().noneMatch(UpIT::runs));
    cutOffTheLastCommitMarker("rdma-runs-0");

    assertThat(ready(user.up()).errors()).contains("Finished a transaction", "rdma-runs-0");
    assertThat(user.rest().connectorNames()).contains("lab", "back");
    assertRecorded("first complete 2000", "second complete 500");
    start(user.reading("export", "--run", "first", "--output", "again.csv")).awaitSuccess();
    assertThat(user.home.resolve("again.csv"))
        .hasSameBinaryContentAs(user.home.resolve("first.csv"));
    assertThat(
            start(user.cli("receive", "--listen", "./back.sock", "--count", 500))
                .awaitSuccess()
                .output())
        .hasLineCount(500);
  }

  /** A worker that starts waits for the end of this one, which would take a quarter of an hour. */
  private void leaveATaskInATransaction() throws Exception {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            "127.0.0.1:" + user.kafkaPort,
            "transactional.id",
            "rdma-connect-gone-0",
            "transaction.timeout.ms",
            900_000);
    var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    producer.initTransactions();
    producer.beginTransaction();
    producer.send(new ProducerRecord<>("rdma-connect-offset", "[\"gone\",{}]", null)).get();
    producer.close(Duration.ZERO);
  }

  /** A broker that crashes in a commit may later call it complete, and never write the marker. */
  private void cutOffTheLastCommitMarker(String partition) throws IOException {
    Path log = user.data().resolve("kafka").resolve(partition).resolve("0".repeat(20) + ".log");
    try (var file = FileChannel.open(log, StandardOpenOption.WRITE)) {
      file.truncate(file.size() - MARKER_BYTES);
    }
  }

  private void assertOnlyOnLoopback(List<ProcessHandle> children) {
    assertThat(
            lab.host()
                .run(user.asUser(Command.of("ss", "ss", "-Hltnp")))
                .lines()
                .filter(
                    line ->
                        children.stream()
                            .anyMatch(child -> line.contains("pid=" + child.pid() + ","))))
        .hasSize(3)
        .allMatch(line -> line.matches("LISTEN +\\d+ +\\d+ +(\\[::ffff:)?127\\.0\\.0\\.1\\]?:.*"));
  }

  private void assertASecondOneIsRefused(Program running) {
    Program sameFolder = start(user.up());
    assertThat(sameFolder.awaitExit()).isEqualTo(1);
    assertThat(sameFolder.errors()).contains("is in use", "process " + running.pid(), "--data");
    Program samePorts = start(user.up("--data", "other"));
    assertThat(samePorts.awaitExit()).isEqualTo(1);
    assertThat(samePorts.errors())
        .contains("Cannot listen on port " + user.kafkaPort, "--kafka-port");
  }

  @Test
  @Soak
  void aConfigThatTheWorkerRefusesStopsEverythingWithTheReason() throws IOException {
    Files.writeString(
        user.home.resolve("rig.json"),
        "{\"name\":\"rig 7?é\",\"config\":{\"connector.class\":\"RdmaSourceConnector\",\"topic\":\"t\"}}");
    Program up = start(user.up("rig.json"));

    assertThat(up.awaitExit()).isEqualTo(1);
    assertThat(up.errors()).contains("refuses the connector rig 7?", "rdma.listen");
  }

  @Test
  @Soak
  void aNameThatTheWorkerCannotAddressStopsEverythingWithTheReason() throws IOException {
    Files.writeString(user.home.resolve("rig.json"), "{\"name\":\"rig/7\",\"config\":{}}");

    Program up = start(user.up("rig.json"));

    assertThat(up.awaitExit()).isEqualTo(2);
    assertThat(up.errors()).contains("rig%2F7", "out of a connector's name");
  }

  @Test
  @Soak
  void aPropertyThatKafkaRefusesIsQuoted() {
    Program up = start(user.up("--worker-property", "offset.flush.interval.ms=soon"));

    assertThat(up.awaitExit()).isEqualTo(1);
    assertThat(up.errors()).contains("The worker ended", "Invalid value soon", "worker.out");
  }

  @Test
  @Soak
  void aRunIsWholeThroughAFullDiskAndTheDeathOfEitherChild() throws IOException {
    assumeTrue(new UnixSystem().getUid() == 0, "It needs root, to mount a small disk.");
    Files.createDirectory(user.data());
    String mount = "mount -t tmpfs -o size=1500m,mode=777 small \"$0\" && exec \"$@\"";
    Program up = ready(user.up().under("unshare", "--mount", "sh", "-c", mount, user.data()));
    Object[] inside = {"nsenter", "--mount", "--target", up.pid()};
    Path filler = user.data().resolve("filler");
    Program sender = start(sendRun("long", 150_000).with("--rate", 1000).under(inside));

    lab.host().run(Command.of("fill", "fallocate", "-l", "1100m", filler).under(inside));
    up.awaitLog("NOT RECORDING.*Free some space");
    Wait.until("the worker stops", () -> childrenOf(up).size() == 1);
    start(user.reading("runs")).awaitSuccess();
    lab.host().run(Command.of("free", "rm", filler).under(inside));
    up.awaitLog("recording goes on");

    for (String main : List.of(StockKafka.BROKER, StockKafka.WORKER)) {
      Wait.until(
          "it has settled",
          () -> childrenOf(up).stream().anyMatch(child -> isSettled(child, main)));
      childrenOf(up).stream()
          .filter(child -> isSettled(child, main))
          .forEach(ProcessHandle::destroyForcibly);
    }
    up.awaitLog("The broker ended.*killed.*again").awaitLog("The worker ended.*killed.*again");
    sender.awaitSuccess(Duration.ofMinutes(5));
    assertRecorded("long complete 150000");
  }

  private static boolean isSettled(ProcessHandle child, String main) {
    ProcessHandle.Info info = child.info();
    return info.commandLine().orElse("").contains(main)
        && info.startInstant().orElseThrow().isBefore(Instant.now().minusSeconds(65));
  }
}
