package io.rdmaconnect.connector.source;

import static io.rdmaconnect.connector.Fixtures.frame;
import static io.rdmaconnect.connector.Fixtures.message;
import static io.rdmaconnect.connector.source.SourceRig.RING;
import static io.rdmaconnect.connector.source.SourceRig.headers;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class SourceAcknowledgementsTest {
  private static final Map<String, String> STREAM = Map.of("stream", "a");

  private final StoredOffsets offsets = new StoredOffsets();

  @Test
  void acknowledgesOnlyTheContiguousPrefixThatKafkaConfirmed() {
    try (var rig = new SourceRig(RING)) {
      var peer = rig.connect("a", 1, 0).send(frame(0)).send(frame(1));
      List<SourceRecord> first = rig.poll();
      peer.send(frame(2));

      rig.confirm(rig.poll());
      rig.confirm(first.subList(1, 2));
      rig.confirm(first.subList(1, 2));
      assertThat(peer.acknowledged).isZero();

      rig.confirm(first.subList(0, 1));
      assertThat(peer.acknowledged).isEqualTo(3);
    }
  }

  @Test
  void theOffsetNamesTheRunAndTheNextPosition() {
    try (var rig = new SourceRig(RING, "format=jsonl")) {
      rig.connect("a", -9, 0).send(message("jsonl", 40, 41));

      List<SourceRecord> records = rig.deliver();

      assertThat(records.getFirst().sourcePartition()).isEqualTo(STREAM);
      assertThat(records.getFirst().sourceOffset())
          .isEqualTo(Map.of("run", -9L, "position", 0L, "sample", 1L, "sequence", 40L));
      assertThat(records.getLast().sourceOffset())
          .isEqualTo(Map.of("run", -9L, "position", 1L, "sequence", 41L));
    }
  }

  @Test
  void filteredDroppedAndRejectedMessagesAndTombstonesAreAllAcknowledged() {
    try (var rig = new SourceRig(RING)) {
      var peer = rig.connect("a", 1, 0).send(frame(0)).send(null).drop(3).send(new byte[5]);

      List<SourceRecord> records = rig.poll();
      assertThat(peer.acknowledged).isZero();
      rig.task.commitRecord(records.getFirst(), null);
      rig.confirm(records.subList(1, 2));

      assertThat(peer.acknowledged).isEqualTo(6);
      assertThat(rig.account("a")).containsExactly(6L, 1L, 4L, 1L, 0L);
      assertThat(rig.ofStream("a", "Skipped")).isEqualTo(1);
    }
  }

  @Test
  void aRejectedMessageIsAcknowledgedOnlyOnceTheErrorTopicHasIt() {
    try (var rig = new SourceRig(RING, "error.topic=bad")) {
      var peer = rig.connect("a", 1, 0).send(new byte[5]);

      List<SourceRecord> kept = rig.poll();
      assertThat(peer.acknowledged).isZero();

      rig.confirm(kept);
      assertThat(peer.acknowledged).isEqualTo(1);
    }
  }

  @Test
  void aBatchThatAnExactlyOnceWorkerFilteredWholeIsAcknowledged() {
    try (var rig = new SourceRig(RING)) {
      var peer = rig.connect("a", 1, 0).send(frame(0)).send(frame(1));
      List<SourceRecord> filtered = rig.poll();

      for (int boundary = 0; boundary < 2; boundary++) {
        rig.task.commit();
        rig.poll();
      }
      assertThat(peer.acknowledged).isEqualTo(2);

      filtered.forEach(record -> rig.task.commitRecord(record, null));
      assertThat(rig.account("a")).containsExactly(2L, 0L, 2L, 0L, 0L);
    }
  }

  @Test
  void aCommitInTheMiddleOfABatchDoesNotAcknowledgeItsRest() {
    try (var rig = new SourceRig(RING)) {
      var peer = rig.connect("a", 1, 0).send(frame(0)).send(frame(1));

      // The worker does this if it is paused while it retries a send.
      rig.confirm(rig.poll().subList(0, 1));
      rig.task.commit();
      rig.poll();
      rig.poll();

      assertThat(peer.acknowledged).isZero();
    }
  }

  @Test
  void anOrdinaryWorkersCommitsAcknowledgeNothing() throws InterruptedException {
    try (var rig = new SourceRig(RING)) {
      var peer = rig.connect("a", 1, 0).send(frame(0));
      for (int round = 0; round < 3; round++) {
        rig.poll();
        Thread.ofPlatform().start(rig.task::commit).join();
      }

      rig.task.commit();
      rig.task.stop();

      assertThat(peer.acknowledged).isZero();
    }
  }

  @Test
  void aSenderThatReconnectsResumesAfterWhatIsInFlightAndGetsItsAcknowledgement() {
    try (var rig = new SourceRig(RING)) {
      rig.connect("a", 1, 0).send(frame(0)).send(frame(1)).disconnect();
      List<SourceRecord> inFlight = rig.poll();

      var again = rig.connect("a", 1, 0);
      assertThat(again.resumedAt).isEqualTo(2);
      assertThat(again.acknowledged).isZero();

      rig.confirm(inFlight);
      assertThat(again.acknowledged).isEqualTo(2);
    }
  }

  @Test
  void confirmationsOfAnOldRunNeverReachANewOne() {
    try (var rig = new SourceRig(RING)) {
      rig.connect("a", 1, 0).send(frame(0)).disconnect();
      List<SourceRecord> inFlight = rig.poll();

      var restarted = rig.connect("a", 2, 0);
      rig.confirm(inFlight);

      assertThat(restarted.resumedAt).isZero();
      assertThat(restarted.acknowledged).isZero();
      assertThat(rig.ofStream("a", "Restarts")).isEqualTo(1);
    }
  }

  @Test
  void readsTheStoredOffsetOnEachConnect() {
    try (var rig = new SourceRig(offsets, RING)) {
      rig.connect("a", 1, 0).send(frame(0)).disconnect();
      rig.deliver();
      offsets.store(STREAM, Map.of("run", 1, "position", 50, "sequence", 49));

      var back = rig.connect("a", 1, 1).send(frame(52));

      assertThat(back.resumedAt).isEqualTo(50);
      assertThat(back.acknowledged).isEqualTo(50);
      assertThat(headers(rig.deliver(), "rdma.gap")).containsExactly(2L);
    }
  }

  @Test
  void aStoredOffsetThatLagsIsNoGap() {
    offsets.store(STREAM, Map.of("run", 1, "position", 10, "sample", 1, "sequence", 9));
    try (var rig = new SourceRig(offsets, RING)) {
      var peer = rig.connect("a", 1, 500).send(frame(500));

      assertThat(peer.resumedAt).isEqualTo(500);
      assertThat(headers(rig.deliver(), "rdma.gap")).containsExactly((Object) null);
    }
  }

  @Test
  void aSenderWaitsWhileTheOffsetsCannotBeRead() {
    offsets.store(STREAM, Map.of("run", 1, "position", 10));
    offsets.unreachable = true;
    try (var rig = new SourceRig(offsets, RING)) {
      var peer = rig.connect("a", 1, 0);
      assertThat(peer.resumedAt).isEqualTo(-1);

      offsets.unreachable = false;
      rig.poll();
      assertThat(peer.resumedAt).isEqualTo(10);
    }
  }

  @Test
  void takesNoMoreWhileTooManyRecordsAreUnconfirmed() {
    try (var rig = new SourceRig(RING, "poll.max.records=2", "max.unconfirmed.records=4")) {
      var peer = rig.connect("a", 1, 0);
      LongStream.range(0, 10).forEach(n -> peer.send(frame(n)));

      List<SourceRecord> first = rig.poll();
      assertThat(rig.poll()).hasSize(2);
      assertThat(rig.poll()).isEmpty();

      rig.confirm(first);
      assertThat(rig.poll()).flatExtracting(SourceRig::sequences).containsExactly(4L, 5L);
    }
  }
}
