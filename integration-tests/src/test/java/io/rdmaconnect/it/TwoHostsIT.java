package io.rdmaconnect.it;

import static org.junit.jupiter.api.Assertions.assertAll;

import io.rdmaconnect.it.WiredStream.Kind;
import io.rdmaconnect.lab.machine.Wait;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What arrives, and what is reported, through loss, a cut and the receiver's power-off. */
class TwoHostsIT extends OnTwoHosts {
  @Test
  void aRingDeliversExactlyOnce() throws InterruptedException {
    WiredStream ring = stream(Kind.RING).start();

    runThroughFaults(List.of(ring), 3, WiredStream.SENDER_TIMEOUT.plusSeconds(1));

    ring.assertExactlyOnce();
  }

  @Soak
  @Test
  void aRingLosesNothingAndTheOthersReportAllThatTheyLose() throws InterruptedException {
    List<WiredStream> streams = Stream.of(Kind.values()).map(kind -> stream(kind).start()).toList();

    runThroughFaults(streams, 60, Duration.ofSeconds(30));

    assertAll(
        streams.stream()
            .map(
                each ->
                    each.kind == Kind.RING ? each::assertExactlyOnce : each::assertLossIsReported));
  }

  private void runThroughFaults(List<WiredStream> streams, int packetsToLose, Duration cut)
      throws InterruptedException {
    awaitFlow(streams);

    wire.lose(0.01);
    wire.delay(Duration.ofMillis(2));
    Wait.until("the wire has lost enough", () -> wire.lostPackets() >= packetsToLose);
    awaitFlow(streams);

    wire.cut();
    Thread.sleep(cut);
    wire.mend();
    awaitFlow(streams);

    // The adapter goes on for a stopped program, so samples arrive that never reach the file.
    streams.forEach(each -> each.receiver().signal("STOP"));
    Thread.sleep(Duration.ofMillis(500));
    jumbo.powerOff();
    jumbo.powerOn();
    streams.forEach(WiredStream::startReceiver);
    awaitFlow(streams);

    streams.forEach(WiredStream::stop);
  }

  private static void awaitFlow(List<WiredStream> streams) {
    streams.forEach(each -> each.awaitMoreLines(25));
  }
}
