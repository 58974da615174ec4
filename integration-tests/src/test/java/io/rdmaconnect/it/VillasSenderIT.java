package io.rdmaconnect.it;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.rdmaconnect.it.VillasPeer.Frame;
import io.rdmaconnect.lab.kafka.Connector;
import io.rdmaconnect.lab.kafka.ConnectorConfig;
import io.rdmaconnect.lab.kafka.TopicRecord;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A C program that sends as VILLASnode does, into a source on {@code send}. */
@On(Link.VERBS)
class VillasSenderIT extends LabTest {
  private static final int COUNT = 3000;

  private final String address = link.freeAddress();
  private final ConnectorConfig source =
      ConnectorConfig.source(topics().create(name)).listening(address);

  @Test
  void framesOverRcReachKafkaInOrder() {
    createListening(source);

    start(VillasPeer.sender("rc", address, COUNT, 10_000, 1)).awaitSuccess();

    assertAllArrived();
  }

  @Test
  void framesOverUdReachKafkaInOrder() {
    // Nothing holds a UD sender back, so the receives must last through the worker's pauses.
    createListening(source.with("rdma.transport", "ud").with("rdma.qp.max.recv.wrs", 1536));

    start(VillasPeer.sender("ud", address, COUNT, 500, 1)).awaitSuccess();

    assertAllArrived();
  }

  @Test
  void theGapBeforeADatagramSenderReturnsOnANewQueuePairIsReported() throws InterruptedException {
    createListening(source.with("rdma.transport", "ud"));
    start(VillasPeer.sender("ud", address, 10, 1000, 1)).awaitSuccess();
    topics().read(name, 10);

    // The outage is far shorter than rdma.peer.timeout.ms, so the first stream is still open.
    Thread.sleep(Duration.ofMillis(1500));
    start(VillasPeer.returningSender("ud", address, 172, 10)).awaitSuccess();

    assertThat(topics().read(name, 20))
        .filteredOn(record -> record.gap() > 0)
        .extracting(TopicRecord::sequence, TopicRecord::gap)
        .containsExactly(tuple(172L, 162L));
  }

  @Test
  void aFullLinkRefusesANewcomerAndKeepsAPeerThatIsQuietButAlive() {
    createListening(source.with("rdma.max.peers", 1));
    Program quiet = start(VillasPeer.sender("rc", address, 100_000, 100, 1));
    topics().read(name, 1);
    quiet.signal("STOP");
    Wait.patiently("it has been quiet for long")
        .during(Duration.ofSeconds(3))
        .until(quiet::isAlive);

    Program newcomer = start(VillasPeer.sender("rc", address, 10, 1000, 1));

    assertThat(newcomer.awaitExit()).isNotZero();
    int before = topics().read(name, 1).size();
    quiet.signal("CONT");
    assertThat(frames(topics().read(name, before + 10)).subList(0, before + 10))
        .isEqualTo(VillasPeer.frames(0, before + 10));
  }

  @Test
  void aListenerWarnsThatTheDiallerChoseAnotherTrafficClass() {
    createListening(source.with("rdma.qp.tos", 104));

    start(VillasPeer.sender("rc", address, 10, 1000, 1)).awaitSuccess();

    topics().read(name, 10);
    assertThat(worker().program().output().lines().filter(line -> line.contains(name)))
        .anySatisfy(line -> assertThat(line).contains("WARN", "rdma.qp.tos", "104"));
  }

  @Test
  void aRestartedTaskListensOnTheSamePort() {
    Connector connector = createListening(source);
    start(VillasPeer.sender("rc", address, 10, 1000, 1)).awaitSuccess();
    topics().read(name, 10);

    connector.restartTask(0);
    awaitListening(name);
    start(VillasPeer.sender("rc", address, 10, 1000, 1)).awaitSuccess();

    List<TopicRecord> records = topics().read(name, 20);
    assertThat(frames(records.subList(10, records.size()))).isEqualTo(VillasPeer.frames(0, 10));
    assertThat(records.getLast().header("rdma.run"))
        .as("the run of a sender that started over")
        .isNotEqualTo(records.getFirst().header("rdma.run"));
  }

  @Test
  void sixtyFourPeersStreamIntoOneTaskWithinEightMibOfLockedMemory() {
    int peers = 64;
    int each = 200;
    Footprint.assertMemlockBinds(worker());
    createListening(source);

    start(VillasPeer.sender("rc", address, each, 1000, peers)).awaitSuccess();

    List<TopicRecord> records = topics().read(name, peers * each);
    Map<Integer, List<Frame>> byPeer =
        frames(records).stream().collect(groupingBy(Frame::connection));
    assertThat(byPeer).hasSize(peers);
    byPeer.forEach((peer, frames) -> assertThat(frames).isEqualTo(VillasPeer.frames(peer, each)));
    assertThat(records.stream().filter(record -> record.gap() > 0).count()).as("gaps").isZero();
  }

  private void assertAllArrived() {
    List<TopicRecord> records = topics().read(name, COUNT);
    Samples.assertEach(
        records,
        COUNT,
        record -> List.of(record.key(), record.gap(), Frame.of(record.json())),
        n -> List.of(lab.rdma().address(), 0L, VillasPeer.frame(0, n)));
  }

  private static List<Frame> frames(List<TopicRecord> records) {
    return records.stream().map(record -> Frame.of(record.json())).toList();
  }
}
