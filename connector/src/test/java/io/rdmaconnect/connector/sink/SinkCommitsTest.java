package io.rdmaconnect.connector.sink;

import static io.rdmaconnect.connector.Fixtures.utf8;
import static io.rdmaconnect.connector.sink.SinkWorker.P0;
import static io.rdmaconnect.connector.sink.SinkWorker.P1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rdmaconnect.connector.Fixtures;
import io.rdmaconnect.connector.FlakyConverter;
import io.rdmaconnect.connector.sink.FakeOutbound.Sent;
import io.rdmaconnect.transport.PartitionPosition;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SinkCommitsTest {
  private static final String PEER = "sink.resume=peer";
  private static final String TABLE = "rdma.protocol=table";

  private final FakeOutbound link = new FakeOutbound();
  private final SinkWorker.Topic topic = new SinkWorker.Topic();

  private static PartitionPosition at(TopicPartition partition, long offset) {
    return new PartitionPosition(partition.topic(), partition.partition(), offset);
  }

  private List<Long> held() {
    return link.held.stream().map(Sent::offset).toList();
  }

  @Test
  void commitsOnlyWhatThePeerAcknowledged() {
    try (var worker = SinkWorker.on(link, topic.fill(P0, 5).fill(P1, 5)).assign(P1).poll()) {
      assertThat(worker.commit()).isEmpty();

      link.acknowledge(3);
      assertThat(worker.commit()).isEqualTo(Map.of(P0, 3L));

      link.acknowledge(4);
      assertThat(worker.commit()).isEqualTo(Map.of(P0, 5L, P1, 2L));
      assertThat(List.of("Records", "Sent", "Acknowledged", "Unacknowledged"))
          .extracting(worker::metric)
          .containsExactly(10L, 10L, 7L, 3L);
    }
    assertThat(link.closed).isTrue();
    assertThat(Fixtures.beans()).isEmpty();
  }

  @Test
  void filteredRecordsLeaveNoLag() {
    try (var worker = SinkWorker.on(link, topic.fill(P0, 6))) {
      worker.filter = record -> record.originalKafkaOffset() % 3 != 0;
      worker.poll();

      link.acknowledge(1);
      assertThat(worker.commit()).containsEntry(P0, 3L);
      link.acknowledge(1);
      assertThat(worker.commit()).containsEntry(P0, 6L);
    }
  }

  @Test
  void aRecordOfSeveralSamplesIsCommittedAfterItsLast() {
    Object sample = Map.of("values", List.of(1.0));
    topic.append(P0, null, null, List.of(sample, sample, sample));
    try (var worker = SinkWorker.on(link, topic).poll()) {
      assertThat(link.held)
          .extracting(sent -> sent.header("rdma.more"))
          .containsExactly("2", "1", null);

      link.acknowledge(2);
      assertThat(worker.commit()).isEmpty();
      link.acknowledge(1);
      assertThat(worker.commit()).containsEntry(P0, 1L);
    }
  }

  @Test
  void theCommitFollowsEachAcknowledgementHoweverManySamplesARecordHas() {
    var random = new SplittableRandom(17);
    int[] sizes = random.ints(200, -2, 5).map(size -> Math.max(1, size)).toArray();
    sizes[100] = 4100;
    for (int size : sizes) {
      topic.append(P0, null, null, Collections.nCopies(size, Map.of("values", List.of(1.0))));
    }
    try (var worker = SinkWorker.on(link, topic)) {
      worker.batchSize = sizes.length;
      worker.poll();
      for (int offset = 0; offset < sizes.length; offset++) {
        for (int more = sizes[offset] - 1; more >= 0; more--) {
          assertThat(link.held.iterator().next().header("rdma.more"))
              .isEqualTo(more == 0 ? null : Integer.toString(more));
          assertThat(worker.commit().getOrDefault(P0, 0L)).isEqualTo(offset);
          link.acknowledge(1);
        }
      }
      assertThat(worker.commit()).containsEntry(P0, 200L);
    }
  }

  @Test
  void aSlowPeerPausesTheConsumerAndGetsEachRecordOnce() {
    link.capacity = 2;
    try (var worker = SinkWorker.on(link, topic.fill(P0, 5)).poll()) {
      assertThat(worker.paused).containsExactly(P0);
      assertThat(worker.metric("Backlog")).isEqualTo(3);
      worker.assign(P1);
      assertThat(worker.paused).contains(P1);
      link.acknowledge(2);
      assertThat(worker.commit()).containsEntry(P0, 2L);

      link.capacity = 10;
      worker.poll().poll();

      assertThat(held()).containsExactly(2L, 3L, 4L);
      assertThat(worker.paused).isEmpty();
    }
  }

  @Test
  void aPartitionThatWasPausedWhenItLeftIsReadWhenItComesBack() {
    link.capacity = 0;
    try (var worker = SinkWorker.on(link, topic.fill(P0, 1)).poll()) {
      worker.revoke(P0);
      link.capacity = 1;

      worker.poll().assign(P0).poll();

      assertThat(held()).containsExactly(0L);
    }
  }

  @Test
  void aLateAcknowledgementCommitsNothingForAPartitionThatHasMoved() {
    try (var worker = SinkWorker.on(link, topic.fill(P0, 5)).poll()) {
      worker.revoke(P0);
      topic.committed.put(P0, 1L);
      worker.assign(P0).poll();

      link.acknowledge(5);

      assertThat(worker.commit()).containsEntry(P0, 1L);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {2, 8})
  void startsWhereThePeerSaysWhetherBehindOrAheadOfKafka(long position) {
    topic.fill(P0, 10).committed.put(P0, 5L);
    try (var worker = SinkWorker.on(link, topic, PEER).poll()) {
      assertThat(held()).isEmpty();

      link.report(at(P0, position));
      assertThat(worker.poll().commit().get(P0)).isLessThanOrEqualTo(position);
      worker.poll();

      assertThat(held()).isEqualTo(LongStream.range(position, 10).boxed().toList());
    }
  }

  @Test
  void aPeerThatHasEverythingLeavesNoLag() {
    link.report(at(P0, 10));
    try (var worker = SinkWorker.on(link, topic.fill(P0, 10), PEER).poll().poll()) {
      assertThat(held()).isEmpty();
      assertThat(worker.commit()).containsEntry(P0, 10L);
    }
  }

  @Test
  void aNewPeerIsNoticedOnAnIdleTopic() {
    link.report();
    try (var worker = SinkWorker.on(link, topic.fill(P0, 4), PEER)) {
      assertThat(worker.timeoutMillis).isBetween(1L, 1000L);
      worker.poll().poll();
      link.acknowledge(3);
      assertThat(worker.poll().timeoutMillis).isBetween(1L, 1000L);

      link.report(at(P0, -5), at(new TopicPartition("other", 0), 1));
      worker.poll().poll();

      assertThat(held()).containsExactly(3L);
      assertThat(worker.metric("Acknowledged")).isEqualTo(3L);
    }
  }

  @Test
  void aPositionForAPartitionThatIsAssignedLaterStillCounts() {
    link.report(at(P1, 3));
    try (var worker = SinkWorker.on(link, topic.fill(P1, 5), PEER).poll()) {
      worker.assign(P1).poll();

      assertThat(held()).containsExactly(3L, 4L);
    }
  }

  @Test
  void aReplayedTableIsRefilledFromTheBeginningForEachPeerWithItsTombstones() {
    topic.append(P0, "k", null, Map.of("setpoint", 1.5));
    topic.append(P0, "k", null, null);
    topic.fill(P1, 1).committed.putAll(Map.of(P0, 2L, P1, 1L));
    try (var worker = SinkWorker.on(link, topic, TABLE, "replay.speed=1")) {
      for (int peer = 0; peer < 2; peer++) {
        link.report();
        worker.poll().poll();

        assertThat(held()).containsExactly(0L, 1L);
        assertThat(link.held.getLast().key()).isEqualTo(utf8("k"));
        assertThat(link.held.getLast().value()).isNull();
        link.acknowledge(2);
      }

      // With no consumer to ask, the merge waits a while to see whether P0 has more.
      worker.assign(P1);
      await()
          .pollInSameThread()
          .atMost(Duration.ofSeconds(30))
          .until(
              () -> {
                worker.poll();
                return !link.held.isEmpty();
              });
      assertThat(link.held).extracting(Sent::partition).containsExactly(P1);
    }
  }

  @Test
  void aTombstoneOnSendIsSkippedAndCommitted() {
    topic.append(P0, "k", null, null);
    try (var worker = SinkWorker.on(link, topic, "rdma.protocol=send").poll()) {
      assertThat(held()).isEmpty();
      assertThat(worker.metric("Skipped")).isEqualTo(1L);
      assertThat(worker.commit()).containsEntry(P0, 1L);
    }
  }

  @Test
  void aFailedLinkFailsAnIdleTaskWithItsMessage() {
    try (var worker = SinkWorker.on(link, topic)) {
      link.failure = "The table is full. Give the reader more slots.";

      assertThatThrownBy(worker::poll)
          .isExactlyInstanceOf(ConnectException.class)
          .hasMessage(link.failure);
    }
  }

  @Test
  void aBadRecordInTheBacklogFailsTheTaskAndIsNotCommitted() {
    link.capacity = 1;
    topic.fill(P0, 2).append(P0, null, null, "text");
    try (var worker = SinkWorker.on(link, topic).poll()) {
      link.acknowledge(1);

      assertThatThrownBy(worker::poll)
          .hasMessageContainingAll("offset 2 of t-0", "errors.tolerance=all");
      link.acknowledge(1);
      assertThat(worker.commit()).containsEntry(P0, 2L);
    }
  }

  @ParameterizedTest
  @CsvSource({"errors.log.enable=false, 0", "errors.deadletterqueue.topic.name=dead, 2"})
  void toleratedRecordsAreCountedAndPassed(String key, int deadLetters) {
    topic.append(P0, null, null, 17L);
    topic.append(P0, null, null, new byte[FakeOutbound.MAX_VALUE_BYTES + 1]);
    topic.append(P0, null, null, new byte[1]);
    try (var worker =
        SinkWorker.on(link, topic, "format=bytes", "errors.tolerance=all", key).poll()) {
      assertThat(held()).containsExactly(2L);
      assertThat(worker.deadLetters).hasSize(deadLetters);
      assertThat(worker.metric("Rejected")).isEqualTo(2L);
      link.acknowledge(1);
      assertThat(worker.commit()).containsEntry(P0, 3L);
    }
  }

  @Test
  void aConverterThatIsDownHoldsRecordsBack() {
    topic.append(P0, null, null, "open");
    String converter = "format.converter=" + FlakyConverter.class.getName();
    try (var worker =
        SinkWorker.on(link, topic, "format=converter", converter, "errors.tolerance=all")) {
      FlakyConverter.DOWN.set(true);
      try {
        assertThat(worker.poll().poll().commit()).isEmpty();
      } finally {
        FlakyConverter.DOWN.set(false);
      }

      worker.poll();

      assertThat(link.held).extracting(Sent::value).containsExactly(utf8("open"));
    }
  }
}
