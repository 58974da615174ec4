package io.rdmaconnect.connector.source.offsets;

import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.connector.worker.RecordOutcomes;
import io.rdmaconnect.connector.worker.WorkerView;
import io.rdmaconnect.transport.InboundStream;
import io.rdmaconnect.transport.Rejections;
import io.rdmaconnect.transport.Resume;
import io.rdmaconnect.transport.StreamCounters;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.LongConsumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class SubmittedRecordsTest {
  private static final RecordMetadata WRITTEN =
      new RecordMetadata(new TopicPartition("t", 0), 0, 0, 0, 0, 0);

  private final SubmittedRecords submitted = new SubmittedRecords(10, Long.MAX_VALUE);
  private final RecordOutcomes outcomes = new RecordOutcomes(WorkerView.UNKNOWN, false);
  private final Peer peer = new Peer(submitted);

  /** A sender whose every message is one record. It keeps what it is told. */
  private static final class Peer implements Batch.Listener {
    final SubmittedRecords submitted;
    final Sender sender =
        new Sender(StreamOffset.partition("a"), new StreamOffset(1, 0, 0, false, 0, 0, null));
    long position;
    long acknowledged;
    long delivered;
    long skipped;

    Peer(SubmittedRecords submitted) {
      this.submitted = submitted;
      sender.connect(new Connection(next -> acknowledged = next), 0, Rejections.NONE);
    }

    void add(int samples) {
      var offset = new StreamOffset(1, ++position, 0, false, 0, 0, null);
      submitted
          .batch(sender, this)
          .add(
              new Draft(
                  "t",
                  SchemaAndValue.NULL,
                  new SchemaAndValue(null, this),
                  new ConnectHeaders(),
                  offset,
                  0,
                  1,
                  samples,
                  0,
                  0));
    }

    @Override
    public void onSettled(int deliveredMessages, int skippedMessages, int samples, long arrival) {
      delivered += deliveredMessages;
      skipped += skippedMessages;
    }

    @Override
    public void onRefused(Draft refused, boolean startsGap) {
      throw new AssertionError("Nothing is refused here.");
    }

    @Override
    public void reportRefusal(Draft refused, String reason) {}

    @Override
    public void markGap(Headers headers, long gap) {}
  }

  private record Connection(
      LongConsumer told,
      String name,
      String peer,
      long run,
      long oldestPosition,
      StreamCounters counters)
      implements InboundStream {
    Connection(LongConsumer told) {
      this(told, "a", "", 1, 0, null);
    }

    @Override
    public void resume(Resume resume) {}

    @Override
    public void acknowledge(long nextPosition) {
      told.accept(nextPosition);
    }
  }

  /** One poll, with a record for each count of samples. */
  private List<SourceRecord> poll(int... samples) {
    submitted.beginPoll();
    for (int count : samples) {
      peer.add(count);
    }
    return submitted.endPoll();
  }

  private void write(List<SourceRecord> records) {
    records.forEach(record -> outcomes.onCommit(record, WRITTEN));
  }

  @Test
  void countsEachSampleAgainstTheLimitUntilTheOldestBatchIsSettled() {
    List<SourceRecord> oldest = poll(4);
    List<SourceRecord> newer = poll(5);
    assertThat(submitted.isFull()).isFalse();

    write(newer);
    write(poll(1));
    submitted.beginPoll();
    assertThat(submitted.isFull()).isTrue();

    write(oldest);
    submitted.beginPoll();
    assertThat(submitted.isFull()).isFalse();
  }

  @Test
  void batchesWithNoRecordWaitForEarlierOnesAndAreBoundedToo() {
    List<SourceRecord> first = poll(1);
    for (int dropped = 0; dropped < 9; dropped++) {
      submitted.beginPoll();
      submitted
          .batch(peer.sender, peer)
          .extendTo(new StreamOffset(1, ++peer.position, 0, false, 0, 0, null));
      assertThat(submitted.endPoll()).isNull();
    }
    assertThat(submitted.isFull()).isTrue();
    assertThat(peer.acknowledged).isZero();

    write(first);

    assertThat(peer.acknowledged).isEqualTo(10);
  }

  @Test
  void aRecordIsCountedOnceWithItsFirstOutcome() {
    List<SourceRecord> records = poll(1, 1);

    outcomes.onCommit(records.getFirst(), null);
    write(records);
    write(records);

    assertThat(List.of(peer.delivered, peer.skipped, peer.acknowledged))
        .containsExactly(1L, 1L, 2L);
  }

  @Test
  void aTransactionBoundarySkipsOnlyWhatWasDispatchedBeforeIt() {
    List<SourceRecord> filtered = poll(1, 1);
    poll(1);

    submitted.onCommit();
    poll();
    write(filtered);

    assertThat(List.of(peer.delivered, peer.skipped, peer.acknowledged))
        .containsExactly(0L, 2L, 2L);
  }

  @Test
  void aCommitOnAnotherThreadIsNoTransactionBoundary() throws InterruptedException {
    poll(1);
    poll();

    Thread.ofPlatform().start(submitted::onCommit).join();
    poll();

    assertThat(peer.acknowledged).isZero();
  }

  @Test
  void aNewConnectionIsNotToldAStoredPositionBeforeEarlierRecordsAreConfirmed() {
    List<SourceRecord> inFlight = poll(1);
    List<Long> told = new ArrayList<>();

    peer.sender.connect(new Connection(told::add), 50, Rejections.NONE);
    write(inFlight);

    assertThat(told).containsExactly(0L, 50L);
    assertThat(peer.acknowledged).as("the old connection").isZero();
  }

  @Property(seed = "1107", tries = 200)
  void eachSenderIsAcknowledgedExactlyItsLeadingSettledBatches(@ForAll long seed) {
    var random = new Random(seed);
    var tracker = new SubmittedRecords(Integer.MAX_VALUE, Long.MAX_VALUE);
    List<Peer> peers = List.of(new Peer(tracker), new Peer(tracker));
    List<List<SourceRecord>> polls = new ArrayList<>();
    for (int poll = 0; poll < 8; poll++) {
      tracker.beginPoll();
      random.ints(1 + random.nextInt(5), 0, 2).forEach(index -> peers.get(index).add(1));
      polls.add(tracker.endPoll());
    }
    var shuffled = new ArrayList<>(polls.stream().flatMap(List::stream).toList());
    Collections.shuffle(shuffled, random);
    Set<SourceRecord> confirmed = new HashSet<>();

    for (SourceRecord record : shuffled) {
      outcomes.onCommit(record, random.nextBoolean() ? WRITTEN : null);
      confirmed.add(record);

      for (Peer each : peers) {
        long expected =
            polls.stream()
                .map(poll -> poll.stream().filter(it -> each.equals(it.value())).toList())
                .takeWhile(confirmed::containsAll)
                .mapToLong(List::size)
                .sum();
        assertThat(each.acknowledged).isEqualTo(expected);
      }
    }
    assertThat(peers).allMatch(each -> each.delivered + each.skipped == each.position);
  }
}
