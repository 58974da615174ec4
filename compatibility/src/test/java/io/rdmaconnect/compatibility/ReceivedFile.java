package io.rdmaconnect.compatibility;

import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;

/** A file of {@code receive --output}. Its first two lines come from Kafka, and the rest do not. */
final class ReceivedFile {
  static final String NAME = "received.jsonl";
  static final String JOURNAL = NAME + ".runs";
  static final int PINNED_LINES = 5;

  private ReceivedFile() {}

  static Outbound sender(Path socket, int lines) {
    List<OutboundRecord> messages = Shape.samples("1.5,2", LongStream.range(0, lines).toArray());
    messages.get(0).origin("grid", 3, 40);
    messages.get(1).origin("grid", 3, 41);
    return Peer.sender(socket, messages);
  }

  /** Runs the command on this class path until the file in this folder has that many lines. */
  static void receive(Path socket, Path folder, int lines)
      throws IOException, InterruptedException {
    Path file = folder.resolve(NAME);
    try (var cli =
        new Cli(
            "receive",
            "--listen",
            socket,
            "--format",
            "jsonl",
            "--output",
            file,
            "--count",
            lines)) {
      cli.awaitSuccess();
    }
  }
}
