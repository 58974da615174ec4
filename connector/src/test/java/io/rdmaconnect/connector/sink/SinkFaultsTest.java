package io.rdmaconnect.connector.sink;

import static io.rdmaconnect.connector.sink.SinkWorker.P0;
import static io.rdmaconnect.connector.sink.SinkWorker.P1;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.connector.sink.FakeOutbound.Sent;
import io.rdmaconnect.transport.PartitionPosition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/** The real task between a model of a worker and one of a ring peer, under faults. */
class SinkFaultsTest {
  private static final int RECORDS = 30;
  private static final List<TopicPartition> PARTITIONS = List.of(P0, P1);

  @Property(seed = "8086", tries = 500)
  void aPeerThatKeepsItsPositionsGetsEachSampleOnceAndInOrder(@ForAll long seed) {
    var schedule = new Schedule(seed, true);

    schedule.run();

    PARTITIONS.forEach(
        id -> assertThat(schedule.kept.get(id)).isEqualTo(schedule.wanted(id, RECORDS)));
  }

  @Property(seed = "6502", tries = 500)
  void anyOtherPeerLosesNothing(@ForAll long seed) {
    var schedule = new Schedule(seed, false);

    schedule.run();

    PARTITIONS.forEach(
        id -> assertThat(schedule.kept.get(id)).containsAll(schedule.wanted(id, RECORDS)));
  }

  private record Part(long offset, int more) {}

  private static final class Schedule {
    final Map<TopicPartition, List<Part>> kept =
        Map.of(P0, new ArrayList<>(), P1, new ArrayList<>());

    private final Random random;
    private final boolean peerResumes;
    private final SinkWorker.Topic topic = new SinkWorker.Topic();
    private FakeOutbound link;
    private SinkWorker worker;

    /** How many of the messages that the link holds the peer has taken. */
    private int taken;

    Schedule(long seed, boolean peerResumes) {
      this.peerResumes = peerResumes;
      random = new Random(seed);
      for (int n = 0; n < 2 * RECORDS; n++) {
        Object samples = Collections.nCopies(1 + random.nextInt(3), Map.of("values", List.of(1.0)));
        topic.append(PARTITIONS.get(n % 2), null, null, samples);
      }
    }

    private static boolean isFiltered(SinkRecord record) {
      return record.originalKafkaOffset() % 7 < 2;
    }

    List<Part> wanted(TopicPartition partition, long before) {
      List<Part> parts = new ArrayList<>();
      for (SinkRecord record : topic.log(partition).subList(0, (int) before)) {
        for (int more = ((List<?>) record.value()).size(); more > 0 && !isFiltered(record); ) {
          parts.add(new Part(record.originalKafkaOffset(), --more));
        }
      }
      return parts;
    }

    void run() {
      startWorker();
      try {
        for (int step = 0; step < 120; step++) {
          switch (random.nextInt(24)) {
            case 0 -> {
              worker.close();
              startWorker();
            }
            case 1 -> reconnect();
            case 2, 3 -> rebalance();
            case 4, 5, 6 -> worker.commit();
            case 7, 8, 9, 10 -> acknowledge(random.nextInt(taken + 1));
            case 11, 12, 13, 14, 15, 16 -> take();
            default -> worker.poll();
          }
          checkCommits();
        }
        finish();
      } finally {
        worker.close();
      }
    }

    private void finish() {
      PARTITIONS.stream().filter(id -> !worker.assignment().contains(id)).forEach(worker::assign);
      Map<TopicPartition, Long> noLag = Map.of(P0, (long) RECORDS, P1, (long) RECORDS);
      int round = 0;
      do {
        assertThat(round++).as("rounds until the lag is gone").isLessThan(1000);
        worker.poll();
        take();
        acknowledge(taken);
      } while (!worker.commit().equals(noLag));
    }

    private void checkCommits() {
      topic.committed.forEach(
          (id, offset) ->
              assertThat(new HashSet<>(kept.get(id)).containsAll(wanted(id, offset)))
                  .as("committed early")
                  .isTrue());
    }

    private void startWorker() {
      link = new FakeOutbound();
      link.capacity = 1 + random.nextInt(12);
      worker = SinkWorker.on(link, topic, "sink.resume=" + (peerResumes ? "peer" : "kafka"));
      worker.filter = Schedule::isFiltered;
      worker.batchSize = 1 + random.nextInt(6);
      reconnect();
    }

    private void reconnect() {
      taken = 0;
      if (!peerResumes) {
        return;
      }
      List<PartitionPosition> positions = new ArrayList<>();
      for (TopicPartition id : PARTITIONS) {
        List<Part> parts = kept.get(id);
        while (!parts.isEmpty() && parts.getLast().more() > 0) {
          parts.removeLast();
        }
        if (!parts.isEmpty()) {
          positions.add(
              new PartitionPosition(id.topic(), id.partition(), parts.getLast().offset() + 1));
        }
      }
      link.report(positions.toArray(PartitionPosition[]::new));
    }

    private void rebalance() {
      TopicPartition id = PARTITIONS.get(random.nextInt(2));
      if (worker.assignment().contains(id)) {
        if (random.nextBoolean()) {
          worker.revoke(id);
        } else {
          worker.lose(id);
        }
      }
      if (random.nextInt(3) > 0) {
        worker.assign(id);
      }
    }

    private void take() {
      for (int n = random.nextInt(5);
          n > 0 && link.peerReport() == null && taken < link.held.size();
          n--) {
        Sent sent = link.held.get(taken++);
        String more = sent.header("rdma.more");
        kept.get(sent.partition())
            .add(new Part(sent.offset(), more == null ? 0 : Integer.parseInt(more)));
      }
    }

    private void acknowledge(int count) {
      link.acknowledge(count);
      taken -= count;
    }
  }
}
