package io.rdmaconnect.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Links on real sockets, against plain sockets and each other. All traffic stays on loopback. */
class UdpLinkTest extends LinkFixture {
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

  private final Collector user = new Collector();
  private final int port = freePort();
  private final String address = "127.0.0.1:" + port;

  UdpLinkTest() throws IOException {}

  @Override
  protected String[] commonKeys() {
    // Every kernel grants this much.
    return new String[] {"rdma.transport=udp", "rdma.udp.receive.buffer.bytes=131072"};
  }

  @ParameterizedTest
  @CsvSource({"127.0.0.1, 127.0.0.1, 65507", "::1, [::1], 65527"})
  void theLongestDatagramCrossesWholeAndALongerRecordIsRefused(
      String host, String written, int longest) throws IOException {
    assumeTrue(NetworkInterface.getByInetAddress(InetAddress.ofLiteral(host)) != null);
    Inbound in = listening(written + ":" + port, "rdma.max.record.bytes=70000");
    Outbound out = dialling(written + ":" + port, "rdma.max.record.bytes=70000");
    byte[] value = new byte[longest];
    new SplittableRandom(1).nextBytes(value);

    offer(out, new OutboundRecord().value(value));
    user.pollFor(in, 1);

    assertThat(user.records.getFirst().value()).isEqualTo(value);
    assertThatThrownBy(() -> offer(out, numbered(1, longest + 1)))
        .isInstanceOf(RecordRefusedException.class)
        .hasMessageContaining("the longest UDP datagram");
  }

  @Test
  void aDatagramThatIsTooLongIsRejectedAndNeverCut() throws IOException {
    Inbound in = listening(address, "rdma.max.record.bytes=100");

    try (DatagramSocket rig = socket(0)) {
      send(rig, 0, 101);
      send(rig, 1, 100);
    }
    user.pollFor(in, 1);

    assertThat(user.rejections).singleElement().asString().contains("101 bytes");
    assertThat(numbersOf(user)).containsExactly(1);
  }

  @Test
  void aSenderThatIsNotAllowedIsIgnoredAndNamed() throws IOException {
    Inbound in = listening(address, "rdma.allowed.peers=127.0.0.1");

    try (var stranger = new DatagramSocket(0, InetAddress.ofLiteral("127.0.0.2"));
        DatagramSocket rig = socket(0)) {
      send(stranger, 0, 8);
      send(rig, 1, 8);
    }
    user.pollFor(in, 1);

    assertThat(numbersOf(user)).containsExactly(1);
    assertThat(in.status().detail()).contains("127.0.0.2", "rdma.allowed.peers");
  }

  @Test
  void thePeerLimitCountsSendersOnAllPorts() throws IOException {
    int other = freePort();
    Inbound in = listening(address + ",127.0.0.1:" + other, "rdma.max.peers=1");

    try (DatagramSocket first = socket(0);
        var second = new DatagramSocket(0, InetAddress.ofLiteral("127.0.0.2"))) {
      send(first, 0, 8);
      user.pollFor(in, 1);
      second.send(new DatagramPacket(new byte[8], 8, LOOPBACK, other));
    }
    user.pollUntil(in, () -> in.status().detail().contains("rdma.max.peers"));

    assertThat(user.streams).hasSize(1);
  }

  @Test
  void whatTheKernelDropsIsCountedAtItsPlaceInTheStream() throws IOException {
    var settings = settings(Direction.INBOUND, withCommon("rdma.listen=" + address));
    // With no thread of its own, the link reads nothing while the burst is sent.
    try (Inbound in = Inbound.openWithoutThread("in", settings);
        DatagramSocket rig = socket(0)) {
      user.pollUntil(in, () -> in.status().listening());
      for (int i = 0; i < 5000; i++) {
        send(rig, i, 100);
      }
      user.pollUntil(in, () -> user.records.size() + user.dropped >= 5000);
      int kept = user.records.size();
      send(rig, 5000, 100);
      user.pollFor(in, kept + 1);

      assertThat(user.dropped).isPositive().isEqualTo(5000 - kept);
      assertThat(user.records).allMatch(record -> record.position() == numberOf(record));
      assertThat(in.status().detail()).contains("The kernel dropped " + user.dropped);
    }
  }

  @Test
  void aSmallerBufferThanWasAskedStaysInTheStatus() throws IOException {
    String most = Files.readAllLines(Path.of("/proc/sys/net/core/rmem_max")).getFirst();
    assumeTrue(Long.parseLong(most) < 1 << 29);
    Inbound in = listening(address, "rdma.udp.receive.buffer.bytes=" + (1 << 29));

    offer(dialling(address), numbered(0));
    user.pollFor(in, 1);

    assertThat(in.status().detail())
        .contains("Connected", "buffer of " + most + " bytes", "rmem_max=" + (1 << 29));
  }

  @Test
  void aSenderKeepsItsRecordsUntilSomebodyListens() {
    Outbound out = dialling(address);
    IntStream.range(0, 50).forEach(i -> offer(out, numbered(i)));
    eventually(() -> out.status().detail().contains("nobody is listening"));
    assertThat(out.acknowledged()).isZero();

    user.pollFor(listening(address), 50);

    assertThat(numbersOf(user)).containsExactly(IntStream.range(0, 50).toArray());
    assertThat(out.awaitAcknowledged(50, Collector.PATIENCE)).isTrue();
  }

  @Test
  void afterAnErrorASenderWaitsUntilTheHostCouldSendAnother() {
    long start = System.nanoTime();
    Outbound out = dialling(address);
    offer(out, numbered(0));

    eventually(() -> out.status().faults() >= 2);

    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(1));
  }

  @Test
  void aSenderMovesOnToTheAddressAtWhichSomebodyListens() throws IOException {
    Inbound in = listening(address);
    Outbound out = dialling("127.0.0.1:" + freePort() + "," + address);

    IntStream.range(0, 3).forEach(i -> offer(out, numbered(i)));
    user.pollFor(in, 3);

    assertThat(numbersOf(user)).containsExactly(0, 1, 2);
  }

  @Test
  void aSenderCannotChangeTheOptionsOfAPortThatItShares() throws IOException {
    String nobody = "127.0.0.1:" + freePort();
    Outbound first = dialling(nobody, "rdma.udp.bind=" + address, "rdma.qp.tos=104");
    eventually(() -> first.status().connections() > 0);

    Outbound second = dialling(nobody, "rdma.udp.bind=" + address);

    eventually(() -> second.status().state() == LinkState.FAILED);
    assertThat(second.status().detail()).contains("rdma.qp.tos", "its own rdma.udp.bind");
    assertThat(first.status().state()).isEqualTo(LinkState.CONNECTED);
  }

  @Test
  void anEmptyValueIsRefused() {
    Outbound out = dialling(address);

    assertThatThrownBy(() -> offer(out, new OutboundRecord().value(new byte[0])))
        .isInstanceOf(RecordRefusedException.class)
        .hasMessageContaining("empty");
  }

  @Test
  void everyMemberOfAGroupGetsItsDatagramsAndNoOtherGroups() {
    String group = "rdma.multicast.group=239.255.14.1:" + port;
    String otherGroup = "rdma.multicast.group=239.255.14.2:" + port;
    Inbound first = listening(address, group);
    Inbound second = listening(address, group);
    Inbound other = listening(address, otherGroup);

    Outbound out = toGroup(group);
    offer(out, numbered(7));
    assertThat(out.awaitAcknowledged(1, Collector.PATIENCE)).isTrue();
    offer(toGroup(otherGroup), numbered(8));
    user.pollFor(first, 1);
    user.pollFor(second, 2);
    user.pollFor(other, 3);

    assertThat(numbersOf(user)).containsExactly(7, 7, 8);
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void aSenderAndAReceiverShareAPortWhicheverComesFirst(boolean senderFirst) throws IOException {
    try (DatagramSocket rig = socket(0)) {
      Inbound early = senderFirst ? null : listening(address);
      Outbound out = dialling("127.0.0.1:" + rig.getLocalPort(), "rdma.udp.bind=" + address);
      offer(out, numbered(1, 4));
      assertThat(receive(rig).getSocketAddress()).isEqualTo(new InetSocketAddress(LOOPBACK, port));
      Inbound in = senderFirst ? listening(address) : early;

      send(rig, 2, 4);
      user.pollFor(in, 1);
      in.close();
      offer(out, numbered(3, 4));

      DatagramPacket last = receive(rig);
      assertThat(Arrays.copyOf(last.getData(), last.getLength())).containsExactly(0, 0, 0, 3);
      assertThat(numbersOf(user)).containsExactly(2);
    }
  }

  @Test
  void aBusyPortIsExplainedAndTakenOnceItIsFree() throws IOException {
    Inbound in;
    try (DatagramSocket _ = socket(port)) {
      in = inbound("rdma.listen=" + address);
      eventually(() -> in.status().detail().contains("Stop the program or connector"));
    }

    eventually(() -> in.status().listening());
  }

  @Test
  void closedLinksLeaveNoDescriptorAndFreeTheirPort() throws IOException {
    long before = 0;
    // The first round opens what the JDK keeps for good.
    for (int round = 0; round < 5; round++) {
      try (Inbound in = listening(address);
          Outbound out = dialling(address)) {
        offer(out, numbered(round));
        user.pollFor(in, round + 1);
        assertThat(out.awaitAcknowledged(1, Duration.ofSeconds(30))).isTrue();
      }
      socket(port).close();
      before = round == 0 ? openDescriptors() : before;
    }

    assertThat(openDescriptors()).isLessThanOrEqualTo(before);
  }

  private Outbound toGroup(String group) {
    return outbound(
        Outbound.Reconnect.RESEND, group, "rdma.listen=" + address, "rdma.udp.multicast.ttl=0");
  }

  private void send(DatagramSocket from, int number, int bytes) throws IOException {
    byte[] data = ByteBuffer.allocate(bytes).putInt(number).array();
    from.send(new DatagramPacket(data, bytes, LOOPBACK, port));
  }

  private static DatagramPacket receive(DatagramSocket socket) throws IOException {
    var packet = new DatagramPacket(new byte[100], 100);
    socket.setSoTimeout((int) Collector.PATIENCE.toMillis());
    socket.receive(packet);
    return packet;
  }

  private static DatagramSocket socket(int port) throws IOException {
    return new DatagramSocket(port, LOOPBACK);
  }

  private static int freePort() throws IOException {
    try (DatagramSocket socket = socket(0)) {
      return socket.getLocalPort();
    }
  }
}
