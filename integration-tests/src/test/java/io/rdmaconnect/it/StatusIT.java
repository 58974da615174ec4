package io.rdmaconnect.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Wait;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** {@code rdma-connect status} on a cluster of two workers. */
@On(Link.SHM)
class StatusIT extends LabTest {
  private static final String EXTENSION = "io.rdmaconnect.connector.RdmaRestExtension";

  @Test
  void tellsApartWhatConnectCallsRunning() {
    List<Worker> workers =
        Stream.generate(
                () ->
                    own(
                        lab.worker(machine())
                            .cluster(name)
                            .set("rest.extension.classes", EXTENSION)
                            .launch()))
            .limit(2)
            .toList();
    workers.forEach(Worker::awaitReady);
    Worker first = workers.getFirst();
    String streaming = link.freeAddress();
    first.create(source("streaming", streaming));
    send(streaming, "--stream", "rig", "--rate", 1000);
    Wait.patiently("all is well")
        .untilAsserted(
            () ->
                assertThat(status(first, 0).output())
                    .containsPattern("\n  rig +streaming +\\d{3,4} "));

    String rejecting = link.freeAddress();
    first.create(source("lonely", link.freeAddress()));
    first.create(source("rejecting", rejecting).with("signals", "8f"));
    send(rejecting, "--format", "bytes", "--rate", 100);
    first.create(source("unbound", file("no-such-folder").resolve("s").toString()));
    topics()
        .write(
            Stream.of(
                new ProducerRecord<>(
                    topics().create(name + "-failed"), "no JSON".getBytes(UTF_8))));
    first.rest().post(ringSink(name + "-failed", link.freeAddress()));

    Wait.patiently("each has its condition")
        .untilAsserted(
            () ->
                assertThat(jsonLines(status(first, 1, "--json").outputFile()))
                    .extracting(
                        task -> task.path("condition").asText() + " " + task.path("healthy"))
                    .containsExactly(
                        "FAILED false",
                        "NO_PEER false",
                        "REJECTING false",
                        "STREAMING true",
                        "CANNOT_LISTEN false"));
    String table = status(workers.getLast(), 1).output();
    assertThat(table).contains("signals lists 8", "no-such-folder", "Unrecognized token");
    workers.forEach(worker -> assertThat(table).contains(worker.rest().uri().getAuthority()));
  }

  @Test
  void saysHowToTurnTheExtensionOn() {
    create(source("plain", link.freeAddress()));

    assertThat(status(worker(), 1).errors()).contains("rest.extension.classes=" + EXTENSION);
  }

  private ConnectorConfig source(String suffix, String address) {
    return ringSource(topics().create(name + "-" + suffix), address);
  }

  private Program status(Worker worker, int expectedExit, Object... options) {
    Program status = start(cli("status", "--worker", worker.rest().uri()).with(options));
    assertThat(status.awaitExit()).as(status.tail()).isEqualTo(expectedExit);
    return status;
  }
}
