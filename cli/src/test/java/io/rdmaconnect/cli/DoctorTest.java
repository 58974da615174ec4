package io.rdmaconnect.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorTest {
  @TempDir Path folder;
  private Path socket;

  @BeforeEach
  void nameSocket() {
    socket = folder.resolve("s");
  }

  @Test
  void aValidConfigPassesUntilItsAddressIsTaken() throws IOException {
    Path body =
        write(
            """
            {"name": "rig", "config": {"connector.class": "RdmaSourceConnector", "tasks.max": 1,
             "topic": "grid", "rdma.transport": "shm", "rdma.listen": "%s"}}
            """
                .formatted(socket));

    assertThat(Invocation.start("doctor --config ?", body).exits(0).out())
        .contains("connector rig", "ring on shm", "Is free.", "Found no problem.");
    try (var holder = Invocation.start("receive --listen ? --count 1", socket).listening()) {
      assertThat(Invocation.start("doctor --config ?", body).exits(1).out())
          .contains("PROBLEM  listen " + socket);

      Invocation.start("send --connect ? --count 1", socket).exits(0);
      holder.exits(0);
    }
  }

  @Test
  void namesEveryFaultyKeyOfAPropertiesFile() throws IOException {
    Path properties =
        write(
            """
            connector.class=io.rdmaconnect.connector.RdmaSinkConnector
            value.converter=org.apache.kafka.connect.json.JsonConverter
            rdma.transport=uc
            rdma.conect=192.0.2.1:1337
            rdma.ring.bytes=4096
            rdma.batch.size=${env:BATCH}
            signal=3f
            format=xml
            """);

    assertThat(Invocation.start("doctor --config ?", properties).exits(1).out())
        .contains(
            "PROBLEM  rdma.transport: UC is not supported",
            "Did you mean rdma.connect?",
            "Did you mean signals?",
            "PROBLEM  format: 'xml'",
            "PROBLEM  topics: ",
            "warning  rdma.ring.bytes: Only the other connector",
            "warning  rdma.batch.size: Not checked")
        .doesNotContain("value.converter");
  }

  @Test
  void refusesWhatIsNoConfigOfOurs() throws IOException {
    assertThat(Invocation.start("doctor --config ?", write("{}")).exits(1).out())
        .contains("PROBLEM  connector.class");
    assertThat(Invocation.start("doctor --config ?", write("{\"topics\":[]}")).exits(1).err())
        .contains("Join a list with commas");
    assertThat(Invocation.start("doctor --config ?", folder.resolve("absent")).exits(1).err())
        .contains("no such file");
  }

  @Test
  void findsAReceiverAndSendsItNothing() {
    try (var receive = Invocation.start("receive --listen ?", socket).listening()) {
      assertThat(Invocation.start("doctor --connect ?", socket).exits(0).out())
          .contains("receives on a ring");
      assertThat(receive.stop().exits(0).err()).contains("Received 0 records");
    }
  }

  @Test
  void findsASenderAndLeavesItAllItsRecords() {
    try (var sink = TestPeer.listening(socket)) {
      sink.offer(TestPeer.fromKafka(0, 0, 0));

      assertThat(Invocation.start("doctor --connect ?", socket).exits(0).out())
          .contains("sends on a ring");
      assertThat(sink.link().acknowledged()).isZero();
      assertThat(Invocation.start("receive --connect ? --count 1", socket).exits(0).out())
          .contains("\"offset\":0");
    }
  }

  @Test
  void saysThatNobodyListens() {
    assertThat(Invocation.start("doctor --connect ?", socket).exits(1).out())
        .containsOnlyOnce("PROBLEM  peer " + socket);
  }

  @Test
  void tellsAPeerWithAnotherProtocol() {
    try (var _ = Invocation.start("receive --listen ? --protocol table", socket).listening()) {
      assertThat(Invocation.start("doctor --connect ? --protocol ring", socket).exits(1).out())
          .contains("PROBLEM", "table");
      assertThat(Invocation.start("doctor --connect ?", socket).exits(0).out())
          .contains("reads a table");
    }
  }

  private Path write(String text) throws IOException {
    return Files.writeString(folder.resolve("config"), text);
  }
}
