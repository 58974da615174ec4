package io.rdmaconnect.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.Outbound;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.connect.connector.Connector;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Today's build opens all that the release stored, and stores the same shapes. */
class StoredDataTest {
  @TempDir Path folder;
  @AutoClose private Registry registry;
  private Path socket;

  @BeforeEach
  void startTheRegistryWithTheReleasedSchemas() throws IOException {
    registry = new Registry(Files.readAllLines(Pinned.FORMAT_1.resolve("schemas.jsonl")));
    socket = folder.resolve("rig.sock");
  }

  static Stream<Named<Topic>> topics() throws IOException {
    return Pinned.read(Pinned.FORMAT_1.resolve("topics.jsonl"), Topic.class).stream()
        .map(topic -> Named.of(topic.shape() + " as " + topic.encoding(), topic));
  }

  @ParameterizedTest
  @MethodSource("topics")
  void aSinkSendsForOldRecordsWhatTheReleaseSent(Topic released) {
    assertThat(released.send(registry, socket)).isNotEmpty().isEqualTo(released.sent());
  }

  @ParameterizedTest
  @MethodSource("topics")
  void aSourceWritesTheRecordsAndSchemaTextsThatTheReleaseWrote(Topic released) {
    List<String> releasedSchemas = List.copyOf(registry.schemas);
    Shape shape = released.shape();

    var records = Topic.store(shape.write(socket), released.encoding(), registry);

    assertThat(registry.schemas).isEqualTo(releasedSchemas);
    var today = new Topic(shape, released.encoding(), records, List.of());
    assertThat(valuesOf(today)).isEqualTo(valuesOf(released));
    assertThat(records.stream().map(StoredDataTest::allButTheValue))
        .containsExactlyElementsOf(
            released.records().stream().map(StoredDataTest::allButTheValue).toList());
  }

  /** Leaves out the time of arrival. */
  private List<String> valuesOf(Topic topic) {
    try (var json = new JsonConverter()) {
      json.configure(Map.of(), false);
      return topic.read(registry).stream()
          .map(each -> each.value() == null ? "null" : textOf(json, each))
          .map(text -> text.replaceAll("(\"received_ns\":)\\d{19}", "$1"))
          .toList();
    }
  }

  private static String textOf(JsonConverter json, SchemaAndValue data) {
    return Topic.Encoding.JSON.toText(json.fromConnectData("rig", data.schema(), data.value()));
  }

  /** Leaves out what differs between two runs, and the wording of a rejection. */
  private static String allButTheValue(Topic.Stored record) {
    long run = ((Number) record.offset().get("run")).longValue();
    Map<String, Object> offset = new TreeMap<>(record.offset());
    offset.put("run", "ID");
    // An offset may gain fields. Those that the release wrote keep their meaning.
    offset.keySet().retainAll(Set.of("run", "position", "sequence", "sample", "restarts"));
    Map<String, String> headers = new TreeMap<>(record.headers());
    headers.compute("rdma.run", (_, id) -> "ID + " + (Long.parseLong(id) - run));
    headers.computeIfPresent("rdma.reason", (_, _) -> "TEXT");
    headers.computeIfPresent("rdma.peer", (_, _) -> "TEXT");
    return List.of(record.topic(), record.key(), headers, record.partition(), offset).toString();
  }

  @ParameterizedTest
  @MethodSource("topics")
  void aSourceResumesAfterEachOldOffset(Topic released) {
    // The offsets are the same for each encoding, and after the last one nothing is left to send.
    for (int i = 0; i < released.records().size() - 1; i++) {
      Topic.Stored last = released.records().get(i);
      try (Outbound _ = Peer.sender(socket, released.shape().messages)) {
        Map<String, Object> offset = new HashMap<>(last.offset());
        offset.put("run", Peer.runOfSender(socket));
        var config = released.shape().sourceConfig(socket);
        try (var source = new SourceWorker(config, Map.of(last.partition(), offset))) {
          List<SourceRecord> first = source.await(1).subList(0, 1);

          assertThat(allButTheValue(Topic.store(first, released.encoding(), registry).getFirst()))
              .isEqualTo(allButTheValue(released.records().get(i + 1)));
        }
      }
    }
    Topic.Stored newest = released.records().getLast();
    assertThat(
            Plugins.create(Plugins.SOURCE, SourceConnector.class)
                .alterOffsets(
                    released.shape().sourceConfig(socket),
                    Map.of(newest.partition(), newest.offset())))
        .isTrue();
  }

  @Test
  void oldConfigsAreValidAndGiveTheSameTasks() throws IOException {
    for (var released : Pinned.read(Pinned.FORMAT_1.resolve("configs.jsonl"), StoredConfig.class)) {
      Connector connector =
          Plugins.create(released.connector().get("connector.class"), Connector.class);
      for (Map<String, String> task : released.tasks()) {
        assertThat(connector.validate(task).configValues())
            .allSatisfy(key -> assertThat(key.errorMessages()).as(task.get("name")).isEmpty());
      }
      assertThat(StoredConfig.of(released.connector()).tasks())
          .zipSatisfy(
              released.tasks(), (today, old) -> assertThat(today).containsAllEntriesOf(old));
    }
  }

  @Test
  void receiveGoesOnWithAnOldFileAndItsJournal() throws Exception {
    Path file =
        Files.copy(Pinned.FORMAT_1.resolve(ReceivedFile.NAME), folder.resolve(ReceivedFile.NAME));
    List<String> released = Files.readAllLines(file);
    String journal = Files.readString(Pinned.FORMAT_1.resolve(ReceivedFile.JOURNAL));
    int lines = ReceivedFile.PINNED_LINES + 2;

    try (Outbound _ = ReceivedFile.sender(socket, lines)) {
      Files.writeString(
          folder.resolve(ReceivedFile.JOURNAL),
          journal.replaceAll("-?\\d+ rig", Peer.runOfSender(socket) + " rig"));
      ReceivedFile.receive(socket, folder, lines);
    }

    assertThat(Files.readAllLines(file))
        .startsWith(released.toArray(String[]::new))
        .map(line -> Pinned.JSON.readTree(line).get("sequence").asInt())
        .containsExactly(0, 1, 2, 3, 4, 5, 6);
  }
}
