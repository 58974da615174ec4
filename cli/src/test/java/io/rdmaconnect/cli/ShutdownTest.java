package io.rdmaconnect.cli;

import static io.rdmaconnect.cli.Invocation.TIMEOUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Signals and closed pipes, on real processes. */
class ShutdownTest {
  private static final int TERMINATED = 128 + 15;

  @TempDir Path folder;

  @Test
  void aTerminatedReceiverPrintsItsSummaryAndRemovesItsSocket() throws Exception {
    Path socket = folder.resolve("s");
    try (var receive = Forked.start(folder, "receive --listen ? --quiet", socket)) {
      Invocation.start("send --connect ? --count 7", socket).exits(0);

      assertThat(receive.terminate().exits(TERMINATED).err()).contains("Received 7 records");
      assertThat(socket).doesNotExist();
    }
  }

  @Test
  void aSenderThatWaitsForInputEndsAtASignal() throws Exception {
    Path socket = folder.resolve("s");
    try (var receive = Invocation.start("receive --listen ?", socket);
        var send = Forked.start(folder, "send --connect ? --input -", socket)) {
      send.process().outputWriter(UTF_8).append("{\"values\":[1.5]}\n").flush();
      await().atMost(TIMEOUT).until(() -> receive.lines().size() == 1);

      assertThat(send.terminate().exits(TERMINATED).err())
          .contains("Sent 1 records")
          .doesNotContain("Still busy", "Exception");
    }
  }

  @Test
  void whatAClosedOutputDidNotTakeIsNotAcknowledged() throws Exception {
    Path socket = folder.resolve("s");
    try (var sink = TestPeer.listening(socket);
        var receive = Forked.start(folder, "receive --connect ?", socket)) {
      sink.offer(TestPeer.fromKafka(0, 0, 0));
      sink.awaitAllAcknowledged();
      receive.process().getInputStream().close();
      sink.offer(TestPeer.fromKafka(0, 1, 1));

      assertThat(receive.exits(141).err()).contains("was closed").doesNotContain("Exception");
      assertThat(sink.acknowledgedAtDisconnect()).isEqualTo(1);
    }
  }
}
