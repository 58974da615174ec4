package io.rdmaconnect.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands on UDP, against each other and plain sockets. All traffic stays on loopback. */
class UdpTest {
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

  @TempDir Path folder;
  private final int port;
  private final String address;

  UdpTest() throws IOException {
    try (var socket = new DatagramSocket(0, LOOPBACK)) {
      port = socket.getLocalPort();
    }
    address = "127.0.0.1:" + port;
  }

  @Test
  void samplesCrossWhicheverEndStartsFirst() {
    try (var send = Invocation.start("send --transport udp --connect ? --count 100", address);
        var receive = Invocation.start("receive --transport udp --listen ? --count 100", address)) {
      assertThat(receive.exits(0).err()).contains("Received 100 records", "0 gaps");
      assertThat(send.exits(0).err()).contains("Sent 100 records").doesNotContain("acknowledged");
    }
  }

  @Test
  void aSenderWithNoReceiverFailsAndSaysWhy() {
    Invocation send =
        Invocation.start("send --transport udp --connect ? --count 9 --timeout 0.5", address);

    assertThat(send.exits(1).err()).contains("Sent 0 records", "nobody is listening");
  }

  @Test
  void aGroupCarriesSamplesOnTheInterfaceThatListenNames() {
    String link = "--transport udp --multicast 239.255.14.3:" + port + " --listen " + address;
    try (var receive = Invocation.start("receive " + link + " --count 20").listening()) {
      Invocation.start("send " + link + " --count 20 -X rdma.udp.multicast.ttl=0").exits(0);

      assertThat(receive.exits(0).err()).contains("Received 20 records", "0 gaps");
    }
  }

  @Test
  void aGtnetCardsPointsAreReadByTheirTypes() throws IOException {
    assertThat(receiveOne("--format gtnet --signals if", "fffffffe" + "3fc00000"))
        .contains("\"values\":[-2,1.5]");
  }

  @Test
  void anAsyncIpMessageGivesItsSequenceAndValues() throws IOException {
    String header = "0100" + "07000000" + "0800";

    assertThat(receiveOne("--format opal.asyncip", header + "000000000000f83f"))
        .contains("\"sequence\":7,", "\"values\":[1.5]");
  }

  @Test
  void doctorNeedsNoDeviceAndFindsABusyPort() throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("source.properties"),
            "connector.class=RdmaSourceConnector\ntopic=t\nrdma.transport=udp\nrdma.listen="
                + address);

    assertThat(Invocation.start("doctor --config ?", config).exits(0).out())
        .contains("send on udp", "socket buffer", "Is free.")
        .doesNotContain("libraries", "memlock");
    try (var _ = new DatagramSocket(port, LOOPBACK)) {
      assertThat(Invocation.start("doctor --config ?", config).exits(1).out())
          .contains("PROBLEM  listen " + address, "Stop the program");
    }
  }

  @Test
  void doctorSaysWhenTheKernelGrantsASmallerBuffer() throws IOException {
    String most = Files.readAllLines(Path.of("/proc/sys/net/core/rmem_max")).getFirst();
    assumeTrue(Long.parseLong(most) < 1 << 29);

    Invocation doctor =
        Invocation.start("doctor --transport udp -X rdma.udp.receive.buffer.bytes=" + (1 << 29));

    assertThat(doctor.exits(0).out())
        .contains("warning  socket buffer", most + " bytes", "net.core.rmem_max=" + (1 << 29));
  }

  @Test
  void doctorSendsAPeerNothing() throws IOException {
    try (var rig = new DatagramSocket(port, LOOPBACK)) {
      assertThat(Invocation.start("doctor --transport udp --connect ?", address).exits(0).out())
          .contains("has a route to it");

      // On loopback, a datagram is in the socket by the time that its send returns.
      rig.setSoTimeout(1);
      assertThatThrownBy(() -> rig.receive(new DatagramPacket(new byte[1], 1)))
          .isInstanceOf(SocketTimeoutException.class);
    }
  }

  private String receiveOne(String options, String hex) throws IOException {
    byte[] datagram = HexFormat.of().parseHex(hex);
    try (var receive =
            Invocation.start("receive --transport udp --listen ? --count 1 " + options, address)
                .listening();
        var rig = new DatagramSocket(0, LOOPBACK)) {
      rig.send(new DatagramPacket(datagram, datagram.length, LOOPBACK, port));
      return receive.exits(0).out();
    }
  }
}
