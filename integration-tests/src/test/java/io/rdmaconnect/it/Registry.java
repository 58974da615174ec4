package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.lab.Lab;
import io.rdmaconnect.lab.kafka.Json;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Workspace;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;

/** A real schema registry on the host, with Confluent's default compatibility and its client. */
final class Registry implements AutoCloseable {
  private final Lab lab;
  // Apicurio sends headers that HTTP/2 forbids.
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Program server;
  private final String url;

  Registry(Lab lab) throws IOException, InterruptedException {
    this.lab = lab;
    int port = lab.host().freeTcpAddress().getPort();
    url = "http://127.0.0.1:" + port + "/apis/ccompat/v6";
    server =
        lab.host()
            .start(
                Command.of("registry", Path.of(fromRun("RDMA_LAB_REGISTRY_JDK"), "bin", "java"))
                    .with("-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                    .with("-Dquarkus.http.host=127.0.0.1", "-Dquarkus.http.port=" + port)
                    .with("-jar", fromRun("RDMA_LAB_REGISTRY_JAR")));
    server.awaitLog("Listening on");
    call("PUT", "/config", "{\"compatibility\":\"BACKWARD\"}");
  }

  private static String fromRun(String variable) {
    return Objects.requireNonNull(
        System.getenv(variable), variable + " is not set. Use ./run test.");
  }

  String url() {
    return url;
  }

  Program server() {
    return server;
  }

  JsonNode get(String path) throws IOException, InterruptedException {
    return call("GET", path, "");
  }

  private JsonNode call(String method, String path, String body)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + path))
            .header("Content-Type", "application/vnd.schemaregistry.v1+json")
            .timeout(Duration.ofMinutes(1))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return Json.parse(response.body());
  }

  /** Runs Confluent's Python client to {@code read} or {@code write} a topic, and waits for it. */
  Program confluent(String action, String topic, int count) {
    Path script =
        Workspace.checkout().resolve("integration-tests/src/test/python/confluent_peer.py");
    return lab.host()
        .start(
            Command.of("confluent", fromRun("RDMA_LAB_CONFLUENT_PYTHON"), script)
                .with(lab.broker().bootstrapServers(), url, topic, action, count))
        .awaitSuccess();
  }

  @Override
  public void close() {
    http.close();
    server.kill();
  }
}
