package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.it.WiredStream.Kind;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.TextFiles;
import io.rdmaconnect.lab.machine.Wait;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Single faults that need a wire: on one device a packet is never lost, and the ends are alike. */
@Soak
class WireFaultsIT extends OnTwoHosts {
  /** A frame of 1,624 bytes, which fits the jumbo host's MTU and not the other's. */
  private static final String WIDE_SIGNALS = "200f";

  private static final Duration SOON = Duration.ofSeconds(20);

  @Test
  void anIdleVillasNodeLinkSurvivesALostProbe() {
    String address = jumbo.freeRdmaAddress();
    Program receiver =
        jumbo.start(lab.cli(jumbo, "receive", "--protocol", "send", "--listen", address));
    receiver.awaitLog("Listening on");
    Program node = standard.start(VillasPeer.sender("rc", address, Long.MAX_VALUE, 20, 1));
    receiver.awaitLog("\"sequence\":10,");
    node.signal("STOP");
    awaitSilence();
    long carried = wire.carriedPackets();

    wire.loseNextPacket();
    Wait.until("the receiver acts on the loss", () -> wire.carriedPackets() > carried);

    assertThat(wire.lostPackets()).isOne();
    int before = TextFiles.lines(receiver.outputFile()).size();
    node.signal("CONT");
    receiver.awaitLog("has ended|\"sequence\":" + (before + 20) + ",");
    assertThat(receiver.errors()).doesNotContain("has ended");
  }

  @Test
  void theDatagramsLostWhileTheCarrierWasOffAreReported() throws InterruptedException {
    WiredStream stream = stream(Kind.UD).start();
    stream.awaitLines(25);

    hosts.setCarrier(false);
    Thread.sleep(Duration.ofSeconds(6));
    hosts.setCarrier(true);
    stream.awaitMoreLines(25);
    stream.stop();

    stream.assertLossIsReported();
  }

  @Test
  void aSenderGivesUpOnACutWireWithinItsTimeoutAndDialsAgain() {
    WiredStream stream = stream(Kind.RC).start();
    stream.awaitLines(25);
    assertThat(stream.sender().errors()).doesNotContain("has ended");

    wire.cut();
    // An emulated guest needs the extra time to write its first warning.
    stream.sender().awaitLog(WiredStream.SENDER_TIMEOUT.plusSeconds(2), "has ended");
    wire.mend();

    stream.awaitMoreLines(25);
    stream.sender().awaitLog("(?s)has ended.*Connected to");
  }

  @Test
  void aPeerWhosePacketsWouldNotFitIsRefusedForItsMtu() {
    WiredStream stream = stream(Kind.RING, jumbo, standard).start("--signals", WIDE_SIGNALS);
    stream.receiver().awaitLog("Listening on");

    stream.sender().awaitLog(SOON, "it refused.*MTU.*1024");

    stream.receiver().awaitLog(SOON, "Refused.*MTU");
    assertThat(wire.lostPackets()).isZero();
  }

  /** Small frames cross such a link, so it is not refused. */
  @Test
  void bothEndsNameTheMtuWhenAFrameCannotCross() {
    WiredStream stream = stream(Kind.RC, jumbo, standard).start("--signals", WIDE_SIGNALS);
    stream.receiver().awaitLog("Connected to");

    stream.sender().awaitLog(SOON, "has ended.*MTU");

    assertThat(stream.receiver().errors()).containsPattern("WARN.*MTU");
    stream.stop();
    assertThat(stream.sender().errors()).contains("Sent 0 records");
  }

  @Test
  void aDatagramOverTheReceiversMtuIsRefusedAndNotLost() {
    WiredStream stream =
        stream(Kind.UD, jumbo, standard).start("--signals", WIDE_SIGNALS, "--count", 10);

    assertThat(stream.sender().awaitExit()).as("the sender's exit status").isOne();

    assertThat(stream.sender().errors()).containsPattern("Sample 0.*(MTU.*1024|1024.*MTU)");
    assertThat(wire.lostPackets()).isZero();
  }

  @Test
  void aRingSaysThatItsPeerHasANewMacAddressAndGoesOn() {
    WiredStream ring = stream(Kind.RING).start();
    ring.awaitLines(25);

    // As after a bond's failover, the host announces its new address.
    jumbo.run("sh", "-c", "echo 1 >/proc/sys/net/ipv4/conf/fabric0/arp_notify");
    jumbo.run("ip", "link", "set", "fabric0", "address", "52:54:00:00:02:02");

    ring.sender().awaitLog(SOON, "has ended");
    assertThat(ring.sender().errors()).containsPattern("has ended.*MAC");
    ring.awaitMoreLines(25);
    ring.stop();
    ring.assertExactlyOnce();
  }

  private void awaitSilence() {
    long[] carried = {-1};
    Wait.patiently("the wire is silent")
        .pollInterval(Duration.ofMillis(500))
        .until(
            () -> {
              long before = carried[0];
              carried[0] = wire.carriedPackets();
              return carried[0] == before;
            });
  }
}
