package io.rdmaconnect.transport.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.Collector;
import io.rdmaconnect.transport.Host;
import io.rdmaconnect.transport.Inbound;
import io.rdmaconnect.transport.LinkFixture;
import io.rdmaconnect.transport.LinkState;
import io.rdmaconnect.transport.Outbound;
import java.net.InetAddress;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests that change the device or rely on its set-up, which only our own guest allows. */
@Tag("verbs")
@EnabledIfEnvironmentVariable(
    named = "RDMA_TEST_GUEST",
    matches = "1",
    disabledReason = "They would take a real adapter down")
class FabricFaultsTest extends LinkFixture {
  private static final String ADD_DEVICE = "rdma link add rxe0 type rxe netdev fabric0";

  /** On RoCE v2 a datagram's 40-byte GRH ends with its IPv4 header, whose second byte this is. */
  private static final int TOS_IN_GRH = 21;

  @Override
  protected String[] commonKeys() {
    return new String[] {"rdma.reconnect.backoff.max.ms=200"};
  }

  @Test
  void listsThePortWithItsInterfaceAndAddress() {
    assertThat(Host.ports())
        .singleElement()
        .returns("rxe0", Host.Port::device)
        .matches(Host.Port::isActive);
    assertThat(Host.ports().getFirst().interfaces()).containsExactly("fabric0");
    assertThat(Host.ports().getFirst().addresses()).contains(InetAddress.ofLiteral("192.0.2.1"));
  }

  @ParameterizedTest
  @CsvSource({
    "rc, fabric0, 192.0.2.1",
    "rc, 192.0.2.0/24, 192.0.2.1",
    "rc, 0.0.0.0, 192.0.2.1",
    "ud, 0.0.0.0, 192.0.2.1",
    "rc, [2001:db8::1], [2001:db8::1]",
    "ud, [2001:db8::/64], [2001:db8::1]"
  })
  void listensOnAnInterfaceABlockAWildcardOrIpv6(String transport, String listen, String dial) {
    int port = TestDevice.newPort();
    Inbound inbound = listening(listen + ":" + port, "rdma.transport=" + transport);
    offer(dialling(dial + ":" + port, "rdma.transport=" + transport), numbered(7));

    Collector got = new Collector();
    got.pollFor(inbound, 1);

    assertThat(InetAddress.ofLiteral(got.streams.getFirst().name()))
        .isEqualTo(InetAddress.ofLiteral(dial));
  }

  @Test
  void aGroupsFramesCarryTheTypeOfService() {
    String group = "239.1.2.5:7000";
    String local = TestDevice.newAddress();
    String[] keys = {"rdma.transport=ud", "rdma.multicast.group=" + group, "rdma.listen=" + local};
    try (BareConnections members = new BareConnections()) {
      members.join(group, local, keys);
      VerbsConnection member = members.await(1).getFirst();

      offer(outbound(Outbound.Reconnect.RESEND, with(keys, "rdma.qp.tos=104")), numbered(1));

      eventually(() -> member.receiveCompletions.poll(1) == 1);
      long buffer = member.receives.offset(member.receiveCompletions.requestId(0));
      assertThat(member.receives.memory().get(JAVA_BYTE, buffer + TOS_IN_GRH))
          .isEqualTo((byte) 104);
    }
  }

  @Test
  void saysWhyAnIpv6GroupCannotBeJoinedOnRoce() {
    Inbound inbound =
        inbound(
            "rdma.transport=ud",
            "rdma.multicast.group=[ff0e::1234]:7000",
            "rdma.listen=[2001:db8::1]:" + TestDevice.newPort());

    eventually(() -> inbound.status().faults() > 0 || inbound.status().state() == LinkState.FAILED);

    assertThat(inbound.status().detail())
        .contains("IPv6", "RoCE", "IPv4")
        .doesNotContain("Unknown error");
  }

  @Test
  void aRingLosesNothingWhenTheDeviceIsRemovedAndComesBack() throws Exception {
    String address = TestDevice.newAddress();
    Inbound inbound = listening(address);
    Outbound outbound = dialling(address, "rdma.send.rate.limit=1000");
    offerAll(outbound, 3000, LinkFixture::numbered).join();
    Collector got = new Collector();
    got.pollFor(inbound, 100);

    try {
      TestDevice.run("rdma link delete rxe0");
      got.pollUntil(inbound, () -> !got.endings.isEmpty());
      assertThat(got.records).hasSizeLessThan(3000);
    } finally {
      TestDevice.run(ADD_DEVICE);
    }
    got.pollFor(inbound, 3000);

    assertThat(numbersOf(got)).isEqualTo(IntStream.range(0, 3000).toArray());
  }

  @Test
  void anIdleWildcardListenerLetsTheDeviceGoAndServesItsSuccessor() throws Exception {
    int port = TestDevice.newPort();
    Inbound inbound = listening("0.0.0.0:" + port);
    Collector got = new Collector();
    for (int life = 1; life <= 2; life++) {
      try (Outbound outbound = dialling(TestDevice.host() + ":" + port)) {
        offer(outbound, numbered(life));
        got.pollFor(inbound, life);
      }
      if (life == 1) {
        TestDevice.run("rdma link delete rxe0 && " + ADD_DEVICE);
      }
    }

    assertThat(numbersOf(got)).containsExactly(1, 2);
  }

  /** Soft-RoCE loops local packets back even then, so only handshake a peer can be cut off here. */
  @Test
  void linksWaitWhileThePortIsDownAndMeetWhenItIsUp() throws Exception {
    String address = TestDevice.newAddress();
    Inbound inbound;
    try {
      TestDevice.run("ip link set fabric0 down && ip address delete 192.0.2.1/24 dev fabric0");
      eventually(() -> !Host.ports().getFirst().isActive());
      inbound = inbound("rdma.listen=" + address);
      Outbound outbound = dialling(address);
      offer(outbound, numbered(1));
      eventually(() -> outbound.status().detail().contains("a port is active"));
    } finally {
      TestDevice.run(
          "ip link set fabric0 up && ip address add 192.0.2.1/24 dev fabric0"
              + " && ip address replace 2001:db8::1/64 dev fabric0 nodad");
    }

    Collector got = new Collector();
    got.pollFor(inbound, 1);
    assertThat(numbersOf(got)).containsExactly(1);
  }
}
