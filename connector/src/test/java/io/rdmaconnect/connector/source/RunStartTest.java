package io.rdmaconnect.connector.source;

import static io.rdmaconnect.connector.Fixtures.frame;
import static io.rdmaconnect.connector.source.SourceRig.RING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.connector.Warnings;
import io.rdmaconnect.connector.records.RunRecord;
import io.rdmaconnect.connector.records.RunRecord.State;
import io.rdmaconnect.transport.LinkException;
import io.rdmaconnect.transport.Tally;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.source.SourceRecord;

/** A worker may be killed at any time, so a run must be on record before its samples are. */
class RunStartTest {
  private static final String RUNS = "runs.topic=runs";

  private static List<String> topics(List<SourceRecord> records) {
    return records.stream().map(SourceRecord::topic).toList();
  }

  private static List<RunRecord> runs(List<SourceRecord> records) {
    return records.stream()
        .filter(record -> record.topic().equals("runs"))
        .map(record -> RunRecord.of(record.value()))
        .toList();
  }

  private static RunRecord stands(List<SourceRecord> records) {
    assertThat(runs(records).stream().map(RunRecord::key).distinct()).hasSize(1);
    return runs(records).stream().reduce(RunRecord::followedBy).orElseThrow();
  }

  /** Senders come, go and restart, and Kafka confirms the two topics independently. */
  @Property(seed = "19", tries = 300)
  void noSampleLeavesBeforeKafkaHasItsRunAndAllLeaveInOrder(
      @ForAll long seed, @ForAll boolean isRing, @ForAll boolean inBlocks) {
    var random = new Random(seed);
    try (var rig =
        new SourceRig(
            RUNS,
            "rdma.protocol=" + (isRing ? "ring" : "send"),
            "samples.linger.ms=0",
            "samples.per.record=" + (inBlocks ? 3 : 1))) {
      var kafka = new SlowKafka(rig);
      List<Rig> rigs = List.of(new Rig("a", rig, kafka), new Rig("b", rig, kafka));
      for (int step = 0; step < 80; step++) {
        Rig one = rigs.get(random.nextInt(2));
        switch (random.nextInt(12)) {
          case 0 -> one.leave();
          case 1 -> one.sequence = isRing || one.sequence < 2 ? one.sequence : 0;
          case 2, 3 -> kafka.confirm("runs");
          case 4, 5 -> kafka.confirm("samples");
          case 6, 7 -> kafka.poll();
          default -> one.send(isRing);
        }
      }
      rigs.forEach(Rig::leave);
      for (int round = 0; round < 8; round++) {
        kafka.poll();
        kafka.confirm("runs");
        kafka.confirm("samples");
      }

      for (Rig one : rigs) {
        assertThat(kafka.sequences.getOrDefault(one.name, List.of())).isEqualTo(one.sent);
      }
      assertThat(kafka.stands.values()).noneMatch(run -> run.progress().state() == State.OPEN);
    }
  }

  @Example
  void aRunThatWaitsToBeOnRecordHoldsNoOtherStreamBack() {
    try (var rig = new SourceRig(RING, RUNS)) {
      FakeInbound.Peer young = rig.connect("young", 8, 0).send(frame(0));
      List<SourceRecord> opening = rig.poll();

      rig.connect("other", 7, 0).send(frame(0));
      young.send(frame(1));

      assertThat(rig.deliver()).extracting(SourceRecord::key).containsExactly("other/7", "other");
      assertThat(young.acknowledged).isZero();
      rig.confirm(opening);
      assertThat(rig.deliver()).extracting(SourceRecord::key).containsExactly("young", "young");
      assertThat(young.acknowledged).isEqualTo(2);
    }
  }

  @Example
  void aRunWithAVerdictIsOpenAgainBeforeItsNextSample() {
    try (var rig = new SourceRig(RING, RUNS)) {
      rig.connect("rig", 7, 0).send(frame(0)).disconnect();
      LongStream.range(0, 3).forEach(_ -> rig.deliver());
      FakeInbound.Peer back = rig.link.connect("rig", 7, 1);
      List<SourceRecord> records = new ArrayList<>(rig.poll());
      records.addAll(rig.poll());

      back.send(frame(1));

      assertThat(rig.poll()).isEmpty();
      assertThat(runs(records).getFirst().progress())
          .extracting(RunRecord.Progress::state, RunRecord.Progress::samples)
          .containsExactly(State.OPEN, 1L);
    }
  }

  @Example
  void aSendRunIsOpenAgainThoughItsStoredOffsetLagsBehindItsVerdict() {
    var offsets = new StoredOffsets();
    List<SourceRecord> records = new ArrayList<>();
    try (var rig = new SourceRig(offsets, RUNS)) {
      rig.connect("rig", 0, 0).send(frame(0)).send(frame(1)).send(frame(2)).disconnect();
      records.addAll(rig.deliver());
      records.addAll(rig.deliver());
      offsets.store(records.get(1));
    }
    assertThat(stands(records).progress().state()).isEqualTo(State.UNVERIFIED);

    try (var rig = new SourceRig(offsets, RUNS)) {
      rig.connect("rig", 0, 0).send(frame(3));
      records.addAll(rig.deliver());
    }

    assertThat(stands(records).progress().state()).isEqualTo(State.OPEN);
  }

  @Example
  void aRingRunIsOpenAgainThoughItsVerdictCountedTheSendersDrops() {
    try (var rig = new SourceRig(RING, RUNS)) {
      FakeInbound.Peer peer = rig.connect("rig", 7, 0).send(frame(0));
      peer.tally(new Tally(false, 1, 10, 10));
      peer.disconnect();
      List<SourceRecord> records = new ArrayList<>(rig.deliver());
      records.addAll(rig.deliver());
      assertThat(stands(records).progress().state()).isEqualTo(State.INCOMPLETE);

      rig.link.connect("rig", 7, 1);
      records.addAll(rig.deliver());
      records.addAll(rig.deliver());

      assertThat(stands(records).progress().state()).isEqualTo(State.OPEN);
    }
  }

  @Example
  void aTransactionHoldsTheRunsRecordAndItsFirstSamples() {
    var worker = new FakeWorker();
    worker.exactlyOnce = true;
    try (var rig = new SourceRig(worker, new StoredOffsets(), RING, RUNS)) {
      rig.connect("rig", 7, 0).send(frame(0)).send(frame(1));

      assertThat(topics(rig.poll())).containsExactly("runs", "samples", "samples");
    }
  }

  @Example
  void aLinkThatFailsLosesNoSampleThatWaitsForItsRun() {
    try (var rig = new SourceRig(RUNS)) {
      rig.connect("rig", 0, 0).send(frame(0));
      List<SourceRecord> records = new ArrayList<>(rig.poll());

      rig.link.failure = LinkException.permanent("The device has gone.");
      records.addAll(rig.poll());

      assertThat(topics(records)).containsExactly("runs", "samples");
      assertThatThrownBy(rig::poll).hasMessageContaining("The device has gone.");
    }
  }

  @Example
  void aRingThatFailsLeavesSuchSamplesToItsSender() {
    try (var rig = new SourceRig(RING, RUNS)) {
      rig.connect("rig", 7, 0).send(frame(0));
      rig.poll();

      rig.link.failure = LinkException.permanent("The device has gone.");

      assertThatThrownBy(rig::poll).hasMessageContaining("The device has gone.");
    }
  }

  @Example
  void theTopicThatATransformChoseIsPutOnRecordToo() {
    try (var rig = new SourceRig(RING, RUNS)) {
      rig.connect("rig", 7, 0).send(frame(0));
      List<SourceRecord> records = new ArrayList<>(rig.poll());
      rig.confirm(records);
      var routed = new RecordMetadata(new TopicPartition("routed", 2), 0, 0, 0, 0, 0);
      rig.poll().forEach(record -> rig.task.commitRecord(record, routed));
      LongStream.range(0, 3).forEach(_ -> records.addAll(rig.deliver()));

      assertThat(runs(records))
          .extracting(run -> run.place().topic())
          .containsExactly("samples", "routed");
    }
  }

  @Example
  void aTombstoneDoesNotPassTheWaitingValueOfAnEarlierRun() {
    try (var rig = new SourceRig(RING, RUNS, "format=bytes")) {
      rig.connect("rig", 7, 0).send(new byte[] {1}).disconnect();
      List<SourceRecord> opening = rig.poll();
      rig.connect("rig", 8, 0).send(null);

      assertThat(rig.poll()).isEmpty();
      rig.confirm(opening);
      assertThat(rig.poll())
          .extracting(record -> record.value() == null)
          .containsExactly(false, true);
    }
  }

  @Property(tries = 2)
  void aSampleThatIsFilteredAfterItsConnectionOrRunHasEndedCountsInThatRun(
      @ForAll boolean restarts) {
    try (var rig = new SourceRig(RUNS)) {
      FakeInbound.Peer peer = rig.connect("rig", 0, 0).send(frame(5000)).send(frame(5001));
      if (restarts) {
        peer.send(frame(0)).disconnect();
      } else {
        peer.disconnect();
        rig.link.connect("rig", 0, 0).send(frame(5002)).disconnect();
      }
      Map<String, RunRecord> stands = new LinkedHashMap<>();
      for (int poll = 0; poll < 6; poll++) {
        List<SourceRecord> records = rig.poll();
        runs(records).forEach(run -> stands.merge(run.key(), run, RunRecord::followedBy));
        for (SourceRecord record : records) {
          boolean isFiltered =
              record.topic().equals("samples") && SourceRig.sequences(record).contains(5001L);
          rig.task.commitRecord(record, isFiltered ? null : SourceRig.WRITTEN);
        }
      }

      assertThat(stands.values())
          .extracting(run -> run.progress().samples() + "+" + run.progress().missing())
          .isEqualTo(restarts ? List.of("1+1", "1+0") : List.of("2+1"));
    }
  }

  /** Such a worker says nothing of a transaction whose records were all filtered. */
  @Example
  void anUnknownExactlyOnceWorkerFinishesWithSamplesOnlyOnceItHasHadThem() {
    try (var rig = new SourceRig(RING, RUNS)) {
      FakeInbound.Peer peer = rig.connect("rig", 7, 0).send(frame(0));
      List<SourceRecord> opening = rig.poll();
      rig.poll();
      rig.confirm(opening);
      rig.task.commit();
      assertThat(topics(rig.poll())).containsExactly("samples");
      rig.poll();
      assertThat(peer.acknowledged).isZero();

      rig.task.commit();
      rig.poll();

      assertThat(peer.acknowledged).isOne();
    }
  }

  @Example
  void suchAWorkerMayFilterTheRunsRecordToo() {
    try (var rig = new SourceRig(RING, RUNS, "format=bytes")) {
      rig.connect("rig", 7, 0).send(null).send(new byte[] {1});
      assertThat(topics(rig.poll())).containsExactly("samples", "runs");
      rig.poll();

      rig.task.commit();

      assertThat(topics(rig.poll())).containsExactly("samples");
    }
  }

  @Example
  void aRecordAfterTheClosingCountOpensNoRun() {
    try (var rig = new SourceRig(RING, RUNS)) {
      FakeInbound.Peer peer = rig.connect("rig", 7, 0);
      peer.tally(new Tally(true, 0, 0, 0));

      peer.send(frame(0)).disconnect();

      assertThat(runs(rig.deliver())).isEmpty();
    }
  }

  @Example
  void aTaskThatStopsSaysHowManyMessagesItStillHeld() {
    var rig = new SourceRig(RUNS, "samples.per.record=2", "samples.linger.ms=60000");
    rig.connect("rig", 0, 0).send(frame(0)).send(frame(1)).send(frame(2));
    rig.poll();

    assertThat(Warnings.about("stops with 3 messages", rig::close)).hasSize(1);
  }

  private static final class Rig {
    final String name;
    final List<Long> sent = new ArrayList<>();
    long sequence;
    private final SourceRig source;
    private final SlowKafka kafka;
    private FakeInbound.Peer peer;

    Rig(String name, SourceRig source, SlowKafka kafka) {
      this.name = name;
      this.source = source;
      this.kafka = kafka;
    }

    void send(boolean waitsToResume) {
      if (peer == null) {
        peer = source.link.connect(name, name.hashCode(), 0);
        while (waitsToResume && peer.resumedAt < 0) {
          kafka.poll();
        }
      }
      sent.add(sequence);
      peer.send(frame(sequence++));
    }

    void leave() {
      if (peer != null) {
        peer.disconnect();
        peer = null;
      }
    }
  }

  /** Takes the task's records, and confirms a topic's only when it is told to. */
  private static final class SlowKafka {
    final Map<String, RunRecord> stands = new HashMap<>();
    final Map<String, List<Long>> sequences = new HashMap<>();
    private final List<SourceRecord> unconfirmed = new ArrayList<>();
    private final SourceRig source;

    SlowKafka(SourceRig source) {
      this.source = source;
    }

    void poll() {
      for (SourceRecord record : source.poll()) {
        unconfirmed.add(record);
        if (record.topic().equals("samples")) {
          String stream = (String) record.key();
          assertThat(stands)
              .containsKey(RunRecord.keyOf(stream, (Long) SourceRig.header(record, "rdma.run")));
          sequences
              .computeIfAbsent(stream, _ -> new ArrayList<>())
              .addAll(SourceRig.sequences(record));
        }
      }
    }

    void confirm(String topic) {
      List<SourceRecord> records =
          unconfirmed.stream().filter(record -> record.topic().equals(topic)).toList();
      unconfirmed.removeAll(records);
      source.confirm(records);
      runs(records).forEach(run -> stands.merge(run.key(), run, RunRecord::followedBy));
    }
  }
}
