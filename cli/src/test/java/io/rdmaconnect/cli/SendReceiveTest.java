package io.rdmaconnect.cli;

import static io.rdmaconnect.cli.Invocation.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rdmaconnect.cli.console.Terminal;
import io.rdmaconnect.transport.Outbound.Reconnect;
import io.rdmaconnect.transport.OutboundRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands against each other, and against a sink's end, over real shared memory. */
class SendReceiveTest {
  @TempDir Path folder;
  private Path socket;

  @BeforeEach
  void nameSocket() {
    socket = folder.resolve("s");
  }

  @Test
  void generatedSamplesArriveInOrderAndAreAllAcknowledged() {
    try (var receive = Invocation.start("receive --listen ? --count 50000", socket);
        var send = Invocation.start("send --connect ? --count 50000", socket)) {
      assertThat(send.exits(0).err()).contains("Sent 50000 records", "all acknowledged");
      assertThat(receive.exits(0).err()).contains("Received 50000 records", "0 gaps");
      List<String> lines = receive.lines();
      assertThat(lines).hasSize(50_000);
      for (int i = 0; i < lines.size(); i++) {
        assertThat(lines.get(i)).startsWith("{\"sequence\":" + i + ",");
      }
      assertThat(lines.get(50))
          .isEqualTo(
              "{\"sequence\":50,\"origin_ns\":5000000,\"values\":"
                  + "[325.0,-162.5,-162.5,13.375,-10.27,-3.104,50.008,6535.643,2009.178,0.005],\"stream\":\"local\"}");
    }
  }

  @Test
  void typedAndNonFiniteValuesCrossUnchanged() {
    String lines =
        """
        {"sequence":7,"origin_ns":1700000000000000007,"values":["NaN",-9223372036854775808,true,{"real":1.0,"imag":-0.5}]}
        {"sequence":8,"origin_ns":0,"values":["-Infinity",2,false,{"real":0.0,"imag":0.0}],"key":"rig"}
        """;

    assertThat(cross(lines, "--signals fibc").out()).isEqualTo(ofLocalStream(lines));
  }

  @Test
  void bytesKeysAndTombstonesCrossUnchanged() {
    String lines =
        """
        {"value":"AAEC","key":"größe"}
        {"value":""}
        {"value":null,"key_base64":"/w=="}
        """;

    assertThat(cross(lines, "--format bytes").out()).isEqualTo(ofLocalStream(lines));
  }

  @Test
  void aRestartFromTheUpperHalfOfA32BitSequenceIsNoGap() {
    String lines =
        """
        {"sequence":3000000000,"values":[1]}
        {"sequence":0,"values":[1]}
        """;

    assertThat(cross(lines, "--format villas.binary").err())
        .contains("0 gaps (0 missing), 0 repeats, 1 restarts");
  }

  @Test
  void gapsRepeatsAndRestartsAreToldApart() {
    StringBuilder lines = new StringBuilder();
    for (int sequence : new int[] {3, 4, 9, 9, 10, 12, 0, 1}) {
      lines.append("{\"sequence\":").append(sequence).append(",\"values\":[1]}\n");
    }

    assertThat(cross(lines.toString(), "").err())
        .contains("4 samples are missing before sequence 9")
        .contains("2 gaps (5 missing), 1 repeats, 1 restarts, 0 rejected, 0 dropped.");
  }

  @Test
  void aFilesFormatFollowsItsExtension() throws IOException {
    Path csv = Files.writeString(folder.resolve("Run 7.CSV"), "\uFEFF5;7;nan;3;1.5\r\n");
    try (var receive = Invocation.start("receive --connect ? --format protobuf --count 1", socket);
        var send = Invocation.start("send --listen ? --format protobuf --input ?", socket, csv)) {
      send.exits(0);
      assertThat(receive.exits(0).lines())
          .containsExactly(
              "{\"sequence\":3,\"origin_ns\":5000000007,\"values\":[1.5],\"stream\":\"local\"}");
    }
  }

  @Test
  void aBadLineIsNamedOnceAllBeforeItHaveArrived() {
    String lines = "{\"values\":[1]}\n{\"values\":[2]}\n{\"value\":\"AA==\"}\n{\"values\":[3]}\n";
    try (var receive = Invocation.start("receive --listen ?", socket);
        var send = Invocation.withInput(lines, "send --connect ? --input -", socket)) {
      assertThat(send.exits(1).err())
          .contains("Sent 2 records", "Line 3 of standard input", "--format bytes");
      assertThat(receive.lines()).hasSize(2).last().asString().contains("\"sequence\":1");
    }
  }

  @Test
  void theRateHoldsSamplesBack() {
    try (var receive = Invocation.start("receive --listen ? --quiet", socket).listening()) {
      long start = System.nanoTime();
      Invocation.start("send --connect ? --count 51 --rate 100", socket).exits(0);

      assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(500));
      assertThat(receive.stop().exits(0).err()).contains("Received 51 records");
      assertThat(receive.out()).isEmpty();
    }
  }

  @Test
  void withACountItAcknowledgesExactlyWhatItPrinted() {
    try (var sink = TestPeer.listening(socket)) {
      for (int i = 0; i < 1000; i++) {
        sink.offer(TestPeer.fromKafka(2, 100 + i, i));
      }

      assertThat(Invocation.start("receive --connect ? --count 10", socket).exits(0).lines())
          .hasSize(10);
      assertThat(sink.acknowledgedAtDisconnect()).isEqualTo(10);
      assertThat(Invocation.start("receive --connect ? --count 1", socket).exits(0).lines())
          .containsExactly(
              "{\"sequence\":10,\"origin_ns\":0,\"values\":[1.5],"
                  + "\"topic\":\"grid\",\"partition\":2,\"offset\":110,\"key\":\"rig\",\"stream\":\"local\"}");
    }
  }

  @Test
  void aBadFrameIsNamedAndCountedAndStallsNothing() {
    try (var receive = Invocation.start("receive --listen ? --count 2", socket);
        var sink = TestPeer.dialling(socket, Reconnect.RESEND)) {
      sink.offer(TestPeer.fromKafka(0, 0, 0));
      for (int i = 1; i <= 500; i++) {
        sink.offer(TestPeer.fromKafka(0, i, 0).value(new byte[27]));
      }
      sink.offer(TestPeer.fromKafka(0, 501, 1));

      sink.awaitAllAcknowledged();
      assertThat(receive.exits(0).lines()).hasSize(2);
      assertThat(receive.err())
          .contains("Rejected offset 1 of grid-0: Cannot read 27 bytes", "500 rejected");
      assertThat(receive.err().lines().count()).isLessThan(25);
    }
  }

  @Test
  void aWrongSignalCountEndsWithItsCause() {
    try (var send =
        Invocation.start("send --listen ? --rate 100 --format bytes", socket).listening()) {
      Invocation receive = Invocation.start("receive --connect ? --signals 3f --timeout 2", socket);

      assertThat(receive.exits(1).err())
          .contains("has 10 values, but signals lists 3", "Make --format and --signals match");
      assertThat(send.stop().exits(1).err()).contains("The peer rejected", "signals lists 3");
    }
  }

  @Test
  void receiveTakesADescribedSenderWithNoOptionsAndRefusesOneThatItsOptionsContradict() {
    String send =
        "send --connect ? --count 1 --format raw -X format.bits=64 --signals a:integer,b:boolean";
    try (var receive = Invocation.start("receive --listen ? --count 1", socket)) {
      Invocation.start(send, socket).exits(0);
      assertThat(receive.exits(0).out()).contains("\"values\":[0,false]");
    }
    try (var _ = Invocation.start("receive --listen ? --signals 2f", socket)) {
      assertThat(Invocation.start(send, socket).exits(1).err())
          .contains("receive has --signals '2f'");
    }
  }

  @Test
  void receiveRefusesANewFileThatIsNamedAsAnotherKind() {
    Path file = folder.resolve("x.CSV");

    assertThat(Invocation.start("receive --listen ? --output ?", socket, file).exits(2).err())
        .contains("JSON lines", ".jsonl");
    assertThat(file).doesNotExist();
  }

  @Test
  void convertKeepsNamesAndUnits() {
    String csv = "secs,nsecs,offset,sequence,u[V],i[A]\n1,0,nan,0,230,1.5\n";

    assertThat(Invocation.withInput(csv, "convert --from csv --to tsv").exits(0).out())
        .contains("u[V]\ti[A]");
  }

  @Test
  void aResumedFileKeepsItsCountOfGapsAndFindsOneAcrossTheRestart() {
    Path file = folder.resolve("out.jsonl");
    receiveInto(file, 2, 0, 0, 1, 5);

    String summary = receiveInto(file, 3, 2, 9);

    assertThat(summary).contains("2 gaps (7 missing)");
  }

  @Test
  void onlyALineThatTheFileHoldsIsLeftOutAsAlreadyWritten() throws IOException {
    Path file = folder.resolve("out.jsonl");
    receiveInto(file, 2, 50, 50, 51, 51);

    String summary = receiveInto(file, 4, 50, 50, 51, 777, 3, 3);

    assertThat(summary).contains("1 already written", "goes back to offset 51");
    assertThat(Files.readString(file)).contains("\"sequence\":777", "\"sequence\":3,");
  }

  @Test
  void aFileThatBeganLaterGetsTheEarlierRecordsAndNoneTwice() throws IOException {
    Path file = folder.resolve("out.jsonl");
    receiveInto(file, 2, 2, 2, 3, 3);

    String summary = receiveInto(file, 5, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4);

    assertThat(summary).contains("2 already written");
    assertThat(Files.readAllLines(file)).hasSize(5).doesNotHaveDuplicates();
  }

  /** Takes each record's offset and sequence in turn, and returns what receive said. */
  private String receiveInto(Path file, int count, int... offsetsAndSequences) {
    try (var receive =
            Invocation.start("receive --listen ? --output ? --count " + count, socket, file);
        var sink = TestPeer.dialling(socket, Reconnect.RESEND)) {
      for (int i = 0; i < offsetsAndSequences.length; i += 2) {
        sink.offer(TestPeer.fromKafka(0, offsetsAndSequences[i], offsetsAndSequences[i + 1]));
      }
      return receive.exits(0).err();
    }
  }

  @Test
  void waitsForAPeerOnlyUntilTheTimeout() {
    assertThat(Invocation.start("send --connect ? --timeout 0.5", socket).exits(1).err())
        .contains("Sent 0 records", "No peer for 0.5 s", socket.toString(), "raise --timeout");
    assertThat(Invocation.start("receive --listen ? --timeout 0.5", socket).exits(1).err())
        .contains("Received 0 records", "No peer for 0.5 s");
  }

  @Test
  void sendFailsIfThePeerLeavesWithoutAcknowledgingAll() {
    try (var receive = Invocation.start("receive --listen ? --count 5", socket).listening()) {
      Invocation send = Invocation.start("send --connect ? --count 8 --timeout 2", socket);

      assertThat(send.exits(1).err()).contains("Sent 5 records", "3 more are not acknowledged");
      receive.exits(0);
    }
  }

  @Test
  void aTablesUpdatesArePrintedWithTheirKeys() {
    try (var receive =
        Invocation.start("receive --listen ? --protocol table --format bytes", socket)) {
      String update = "{\"value\":\"AQ==\",\"key\":\"p\"}";
      Invocation.withInput(
              update, "send --connect ? --protocol table --format bytes --input -", socket)
          .exits(0);

      await()
          .atMost(TIMEOUT)
          .untilAsserted(() -> assertThat(receive.lines()).contains(ofLocalStream(update)));
    }
  }

  @Test
  void thePlotFollowsTheWindowAndRestoresTheTerminal() {
    var size = new AtomicReference<>(new Terminal.Size(80, 24));
    try (var receive =
            Invocation.on(() -> Optional.of(size.get()), "receive --listen ? --plot", socket);
        var peer = TestPeer.dialling(socket, Reconnect.RESEND)) {
      peer.offer(new OutboundRecord().value(TestPeer.frame(0)));
      peer.offer(new OutboundRecord().value(TestPeer.frame(8)));
      await()
          .atMost(TIMEOUT)
          .untilAsserted(() -> assertThat(receive.out()).contains("signal0", "1 gaps (7 missing)"));
      size.set(new Terminal.Size(6, 1));
      await().atMost(TIMEOUT).until(() -> receive.out().endsWith("1 peer\033[0m"));

      assertThat(receive.stop().exits(0).out())
          .startsWith("\033[?1049h")
          .endsWith("\033[?25h\033[?1049l")
          .doesNotContain("\"sequence\"");
    }
  }

  @Test
  void withNoTerminalThePlotGivesWayToLines() {
    try (var receive = Invocation.start("receive --listen ? --plot --count 3", socket)) {
      Invocation.start("send --connect ? --count 3", socket).exits(0);

      assertThat(receive.exits(0).lines()).hasSize(3);
      assertThat(receive.err()).contains("no terminal");
    }
  }

  private static String ofLocalStream(String lines) {
    return lines.replaceAll("(?m)}$", ",\"stream\":\"local\"}");
  }

  /** Sends the lines, and returns the receiver once it has ended. */
  private Invocation cross(String lines, String options) {
    try (var receive =
            Invocation.start(
                "receive --listen ? --count ? " + options, socket, lines.lines().count());
        var send = Invocation.withInput(lines, "send --connect ? --input - " + options, socket)) {
      send.exits(0);
      return receive.exits(0);
    }
  }
}
