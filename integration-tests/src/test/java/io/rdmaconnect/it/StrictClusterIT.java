package io.rdmaconnect.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.Lab;
import io.rdmaconnect.lab.kafka.Broker;
import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.KafkaJars;
import io.rdmaconnect.lab.kafka.Topics;
import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.kafka.WorkerSetup;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Wait;
import io.rdmaconnect.lab.machine.Workspace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A cluster as operators run one: the broker has its default size limit and creates no topics, and
 * the worker has a small heap, exactly once, a config provider and Connect's slow commits.
 */
@On(Link.SHM)
class StrictClusterIT extends LabTest {
  private static Broker broker;
  private static Worker worker;

  private final String address = link.freeAddress();

  @BeforeAll
  static void startCluster() {
    Lab lab = Link.SHM.lab();
    broker =
        lab.newBroker(Map.of("auto.create.topics.enable", "false", "message.max.bytes", "1048588"));
    Path plugins = lab.workspace().directory("denied-plugin");
    lab.host()
        .run(
            Command.of("javac", Path.of(System.getProperty("java.home"), "bin/javac"), "-proc:none")
                .with("-cp", KafkaJars.standard().classpath(), "-d", plugins.resolve("denied"))
                .with(
                    Workspace.checkout()
                        .resolve("integration-tests/src/test/plugin/DeniedConverter.java")));
    worker =
        new WorkerSetup(
                lab.workspace(),
                Link.SHM.machine(),
                broker,
                Path.of(lab.distribution().pluginPath() + "," + plugins))
            .jvmOptions("-Xmx512m", "-XX:TieredStopAtLevel=1")
            .exactlyOnce()
            .set("plugin.discovery", "hybrid_warn")
            .set("offset.flush.interval.ms", 60_000)
            .set("producer.max.request.size", 4_000_000)
            .set("config.providers", "file")
            .set(
                "config.providers.file.class",
                "org.apache.kafka.common.config.provider.FileConfigProvider")
            .start();
  }

  @AfterAll
  static void stopCluster() {
    try (Broker _ = broker) {
      worker.close();
    }
  }

  @Override
  Worker worker() {
    return worker;
  }

  @Override
  Topics topics() {
    return broker.topics();
  }

  @Test
  void aMistypedStreamIsRefusedAtConnect() {
    topics().create(name + ".rig-1");
    create(
        ringSource(name, address)
            .with("topic", name + ".${stream}")
            .with("rdma.allowed.streams", "rig-*"));

    send(address, "--stream", "rgi-1", "--count", 10)
        .awaitLog("'rgi-1' is not in rdma.allowed.streams");

    send(address, "--stream", "rig-1", "--count", 10).awaitSuccess();
  }

  @Test
  void withNoSuchGuardTheStallIsReportedWithItsTopicAndEndsOnceThatExists() {
    create(ringSource(name, address).with("topic", name + ".${stream}"));

    Program sender = send(address, "--stream", "rgi-1", "--count", 10);

    worker.program().awaitLog("The topic " + name + ".rgi-1 does not exist.*rdma.allowed.streams");
    assertThat(Counters.ofSource(worker, name).detail()).contains(name + ".rgi-1");
    topics().create(name + ".rgi-1");
    sender.awaitSuccess();
    Wait.until("the report ends", () -> Counters.ofSource(worker, name).get("StalledSeconds") == 0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLargeRecordIsKeptIfTheWorkersAndTheTopicsLimitsWereBothRaised(boolean topicToo)
      throws Exception {
    var topic =
        new NewTopic(name, 1, (short) 1)
            .configs(topicToo ? Map.of("max.message.bytes", "4000000") : Map.of());
    topics().admin().createTopics(List.of(topic)).all().get();
    create(ringSource(name, address).ofBytes());

    Program sender =
        send(
            address,
            "--format",
            "bytes",
            "--input",
            writeFile("in.jsonl", Inputs.ofSizes(2_000_000, 1)));

    assertThat(sender.awaitExit()).isEqualTo(topicToo ? 0 : 1);
    assertThat(sender.errors().contains("max.message.bytes on the topic " + name))
        .isNotEqualTo(topicToo);
    assertThat(topics().read(name, 1)).hasSize(topicToo ? 2 : 1);
  }

  @Test
  void aLongTransactionOfLargeRecordsStaysWithinTheHeap() {
    ConnectorConfig source =
        ringSource(topics().create(name), address)
            .ofBytes()
            .with("transaction.boundary", "interval")
            .with("transaction.boundary.interval.ms", 40_000);
    create(source);

    // 800 MB, of which the worker could take all within one transaction.
    send(address, "--signals", "5000f", "--count", 20_000);

    Wait.until(
        "the task has taken what it may",
        () -> Counters.ofSource(worker, name).get("UnconfirmedBytes") > 15_000_000);
    Wait.upTo(Duration.ofSeconds(10), "the task takes no more")
        .during(Duration.ofSeconds(3))
        .until(() -> Counters.ofSource(worker, name).get("Unacknowledged") < 1000);
    assertThat(worker.program().output()).doesNotContain("OutOfMemoryError");
  }

  @ParameterizedTest
  @ValueSource(strings = {"format.converter", "value.converter"})
  void expiredCredentialsFailTheSourceAndDiscardNothing(String key) {
    ConnectorConfig config =
        ringSource(topics().create(name), address)
            .with("format", "converter")
            .with("format.converter", "org.apache.kafka.connect.storage.StringConverter")
            .with("errors.tolerance", "all")
            .with(key, "DeniedConverter");
    Connector source = create(config.with(key + ".token", "expired"));
    Program sender = send(address, "--format", "json", "--count", 100);

    assertThat(source.awaitFailure()).contains("401");
    source.call("PUT", "/config", config.settings());

    sender.awaitSuccess();
    assertThat(topics().read(name, 100)).hasSize(100);
  }

  @Test
  void expiredCredentialsFailATolerantSinkToo() {
    topics().write(Stream.of(new ProducerRecord<>(topics().create(name), "text".getBytes(UTF_8))));
    ConnectorConfig config =
        ringSink(name, address)
            .with("format", "bytes")
            .with("errors.tolerance", "all")
            .with("value.converter", "DeniedConverter")
            .with("value.converter.token", "expired");

    assertThat(own(worker.rest().post(config)).awaitFailure()).contains("401");
    assertThat(topics().committedOffset(name, name, 0)).isLessThan(1);
  }

  @Test
  void addressesWithAPlaceholderAreStillSplitOverTheTasks() {
    String second = link.freeAddress();
    Path values = writeFile("values.properties", "first=" + address);
    create(
        ringSource(topics().create(name), "${file:" + values + ":first}," + second)
            .with("tasks.max", 2));

    send(address, "--stream", "a", "--count", 1).awaitSuccess();
    send(second, "--stream", "b", "--count", 1).awaitSuccess();

    assertThat(
            worker
                .metrics()
                .read("io.rdmaconnect:type=source-task,connector=\"" + name + "\",*")
                .values())
        .hasSize(2)
        .allSatisfy(
            task ->
                assertThat(task).containsEntry("Listening", true).containsEntry("Received", 1L));
  }

  @Test
  void aSinkServesANewPeerSoonAfterAResume() {
    topics().write(Samples.records(topics().create(name), 10));
    Connector sink = create(ringSink(name, address).with("sink.resume", "peer"));
    Wait.until("the sink has its partition", () -> !topics().groupMembers(name).isEmpty());
    receive(address, "--count", 10).awaitSuccess();

    sink.pause();
    sink.resume();

    receive(address, "--output", file("out.jsonl"), "--count", 10)
        .awaitSuccess(Duration.ofSeconds(20));
  }
}
