package io.rdmaconnect.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rdmaconnect.transport.Direction;
import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.LinkSettings;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.PeerReport;
import io.rdmaconnect.transport.Protocol;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The sending end of a real shm ring, which stands in for a sink connector. */
record TestPeer(Outbound link) implements AutoCloseable {
  static TestPeer dialling(Path socket, Outbound.Reconnect reconnect) {
    return open("rdma.connect", socket, reconnect);
  }

  static TestPeer listening(Path socket) {
    TestPeer peer = open("rdma.listen", socket, Outbound.Reconnect.RESEND);
    await().atMost(Invocation.TIMEOUT).until(() -> peer.link.status().listening());
    return peer;
  }

  private static TestPeer open(String key, Path socket, Outbound.Reconnect reconnect) {
    Map<String, String> keys =
        Map.of(
            "rdma.transport", "shm", key, socket.toString(), "rdma.reconnect.backoff.max.ms", "50");
    return new TestPeer(
        Outbound.open(
            "peer", LinkSettings.parse(keys, Direction.OUTBOUND, Protocol.RING), reconnect));
  }

  /** A villas.infiniband frame at time 0, with the value 1.5. */
  static byte[] frame(long sequence) {
    return ByteBuffer.allocate(32)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(0, sequence)
        .putDouble(24, 1.5)
        .array();
  }

  static OutboundRecord fromKafka(int partition, long offset, long sequence) {
    return new OutboundRecord()
        .origin("grid", partition, offset)
        .key("rig".getBytes(UTF_8))
        .value(frame(sequence));
  }

  static OutboundRecord sampleOfRecord(long offset, long sequence, int more) {
    return fromKafka(0, offset, sequence)
        .headers(
            more == 0 ? List.of() : List.of(new Header("rdma.more", ("" + more).getBytes(UTF_8))));
  }

  void offer(OutboundRecord record) {
    assertThat(link.offer(record, Invocation.TIMEOUT)).isTrue();
  }

  /** Waits for the receiver's positions, and restarts the stream from the next record offered. */
  PeerReport handshake() {
    PeerReport report =
        await().atMost(Invocation.TIMEOUT).until(link::peerReport, Objects::nonNull);
    link.restart(report);
    return report;
  }

  void awaitAllAcknowledged() {
    assertThat(link.awaitAcknowledged(link.offered(), Invocation.TIMEOUT)).isTrue();
  }

  /** What the receiver had acknowledged when it disconnected. */
  long acknowledgedAtDisconnect() {
    await()
        .atMost(Invocation.TIMEOUT)
        .until(() -> link.status().connections() > 0 && link.status().peers() == 0);
    return link.acknowledged();
  }

  @Override
  public void close() {
    link.close();
  }
}
