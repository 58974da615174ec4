package io.rdmaconnect.it;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.Json;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.Container.ExecResult;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.LogMessageWaitStrategy;

/**
 * The worker's image beside a broker, each with its settings from the compose file. They share a
 * loopback that nothing else reaches, so the test needs no route to the engine's network.
 */
@On(Link.SHM)
class ContainerIT extends LabTest {
  private static final int COUNT = 5000;
  private static final String SOCKETS = "/run/rdma";
  private static final String AWKWARD_TEXT = "Prüfstand\\7";

  // KafkaDockerWrapper is how Kafka's own image turns KAFKA_* variables into a formatted broker.
  private static final String START_BROKER =
      """
      export CLASSPATH='/opt/kafka/libs/*'
      java kafka.docker.KafkaDockerWrapper setup \
        --default-configs-dir /mnt --mounted-configs-dir /mnt --final-configs-dir /tmp &&
      exec java -Dlog4j2.configurationFile=/opt/worker/log4j2.properties \
        kafka.Kafka /tmp/server.properties
      """;

  @Test
  void theImageStreamsBothWays() throws Exception {
    Docker docker = own(new Docker(lab));
    JsonNode services = docker.composeServices();
    String image = docker.buildWorkerImage();
    Path sockets = lab.workspace().directory("container-sockets");
    Files.setPosixFilePermissions(sockets, PosixFilePermissions.fromString("rwxrwxrwx"));

    GenericContainer<?> broker =
        container(image, services, "broker", "Kafka Server started")
            .withNetworkMode("none")
            .withCreateContainerCmdModifier(create -> create.withHostName("localhost"))
            .withEnv("KAFKA_LOG_DIRS", "/tmp/data")
            .withCommand("bash", "-c", START_BROKER);
    broker.start();
    GenericContainer<?> worker =
        container(image, services, "worker", "Finished starting connectors and tasks")
            .withNetworkMode("container:" + broker.getContainerId())
            .withEnv("CONNECT_CLIENT_RACK", AWKWARD_TEXT)
            .withFileSystemBind(sockets.toString(), SOCKETS, BindMode.READ_WRITE);
    worker.start();

    post(worker, ringSource(name, SOCKETS + "/in.sock").with("exactly.once.support", "required"));
    post(
        worker,
        ConnectorConfig.sink(name + "-sink")
            .overShm()
            .listening(SOCKETS + "/out.sock")
            .with("topics", name)
            .with("consumer.override.isolation.level", "read_committed"));
    Program receiver =
        start(cli("receive", "--connect", sockets.resolve("out.sock"), "--count", COUNT));
    send(sockets.resolve("in.sock").toString(), "--count", COUNT).awaitSuccess();

    Samples.assertEach(
        jsonLines(receiver.awaitSuccess().outputFile()),
        COUNT,
        VillasPeer.Frame::of,
        Samples::generated);
    assertThat(worker.getLogs()).contains("client.rack = " + AWKWARD_TEXT);
    assertThat(run(worker, "id", "-u").strip()).isNotEqualTo("0");
    assertThat(worker.execInContainer("rdma-connect", "doctor").getStdout())
        .contains("libibverbs and librdmacm are installed");
    JsonNode healthCheck = services.requiredAt("/worker/healthcheck/test");
    run(worker, healthCheck.valueStream().skip(1).map(JsonNode::asText).toArray(String[]::new));
  }

  private GenericContainer<?> container(
      String image, JsonNode services, String service, String readyLine) {
    Map<String, String> environment =
        services
            .required(service)
            .required("environment")
            .propertyStream()
            .collect(toMap(Map.Entry::getKey, variable -> variable.getValue().asText()));
    GenericContainer<?> container = new GenericContainer<>(image);
    own(container);
    own(() -> writeFile(service + ".log", container.getLogs()));
    return container
        .withEnv(environment)
        .withEnv("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        .waitingFor(new LogMessageWaitStrategy().withRegEx(".*" + readyLine + ".*"))
        .withStartupTimeout(Wait.PATIENCE);
  }

  private static void post(GenericContainer<?> worker, ConnectorConfig config) {
    Map<String, String> settings = config.with("rdma.shm.access", "all").settings();
    String body = Json.of(Map.of("name", config.name(), "config", settings)).toString();
    // A worker refuses requests with status 409 while it rebalances, as after the last post.
    String answer =
        Wait.patiently("the worker takes " + config.name())
            .until(
                () ->
                    run(
                        worker,
                        "curl",
                        "-sS",
                        "-H",
                        "Content-Type: application/json",
                        "-d",
                        body,
                        "http://127.0.0.1:8083/connectors"),
                text -> Json.parse(text).path("error_code").asInt() != 409);
    assertThat(Json.parse(answer).path("name").asText()).as(answer).isEqualTo(config.name());
  }

  private static String run(GenericContainer<?> container, String... command)
      throws IOException, InterruptedException {
    ExecResult result = container.execInContainer(command);
    assertThat(result.getExitCode()).as("%s: %s", command[0], result.getStderr()).isZero();
    return result.getStdout();
  }
}
