package io.rdmaconnect.it;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.lab.Lab;
import io.rdmaconnect.lab.kafka.Json;
import io.rdmaconnect.lab.kafka.KafkaJars;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Host;
import io.rdmaconnect.lab.machine.Workspace;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.testcontainers.images.builder.ImageFromDockerfile;
import org.yaml.snakeyaml.Yaml;

/** The engine that {@code ./run} chose, and images made on it with no registry. */
final class Docker implements AutoCloseable {
  private static final String BASE_IMAGE = "rdma-lab-base";
  private static final String KAFKA_IMAGE = "rdma-lab-kafka";
  private static final String WORKER_IMAGE = "rdma-lab-worker";

  private final Lab lab;

  Docker(Lab lab) {
    assumeTrue(
        System.getenv("RDMA_LAB_BASE_IMAGE") != null,
        "It needs apt, and either root or an engine in DOCKER_HOST.");
    this.lab = lab;
    if (System.getenv("RDMA_LAB_START_ENGINE") != null) {
      startEngine();
    }
    lab.host().run("docker", "version");
  }

  // Testcontainers calls the engine from a shutdown hook, so no lab may close it. As a child of
  // this JVM, it is killed when the JVM ends.
  private static void startEngine() {
    Workspace workspace = new Workspace("it-docker");
    workspace.directory("").toFile().deleteOnExit();
    Path.of(URI.create(System.getenv("DOCKER_HOST")).getPath()).toFile().deleteOnExit();
    new Host(workspace)
        .start(Command.of("dockerd", Workspace.checkout().resolve("lab/container/engine")))
        .awaitLog("API listen on");
  }

  /** Builds {@code docker/Dockerfile}, and returns the image's name. */
  String buildWorkerImage() {
    Path kafka = lab.workspace().directory("images").resolve("kafka.tar");
    List<String> jars = List.of(KafkaJars.standard().classpath().split(":", -1));
    lab.host().run("tar", "-chf", kafka, "--transform=s,.*/,opt/kafka/libs/,", jars);
    lab.host().run("docker", "import", kafka, KAFKA_IMAGE);
    lab.host().run("docker", "import", System.getenv("RDMA_LAB_BASE_IMAGE"), BASE_IMAGE);
    Path checkout = Workspace.checkout();
    return new ImageFromDockerfile(WORKER_IMAGE, false)
        .withFileFromPath("Dockerfile", checkout.resolve("docker/Dockerfile"))
        .withFileFromPath("docker", checkout.resolve("docker"))
        .withFileFromPath("target/dist", checkout.resolve("target/dist"))
        .withBuildArgs(Map.of("BASE_IMAGE", BASE_IMAGE, "KAFKA_IMAGE", KAFKA_IMAGE))
        .withBuildImageCmdModifier(build -> build.withNetworkMode("none"))
        .get();
  }

  /** The services of {@code docker/compose.yaml}, as Compose has checked and filled them in. */
  JsonNode composeServices() {
    List<String> compose = List.of(System.getenv("RDMA_LAB_COMPOSE").split(" ", -1));
    Path file = Workspace.checkout().resolve("docker/compose.yaml");
    String resolved = lab.host().run(Command.of("compose", compose, "-f", file, "config"));
    return Json.of(new Yaml().<Object>load(resolved)).required("services");
  }

  @Override
  public void close() {
    lab.host().run("docker", "rmi", "--force", WORKER_IMAGE, KAFKA_IMAGE, BASE_IMAGE);
  }
}
