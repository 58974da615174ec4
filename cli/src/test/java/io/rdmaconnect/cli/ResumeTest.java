package io.rdmaconnect.cli;

import static io.rdmaconnect.cli.Invocation.TIMEOUT;
import static io.rdmaconnect.transport.PartitionPosition.ALL_FROM_START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rdmaconnect.transport.Outbound.Reconnect;
import io.rdmaconnect.transport.PartitionPosition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code receive --output} holds each record once, whatever happens to it. */
class ResumeTest {
  private static final String RECEIVE = "receive --listen ? --output ? --count ?";

  @TempDir Path folder;
  private Path socket;
  private Path file;

  @BeforeEach
  void nameFiles() {
    socket = folder.resolve("s");
    file = folder.resolve("out.jsonl");
  }

  @Test
  void reportsItsPositionsFromAFileWithAHalfWrittenLastLine() throws IOException {
    try (var receive = Invocation.start(RECEIVE, socket, file, 3);
        var sink = TestPeer.dialling(socket, Reconnect.ASK)) {
      assertThat(sink.handshake().partitions()).containsExactly(ALL_FROM_START);
      sink.offer(TestPeer.fromKafka(0, 4, 0));
      sink.offer(TestPeer.fromKafka(1, 9, 1));
      sink.offer(TestPeer.fromKafka(0, 6, 2));
      receive.exits(0);
    }
    Files.writeString(file, "{\"sequence\":3,\"ori", StandardOpenOption.APPEND);

    try (var receive = Invocation.start(RECEIVE, socket, file, 4);
        var sink = TestPeer.dialling(socket, Reconnect.ASK)) {
      assertThat(sink.handshake().partitions())
          .containsExactlyInAnyOrder(
              new PartitionPosition("grid", 0, 7),
              new PartitionPosition("grid", 1, 10),
              ALL_FROM_START);
      sink.offer(TestPeer.fromKafka(0, 7, 3));
      assertThat(receive.exits(0).err()).contains("half-written", "holds 3 lines");
    }
    assertThat(sequences()).containsExactly(0L, 1L, 2L, 3L);
  }

  @Test
  void reportsItsOffsetsToEachNewSinkAndSkipsWhatItHasWritten() throws IOException {
    try (var receive = Invocation.start(RECEIVE, socket, file, 3)) {
      try (var sink = TestPeer.dialling(socket, Reconnect.RESEND)) {
        sink.offer(TestPeer.fromKafka(0, 0, 0));
        sink.offer(TestPeer.fromKafka(0, 1, 1));
        sink.awaitAllAcknowledged();
        assertThat(sequences()).as("written before it is acknowledged").hasSize(2);
      }
      try (var sink = TestPeer.dialling(socket, Reconnect.ASK)) {
        assertThat(sink.handshake().partitions())
            .containsExactly(new PartitionPosition("grid", 0, 2), ALL_FROM_START);
        for (int i = 0; i < 3; i++) {
          sink.offer(TestPeer.fromKafka(0, i, i));
        }
        sink.awaitAllAcknowledged();
      }
      assertThat(receive.exits(0).err()).contains("2 already written");
    }
    assertThat(sequences()).containsExactly(0L, 1L, 2L);
  }

  @Test
  void aRecordOfSeveralSamplesIsAskedForAgainUntilItIsWhole() throws IOException {
    for (int count : new int[] {2, 4}) {
      try (var receive = Invocation.start(RECEIVE, socket, file, count);
          var sink = TestPeer.dialling(socket, Reconnect.ASK)) {
        assertThat(sink.handshake().partitions())
            .isEqualTo(
                count == 2
                    ? List.of(ALL_FROM_START)
                    : List.of(new PartitionPosition("grid", 0, 5), ALL_FROM_START));
        for (int i = 0; i < 4; i++) {
          sink.offer(TestPeer.sampleOfRecord(5, i, 3 - i));
        }
        receive.exits(0);
      }
    }
    assertThat(sequences()).containsExactly(0L, 1L, 2L, 3L);
  }

  @Test
  void eachSampleIsStoredOnceThoughTheReceiverIsKilledThreeTimes() throws Exception {
    int count = 200_000;
    try (var send =
        Invocation.start(
            "send --connect ? --count ? -X rdma.reconnect.backoff.max.ms=50", socket, count)) {
      for (int kill = 1; kill <= 3; kill++) {
        long bytes = (Files.exists(file) ? Files.size(file) : 0) + 1_000_000;
        try (Forked _ = Forked.start(folder, RECEIVE, socket, file, count)) {
          await()
              .atMost(TIMEOUT)
              .pollInterval(Duration.ofMillis(2))
              .until(() -> Files.exists(file) && Files.size(file) > bytes);
        }
      }
      assertThat(Invocation.start(RECEIVE, socket, file, count).exits(0).err())
          .contains("Resuming after them");
      send.exits(0);
    }
    assertThat(sequences()).isEqualTo(LongStream.range(0, count).boxed().toList());
  }

  @Test
  void refusesASecondProcessOnTheSameFile() throws Exception {
    try (var first = Invocation.start(RECEIVE, socket, file, 1).listening();
        var second = Forked.start(folder, RECEIVE, folder.resolve("t"), file, 1)) {
      assertThat(second.exits(1).err()).contains("Another receiver is writing to " + file);

      Invocation.start("send --connect ? --count 1", socket).exits(0);
      first.exits(0);
    }
  }

  private List<Long> sequences() throws IOException {
    return Files.readAllLines(file).stream()
        .map(line -> Long.valueOf(line.substring("{\"sequence\":".length(), line.indexOf(','))))
        .toList();
  }
}
