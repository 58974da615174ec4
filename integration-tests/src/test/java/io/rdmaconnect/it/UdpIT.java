package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.lab.Lazy;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.TopicRecord;
import io.rdmaconnect.lab.kafka.Worker;
import io.rdmaconnect.lab.machine.Command;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Wait;
import io.rdmaconnect.lab.machine.Workspace;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Both connectors against {@code udp_peer.c} on loopback, with no RDMA library. */
@On(Link.SHM)
class UdpIT extends LabTest {
  private static final String FORMAT = "villas.binary";
  private static final String SIGNALS = "3f1i";
  private static final int RATE_HZ = 10_000;

  /** So few fit any socket's buffer, however late their receiver runs. */
  private static final int FEW = 200;

  private static final Lazy<Path> PEER = new Lazy<>(UdpIT::compilePeer);

  private final int sourcePort;
  private final int rigPort;

  UdpIT() throws IOException {
    try (var first = new DatagramSocket(0, InetAddress.ofLiteral("127.0.0.1"));
        var second = new DatagramSocket(0, InetAddress.ofLiteral("127.0.0.1"))) {
      sourcePort = first.getLocalPort();
      rigPort = second.getLocalPort();
    }
  }

  @Test
  void eachDatagramAtTenKilohertzIsInKafkaExactlyOrInAMarkedGap() {
    streamAtTenKilohertz(100_000);
  }

  @Test
  @Soak
  void theSameHoldsForAMinute() {
    streamAtTenKilohertz(600_000);
  }

  @Test
  void anExactlyOnceWorkerThatStallsMarksAndCountsWhatTheKernelDrops() {
    int burst = 5000;
    Worker worker = own(lab.worker(machine()).exactlyOnce().start());
    worker.create(source().with("rdma.udp.receive.buffer.bytes", 65_536));
    Wait.until("the source listens", () -> Counters.ofSource(worker, name).isListening());

    worker.program().signal("STOP");
    try {
      sendFromRig(0, burst, 0);
    } finally {
      worker.program().signal("CONT");
    }

    assertThat(assertAllAccountedFor(worker, burst)).as("samples in gaps").isPositive();
    assertThat(Counters.ofSource(worker, name).detail()).contains("The kernel dropped");
  }

  @Test
  void aSinkAndAReplaySendBackByteForByteWhatASourceRecorded() {
    createListening(source());
    sendFromRig(0, FEW, RATE_HZ);
    topics().read(name, FEW);

    Program rig = expectAtRig();
    start(
            reading("replay", "--topic", name, "--transport", "udp", "--format", FORMAT)
                .with("--signals", SIGNALS, "--connect", loopback(rigPort)))
        .awaitSuccess();
    rig.awaitSuccess();

    rig = expectAtRig();
    create(
        onUdp(ConnectorConfig.sink(name + "-sink"))
            .with("topics", name)
            .dialling(loopback(rigPort))
            .with("rdma.udp.bind", loopback(sourcePort)));
    rig.awaitSuccess();
    topics().awaitCommittedOffset(name + "-sink", name, FEW);
  }

  private void streamAtTenKilohertz(int count) {
    createListening(source());

    sendFromRig(0, count, RATE_HZ);

    assertThat(assertAllAccountedFor(worker(), count)).as("samples in gaps").isLessThan(count / 10);
  }

  /** Checks Kafka and the metrics against what the rig sent, and returns how many are in gaps. */
  private long assertAllAccountedFor(Worker worker, int count) {
    awaitSettled(worker, count);
    // Only a later sample can carry the mark of a gap at the end.
    sendFromRig(count, 1, 0);
    Counters counters = awaitSettled(worker, count + 1);
    List<TopicRecord> records = topics().read(name, (int) counters.get("Delivered"));

    long next = 0;
    for (TopicRecord record : records) {
      next += record.gap();
      assertThat(contentOf(record)).isEqualTo(sent(next++));
    }
    assertThat(next).as("samples in Kafka or in a gap").isEqualTo(count + 1);
    long missing = next - records.size();
    assertThat(counters.get("Dropped")).isEqualTo(missing);
    assertThat(counters.get("MissingSamples")).isEqualTo(missing);
    return missing;
  }

  private Counters awaitSettled(Worker worker, int count) {
    return Wait.patiently(count + " datagrams are delivered or dropped")
        .until(
            () -> Counters.ofSource(worker, name),
            counters -> counters.get("Delivered") + counters.get("Dropped") == count);
  }

  private static List<Object> contentOf(TopicRecord record) {
    JsonNode sample = record.json();
    return List.of(
        record.key(),
        sample.required("sequence").longValue(),
        sample.required("origin_ns").longValue(),
        sample.required("signal0").doubleValue(),
        sample.required("signal1").doubleValue(),
        sample.required("signal2").doubleValue(),
        sample.required("signal3").longValue());
  }

  private static List<Object> sent(long n) {
    return List.of(
        "127.0.0.1",
        n,
        1_700_000_000_000_000_007L + n * 100_000,
        (double) ((n + 1) / 3f),
        (double) ((n + 1) / -7f),
        (double) ((n + 1) / -17f),
        -n);
  }

  private ConnectorConfig source() {
    return onUdp(ConnectorConfig.source(topics().create(name))).listening(loopback(sourcePort));
  }

  private static ConnectorConfig onUdp(ConnectorConfig config) {
    return config.with("rdma.transport", "udp").with("format", FORMAT).with("signals", SIGNALS);
  }

  private void sendFromRig(int first, int count, int rateHz) {
    start(Command.of("udp-send", PEER.get(), "send", rigPort, sourcePort, first, count, rateHz))
        .awaitSuccess();
  }

  private Program expectAtRig() {
    return start(Command.of("udp-expect", PEER.get(), "expect", rigPort, FEW))
        .awaitLog("listening");
  }

  private static String loopback(int port) {
    return "127.0.0.1:" + port;
  }

  private static Path compilePeer() {
    return Link.SHM
        .lab()
        .compileC(
            "udp_peer", Workspace.checkout().resolve("integration-tests/src/test/c/udp_peer.c"));
  }
}
