package io.rdmaconnect.connector.source;

import static io.rdmaconnect.connector.Fixtures.frame;
import static io.rdmaconnect.connector.source.SourceRig.RING;
import static io.rdmaconnect.connector.source.SourceRig.header;
import static io.rdmaconnect.connector.source.SourceRig.headers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.connector.Fixtures;
import io.rdmaconnect.connector.worker.RecordHeldError;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the task makes of the errors that a worker passes over under errors.tolerance=all. */
class WorkerErrorsTest {
  private final RecordTooLargeException tooLarge = new RecordTooLargeException("2 MB.");

  private final StoredOffsets offsets = new StoredOffsets();
  private SourceRig rig = start();
  private FakeInbound.Peer peer = rig.connect("rig", 7, 0);

  private SourceRig start(String... keys) {
    return new SourceRig(
        offsets, Fixtures.with(keys, RING, "errors.tolerance=all", "error.topic=errors"));
  }

  @AfterEach
  void stop() {
    rig.close();
  }

  @Test
  void aRecordThatKafkaNeverGotIsNeitherAcknowledgedNorStoredButSentAgain() {
    peer.send(frame(0));
    rig.deliver();
    peer.send(frame(1)).send(frame(2));
    List<SourceRecord> records = rig.poll();

    failInProducer(records.getFirst(), new KafkaException("Producer is closed forcefully."));
    rig.confirm(records.subList(1, 2));

    assertThat(peer.acknowledged).isOne();
    assertThat(offsetOf(records.getLast()))
        .containsEntry("position", 1L)
        .containsEntry("sequence", 0L);
    assertThat(rig.deliver()).flatExtracting(SourceRig::sequences).containsExactly(1L);
    assertThat(peer.acknowledged).isEqualTo(3);
    assertThat(peer.told.count()).isZero();
    assertThat(offsetOf(records.getLast())).containsEntry("position", 3L);
  }

  @Test
  void aNullFromTheProducersThreadIsNoAcknowledgementEvenWithNoReport() {
    peer.send(frame(0));
    SourceRecord record = rig.poll().getFirst();

    CompletableFuture.runAsync(() -> rig.task.commitRecord(record, null)).join();

    assertThat(peer.acknowledged).isZero();
  }

  @Test
  void refusedRecordsAreCountedMarkedKeptAndToldToTheSender() {
    for (int i = 0; i < 5; i++) {
      peer.send(frame(i));
    }
    List<SourceRecord> records = rig.poll();

    for (int i : List.of(1, 2, 4)) {
      rig.worker.errors.onError(records.get(i), true, tooLarge);
      rig.task.commitRecord(records.get(i), null);
    }
    rig.confirm(List.of(records.get(0), records.get(3)));
    peer.send(frame(5));
    List<SourceRecord> later = rig.deliver();

    assertThat(header(records.get(3), "rdma.gap")).isEqualTo(2L);
    assertThat(later)
        .extracting(SourceRecord::topic)
        .containsExactly("errors", "errors", "errors", "samples");
    assertThat(headers(later, "rdma.position")).containsExactly(1L, 2L, 4L, null);
    assertThat(header(later.getLast(), "rdma.gap")).isEqualTo(1L);
    assertThat(header(later.getLast(), "rdma.gap.earlier")).isNull();
    assertThat(peer.told.count()).isEqualTo(3);
    assertThat(peer.told.reason()).contains("Kafka refused", "2 MB");
    assertThat(rig.account("rig")).containsExactly(6L, 3L, 0L, 3L, 0L);
    assertThat(rig.ofStream("rig", "MissingSamples")).isEqualTo(3);
  }

  @Test
  void aRefusalThatComesLateIsMarkedOnTheNextRecordAsLyingEarlier() {
    peer.send(frame(0)).send(frame(1));
    List<SourceRecord> records = rig.poll();

    failInProducer(records.getFirst(), tooLarge);
    rig.confirm(records.subList(1, 2));
    peer.send(frame(2));
    SourceRecord next = rig.deliver().getLast();

    assertThat(header(next, "rdma.gap")).isEqualTo(1L);
    assertThat(header(next, "rdma.gap.earlier")).isEqualTo(true);
  }

  @Test
  void aMessageOfSeveralRefusedSamplesIsToldOnce() {
    rig.close();
    rig = start("format=villas.binary");
    peer = rig.connect("rig", 7, 0);
    peer.send(Fixtures.message("villas.binary", 0, 1, 2))
        .send(Fixtures.message("villas.binary", 3, 4));
    List<SourceRecord> records = rig.poll();

    for (int i : List.of(0, 2, 3)) {
      rig.worker.errors.onError(records.get(i), false, new DataException("No."));
    }
    rig.confirm(List.of(records.get(1), records.get(4)));

    assertThat(peer.told.count()).isEqualTo(2);
  }

  @Test
  void whatACancelledWorkerDropsIsNotTakenForFiltered() {
    peer.send(frame(0));
    SourceRecord record = rig.poll().getFirst();

    rig.worker.cancelled = true;
    rig.task.commitRecord(record, null);

    assertThat(peer.acknowledged).isZero();
  }

  @Test
  void aStoredOffsetCountsNoRejectionThatLiesAfterIt() {
    rig.close();
    rig = new SourceRig(offsets, RING);
    peer = rig.connect("rig", 7, 0).send(frame(0)).send(new byte[3]);

    SourceRecord last = rig.deliver().getLast();

    assertThat(peer.told.count()).isOne();
    assertThat(offsetOf(last)).containsEntry("position", 1L).doesNotContainKey("rejected");
  }

  @Test
  void aFilteredRecordIsNoRejection() {
    peer.send(frame(0));

    rig.task.commitRecord(rig.poll().getFirst(), null);

    assertThat(peer.acknowledged).isOne();
    assertThat(peer.told.count()).isZero();
  }

  @Test
  void aConvertersBadCredentialsFailTheTask() {
    peer.send(frame(0));
    SourceRecord record = rig.poll().getFirst();
    var denied = new DataException("No schema.", new AuthenticationException("401"));

    assertThatThrownBy(() -> rig.worker.errors.onError(record, false, denied))
        .isInstanceOf(RecordHeldError.class)
        .hasMessageContaining("401");
    assertThat(peer.acknowledged).isZero();
  }

  @Test
  void theNextTaskTellsOfARejectionWhoseAcknowledgementWasLost() {
    peer.send(new byte[3]).send(frame(1));
    offsets.store(rig.deliver().getLast());
    rig.close();

    rig = start();
    peer = rig.connect("rig", 7, 0);

    assertThat(peer.acknowledged).isEqualTo(2);
    assertThat(peer.told.count()).isOne();
  }

  private void failInProducer(SourceRecord record, RuntimeException error) {
    CompletableFuture.runAsync(
            () -> {
              rig.worker.errors.onError(record, true, error);
              rig.task.commitRecord(record, null);
            })
        .join();
  }

  private static Map<String, Object> offsetOf(SourceRecord record) {
    return Map.copyOf(record.sourceOffset());
  }
}
