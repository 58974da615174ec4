package io.rdmaconnect.compatibility;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.InboundHandler;
import io.rdmaconnect.transport.InboundRecord;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.Resume;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** The simulator's end of a ring on shared memory. */
final class Peer {
  private Peer() {}

  /** A sender named "rig" that holds these records until somebody listens. */
  static Outbound sender(Path socket, List<OutboundRecord> records) {
    var config = Links.dialling(socket, "rdma.stream.name=rig", "rdma.reconnect.backoff.ms=10");
    Outbound link =
        Outbound.open("rig", Links.settings(config, Direction.OUTBOUND), Outbound.Reconnect.RESEND);
    for (OutboundRecord record : records) {
      if (!link.offer(record, Links.PATIENCE)) {
        throw new AssertionError("The sender's buffer is too small for the test's records.");
      }
    }
    return link;
  }

  /** A sender picks its run id at random. This listens just long enough to learn it. */
  static long runOfSender(Path socket) {
    var connection = new AtomicReference<InboundStream>();
    var handler =
        new InboundHandler() {
          @Override
          public void onConnect(InboundStream stream) {
            connection.set(stream);
          }

          @Override
          public void onRecord(InboundStream stream, InboundRecord record) {}
        };
    try (Inbound link = listen(socket)) {
      Links.repeatUntil(
          "the sender connects",
          () -> link.poll(handler, 1, Duration.ZERO) > 0 && connection.get() != null);
    }
    return connection.get().run();
  }

  /** The values of the first messages that a sink sends, while {@code step} keeps it going. */
  static List<byte[]> receive(Path socket, int count, Runnable step) {
    List<byte[]> values = new ArrayList<>();
    var handler =
        new InboundHandler() {
          @Override
          public void onConnect(InboundStream stream) {
            stream.resume(Resume.at(0));
          }

          @Override
          public void onRecord(InboundStream stream, InboundRecord record) {
            values.add(record.value());
          }
        };
    try (Inbound link = listen(socket)) {
      Links.repeatUntil(
          count + " messages arrive",
          () -> {
            step.run();
            link.poll(handler, count, Duration.ZERO);
            return values.size() >= count;
          });
    }
    return values;
  }

  private static Inbound listen(Path socket) {
    return Inbound.open("peer", Links.settings(Links.listening(socket), Direction.INBOUND));
  }
}
