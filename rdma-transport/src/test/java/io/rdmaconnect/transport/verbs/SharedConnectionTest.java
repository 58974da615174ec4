package io.rdmaconnect.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.Collector;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.LinkFixture;
import io.rdmaconnect.transport.Outbound;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two closed loops, each the other's peer. */
@Tag("verbs")
class SharedConnectionTest extends LinkFixture {
  private static final String HERE = "rdma.duplex.name=here";
  private static final String THERE = "rdma.duplex.name=there";

  private final String address = TestDevice.newAddress();
  private final String listen = "rdma.listen=" + address;
  private final String connect = "rdma.connect=" + address;

  @Override
  protected String[] commonKeys() {
    // With so short a timeout, the receivers' probes mingle with the frames.
    return new String[] {
      "rdma.protocol=send", "rdma.reconnect.backoff.max.ms=200", "rdma.peer.timeout.ms=1500"
    };
  }

  @Test
  void eachHalfCanLeaveAndReturnWhileTheOneConnectionGoesOn() {
    Inbound source = inbound(HERE, listen);
    Outbound sink = sink(HERE, listen);
    Inbound peerIn = inbound(THERE, connect);
    Outbound peerOut = sink(THERE, connect);
    pass(peerOut, source);
    pass(sink, peerIn);

    sink.close();
    pass(peerOut, source);
    assertThat(source.status().detail()).contains("Waiting for a sink");
    sink = sink(HERE, listen);
    pass(sink, peerIn);

    source.close();
    pass(sink, peerIn);
    // More than the receives that are posted, so a queue that nobody emptied would stop the peer.
    offerAll(peerOut, 600, LinkFixture::numbered).join();
    assertThat(peerOut.awaitAcknowledged(peerOut.offered(), Collector.PATIENCE)).isTrue();
    Inbound next = inbound(HERE, listen);
    offer(peerOut, numbered(-1));
    Collector got = new Collector();
    got.pollUntil(next, () -> got.records.stream().anyMatch(record -> numberOf(record) == -1));

    assertThat(peerOut.status().connections()).isOne();
    assertThat(next.status().connections()).isOne();
  }

  @Test
  void theLastHalfToLeaveEndsTheConnectionAndItsThread() {
    long threads = linkThreads();
    Inbound source = inbound(HERE, listen);
    Outbound sink = sink(HERE, listen);
    Outbound peer = dialling(address);
    pass(peer, source);

    sink.close();
    source.close();

    eventually(() -> peer.status().peers() == 0);
    assertThat(linkThreads()).isEqualTo(threads + 1);
  }

  @Test
  void framesThatWaitForRoomOutliveThePeer() {
    Inbound source = inbound(HERE, listen, "overload=block", "rdma.buffer.bytes=1048576");
    sink(HERE, listen);
    try (Outbound peer = dialling(address)) {
      // The buffer takes about 200, and the rest wait in the completion queue.
      offerAll(peer, 400, i -> numbered(i, 4000)).join();
      assertThat(peer.awaitAcknowledged(400, Collector.PATIENCE)).isTrue();
    }

    Collector got = new Collector();
    got.pollUntil(source, () -> !got.endings.isEmpty());

    assertThat(numbersOf(got)).isEqualTo(IntStream.range(0, 400).toArray());
  }

  private Outbound sink(String... keys) {
    return outbound(Outbound.Reconnect.RESEND, keys);
  }

  private static void pass(Outbound from, Inbound to) {
    offerAll(from, 200, LinkFixture::numbered).join();
    Collector got = new Collector();
    got.pollFor(to, 200);
    assertThat(numbersOf(got)).isEqualTo(IntStream.range(0, 200).toArray());
    assertThat(from.awaitAcknowledged(from.offered(), Collector.PATIENCE)).isTrue();
  }
}
