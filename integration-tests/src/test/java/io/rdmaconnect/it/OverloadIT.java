package io.rdmaconnect.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Wait;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

@On(Link.SHM)
class OverloadIT extends LabTest {
  private static final int COUNT = 60_000;
  private static final int BUFFER_BYTES = 1 << 20;
  private static final int FRAME_BYTES = 104;

  private final String address = link.freeAddress();

  @Test
  void aPausedSourceHoldsItsSenderBackAndKeepsTheConnection() {
    Connector source = create(smallSource().with("rdma.peer.timeout.ms", 2000));
    Program sender = sendAndPauseMidStream(source);

    Wait.patiently("the link stays up, and memory bounded, for longer than a peer's timeout")
        .during(Duration.ofSeconds(5))
        .until(
            () -> Counters.ofSource(worker(), name),
            counters ->
                counters.isConnected()
                    && counters.get("Reconnects") == 0
                    && counters.get("InFlight") > 0
                    && counters.get("InFlight") <= BUFFER_BYTES / FRAME_BYTES);
    assertThat(sender.isAlive()).isTrue();
    source.resume();

    sender.awaitSuccess();
    Samples.assertGenerated(topics().read(name, COUNT), COUNT);
  }

  @Test
  void aPausedSourceThatMayDropCountsWhatItDrops() {
    Connector source = create(smallSource().with("overload", "drop"));
    Program sender = sendAndPauseMidStream(source);
    Wait.until("all is received", () -> Counters.ofSource(worker(), name).get("Received") == COUNT);

    source.resume();

    assertThat(sender.awaitExit()).isOne();
    Counters counters =
        Wait.patiently("nothing is in flight")
            .until(() -> Counters.ofSource(worker(), name), each -> each.get("InFlight") == 0);
    int delivered = topics().read(name, 1).size();
    assertThat(counters.get("Delivered")).isEqualTo(delivered);
    assertThat(counters.get("Dropped")).isPositive().isEqualTo(COUNT - delivered);
    assertThat(sender.errors())
        .contains("rejected " + (COUNT - delivered) + " of them", "overload");
  }

  @Test
  void aSinkWithNoPeerKeepsItsPlaceInTheGroupAndCommitsNothing() {
    topics().write(Samples.records(topics().create(name), COUNT));
    Connector sink =
        create(
            ringSink(name, address)
                .with("rdma.buffer.bytes", BUFFER_BYTES)
                .with("consumer.override.max.poll.interval.ms", 3000));
    List<String> member = Wait.patiently("the task joins").until(this::members, m -> m.size() == 1);

    Wait.upTo(Duration.ofSeconds(20), "the same member stays for more than two poll intervals")
        .during(Duration.ofSeconds(7))
        .until(this::members, member::equals);

    assertThat(sink.taskStates()).containsExactly("RUNNING");
    assertThat(Counters.ofSink(worker(), name).detail()).contains(address);
    assertThat(topics().committedOffset(name, name, 0)).isLessThanOrEqualTo(0);
    Program receiver = receive(address, "--count", COUNT).awaitSuccess();
    Samples.assertReceived(jsonLines(receiver.outputFile()), name, COUNT);
    assertThat(members()).isEqualTo(member);
  }

  private ConnectorConfig smallSource() {
    return ringSource(topics().create(name), address).with("rdma.buffer.bytes", BUFFER_BYTES);
  }

  private Program sendAndPauseMidStream(Connector source) {
    Program sender =
        send(address, "--count", COUNT, "--rate", 15_000, "-X", "rdma.peer.timeout.ms=2000");
    topics().read(name, 1);
    source.pause();
    return sender;
  }

  private List<String> members() {
    return topics().groupMembers(name);
  }
}
