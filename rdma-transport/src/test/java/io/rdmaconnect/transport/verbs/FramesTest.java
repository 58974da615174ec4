package io.rdmaconnect.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rdmaconnect.transport.Collector;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.LinkFixture;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.Outbound;
import io.rdmaconnect.transport.OutboundRecord;
import io.rdmaconnect.transport.RecordRefusedException;
import io.rdmaconnect.transport.StreamCounters;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("verbs")
class FramesTest extends LinkFixture {
  private static final String UD = "rdma.transport=ud";

  @Override
  protected String[] commonKeys() {
    return new String[] {"rdma.protocol=send", "rdma.reconnect.backoff.max.ms=200"};
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void keepsEachPeersOrderThroughTinyQueues(boolean shared) {
    String address = TestDevice.newAddress();
    Inbound inbound = listening(address, "rdma.srq.enabled=" + shared, "rdma.qp.max.recv.wrs=8");
    for (int depth : new int[] {2, 7, 128}) {
      Outbound outbound = dialling(address, "rdma.qp.max.send.wrs=" + depth, "rdma.batch.size=5");
      offerAll(outbound, 500, i -> numbered(i, 4 + i * 3)).join();
    }

    Collector got = new Collector();
    got.pollFor(inbound, 1500);

    assertThat(
            got.records.stream()
                .collect(
                    Collectors.groupingBy(
                        Collector.Got::stream,
                        Collectors.mapping(LinkFixture::numberOf, Collectors.toList())))
                .values())
        .hasSize(3)
        .containsOnly(IntStream.range(0, 500).boxed().toList());
    assertThat(got.streams.getFirst().name()).isEqualTo(TestDevice.host());
  }

  @ParameterizedTest
  @ValueSource(ints = {128, 192, 4096})
  void framesOfOneLengthStayWholeWhileThePeerHoldsThemBack(int bufferBytes) {
    String address = TestDevice.newAddress();
    Inbound inbound = listening(address, "rdma.qp.max.recv.wrs=4");
    Outbound outbound =
        dialling(
            address,
            "rdma.max.record.bytes=" + bufferBytes,
            "rdma.inline.enabled=false",
            "rdma.qp.max.send.wrs=13",
            "rdma.signal.interval=2");
    byte[][] frames = new byte[300][104];
    var random = new SplittableRandom(bufferBytes);
    for (byte[] frame : frames) {
      random.nextBytes(frame);
      assertThat(outbound.append(new OutboundRecord().value(frame))).isTrue();
    }
    outbound.flush();

    Collector got = new Collector();
    got.pollFor(inbound, frames.length);
    assertThat(got.records).map(Collector.Got::value).containsExactly(frames);
  }

  @Test
  void aLoudPeerStarvesNobody() {
    String address = TestDevice.newAddress();
    Inbound inbound = listening(address);
    Outbound loud = dialling(address);
    Outbound quiet = dialling(address);
    eventually(() -> inbound.status().peers() == 2);
    offerAll(loud, 100_000, LinkFixture::numbered).join();
    offerAll(quiet, 10, i -> numbered(-1)).join();

    assertThat(quiet.awaitAcknowledged(10, Collector.PATIENCE)).isTrue();
    assertThat(loud.acknowledged()).isLessThan(100_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"drop", "block"})
  void accountsForEveryFrameWhenNobodyPolls(String overload) {
    String address = TestDevice.newAddress();
    Inbound inbound = listening(address, "overload=" + overload, "rdma.buffer.bytes=1048576");
    Outbound outbound = dialling(address);
    offerAll(outbound, 3000, i -> numbered(i, 1000)).join();
    eventually(
        () ->
            overload.equals("drop")
                ? outbound.acknowledged() == 3000
                : inbound.status().creditStalls() > 0);

    Collector got = new Collector();
    got.pollUntil(inbound, () -> got.records.size() + got.dropped == 3000);

    StreamCounters counters = inbound.streams().getFirst();
    assertThat(counters.received()).isEqualTo(3000);
    assertThat(counters.taken()).isEqualTo(got.records.size());
    assertThat(got.dropped > 0).isEqualTo(overload.equals("drop"));
    assertThat(numbersOf(got)).isSorted();
  }

  @Test
  void anOversizedFrameCostsOnlyItsOwnConnection() {
    String address = TestDevice.newAddress();
    Inbound inbound = listening(address, "rdma.max.record.bytes=200");
    Outbound good = dialling(address);
    eventually(() -> inbound.status().peers() == 1);
    Outbound bad = dialling(address);
    offer(bad, numbered(0, 600));
    Collector got = new Collector();
    got.pollUntil(inbound, () -> !got.endings.isEmpty());
    assertThatThrownBy(() -> bad.awaitAcknowledged(1, Collector.PATIENCE))
        .hasMessageContainingAll("refused record 0", "rdma.max.record.bytes");
    offerAll(good, 1000, LinkFixture::numbered).join();
    got.pollFor(inbound, 1000);

    assertThat(got.rejections.getFirst()).contains("rdma.max.record.bytes (200)");
    assertThat(good.status().connections()).isEqualTo(1);
    assertThat(numbersOf(got)).isEqualTo(IntStream.range(0, 1000).toArray());
  }

  @Test
  void aQuietPeerThatAnswersProbesKeepsItsPlace() {
    String address = TestDevice.newAddress();
    Inbound inbound = listening(address, "rdma.peer.timeout.ms=300", "rdma.max.peers=1");
    Outbound quiet = dialling(address, "rdma.send.start.delay.ms=2500");
    eventually(() -> inbound.status().peers() == 1);
    Outbound newcomer = dialling(address);
    offer(newcomer, numbered(2));
    offer(quiet, numbered(1));

    Collector got = new Collector();
    got.pollFor(inbound, 1);

    assertThat(numbersOf(got)).containsExactly(1);
    assertThat(inbound.status().connections()).isOne();
    assertThat(newcomer.status().detail()).contains("rdma.max.peers");
  }

  @Test
  void aSenderThatListensKeepsItsQuietReceiverToo() {
    String address = TestDevice.newAddress();
    Outbound outbound =
        outbound(
            Outbound.Reconnect.RESEND, "rdma.listen=" + address, "rdma.send.start.delay.ms=2500");
    Inbound first = inbound("rdma.connect=" + address);
    eventually(() -> outbound.status().peers() == 1);
    inbound("rdma.connect=" + address);
    offer(outbound, numbered(1));

    new Collector().pollFor(first, 1);

    assertThat(outbound.awaitAcknowledged(1, Collector.PATIENCE)).isTrue();
    assertThat(outbound.status().connections()).isOne();
  }

  @Test
  void aPeerThatVanishesWithoutAWordIsNoticedAndFreed() {
    String address = TestDevice.newAddress();
    Inbound inbound = listening(address, "rdma.peer.timeout.ms=500");
    Collector got = new Collector();
    try (BareConnections peer = new BareConnections()) {
      peer.dial(address, "rdma.protocol=send");
      BareConnections.silence(peer.await(1).getFirst());
      got.pollUntil(inbound, () -> !got.endings.isEmpty());
    }

    assertThat(got.endings.getFirst()).contains("does not answer");
    eventually(() -> inbound.status().peers() == 0);
  }

  @Test
  void aSenderGivesUpOnAVanishedReceiverWithinItsTimeoutAndDialsAgain() {
    String address = TestDevice.newAddress();
    try (BareConnections peer = new BareConnections()) {
      peer.listen(address, "rdma.protocol=send");
      Outbound outbound = dialling(address, "rdma.peer.timeout.ms=1000");
      VerbsConnection first = peer.await(1).getFirst();
      eventually(() -> outbound.status().peers() == 1);
      BareConnections.silence(first);

      offer(outbound, numbered(1));

      // The second beyond the timeout is for an emulated guest on a busy host.
      await().atMost(Duration.ofSeconds(2)).until(() -> outbound.status().faults() > 0);
      assertThat(outbound.acknowledged()).isZero();
      peer.await(2);
      assertThat(outbound.awaitAcknowledged(1, Collector.PATIENCE)).isTrue();
    }
  }

  @Test
  void aSenderOutwaitsItsTimeoutForAReceiverThatHoldsItBack() {
    String address = TestDevice.newAddress();
    Inbound inbound = listening(address, "overload=block", "rdma.buffer.bytes=1048576");
    Outbound outbound = dialling(address, "rdma.peer.timeout.ms=1000");
    offerAll(outbound, 1000, i -> numbered(i, 4000)).join();
    eventually(() -> inbound.status().creditStalls() > 0);

    assertThat(outbound.awaitAcknowledged(1000, Duration.ofMillis(2500))).isFalse();

    assertThat(outbound.status().faults()).as("%s", outbound.status()).isZero();
    Collector got = new Collector();
    got.pollFor(inbound, 1000);
    assertThat(numbersOf(got)).isEqualTo(IntStream.range(0, 1000).toArray());
  }

  @Test
  void aSenderThatListensServesAReceiverThatDials() {
    String address = TestDevice.newAddress();
    Outbound outbound = outbound(Outbound.Reconnect.RESEND, "rdma.listen=" + address);
    offer(outbound, new OutboundRecord().value(new byte[0]));
    Collector got = new Collector();
    got.pollFor(inbound("rdma.connect=" + address), 1);

    assertThat(got.records.getFirst().value()).isEmpty();
    assertThat(outbound.awaitAcknowledged(1, Collector.PATIENCE)).isTrue();
  }

  @Test
  void datagramSendersGetAStreamEachAndFindARestartedReceiver() {
    String address = TestDevice.newAddress();
    Inbound first = listening(address, UD, "rdma.max.record.bytes=200");
    Outbound one = dialling(address, UD, "rdma.peer.timeout.ms=1000");
    Outbound two = dialling(address, UD, "rdma.max.record.bytes=8192");
    offerAll(one, 200, LinkFixture::numbered).join();
    offer(two, numbered(0, 201));
    Collector got = new Collector();
    got.pollUntil(first, () -> got.records.size() == 200 && !got.rejections.isEmpty());
    assertThat(numbersOf(got)).isEqualTo(IntStream.range(0, 200).toArray());
    assertThat(got.streams)
        .extracting(InboundStream::name)
        .containsExactly(TestDevice.host(), TestDevice.host());
    assertThatThrownBy(() -> offer(two, numbered(0, 4097)))
        .isInstanceOf(RecordRefusedException.class)
        .hasMessageContaining("MTU");

    long connections = one.status().connections();
    first.close();
    Inbound second = listening(address, UD);
    eventually(() -> one.status().connections() > connections);
    offer(one, numbered(200));
    got.pollFor(second, 201);
  }

  @Test
  void everyMemberOfAGroupGetsEveryFrame() {
    String[] group = {UD, "rdma.multicast.group=239.1.2.3:7000"};
    String local = TestDevice.newAddress();
    List<Inbound> members = List.of(listening(local, group), listening(local, group));
    Outbound outbound =
        outbound(Outbound.Reconnect.RESEND, group[0], group[1], "rdma.listen=" + local);
    offerAll(outbound, 300, LinkFixture::numbered).join();

    for (Inbound member : members) {
      Collector got = new Collector();
      got.pollFor(member, 300);
      assertThat(numbersOf(got)).isEqualTo(IntStream.range(0, 300).toArray());
    }
  }

  @Test
  void aMulticastLinkNeedsNoPorts() {
    String[] keys = {UD, "rdma.multicast.group=239.1.2.4", "rdma.listen=" + TestDevice.host()};
    Inbound member = inbound(keys);
    eventually(() -> member.status().listening());

    offer(outbound(Outbound.Reconnect.RESEND, keys), numbered(7));

    Collector got = new Collector();
    got.pollFor(member, 1);
    assertThat(numbersOf(got)).containsExactly(7);
  }

  @Test
  void saysThatAnAddressIsOnNoRdmaDevice() {
    Inbound inbound = inbound("rdma.listen=198.51.100.9:" + TestDevice.newPort());

    eventually(() -> inbound.status().faults() > 0);

    assertThat(inbound.status().detail()).contains("on no RDMA device", "doctor");
    assertThat(inbound.status().state()).isEqualTo(LinkState.WAITING);
  }
}
