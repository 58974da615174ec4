package io.rdmaconnect.connector.source;

import static io.rdmaconnect.connector.Fixtures.message;
import static io.rdmaconnect.connector.source.SourceRig.RING;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.connect.source.SourceRecord;

/** The real task between a model of a ring sender and one of a worker, under faults. */
class SourceFaultsTest {
  private static final int MESSAGES = 40;

  @Property(seed = "31337", tries = 300)
  void anExactlyOnceWorkerWritesEachKeptSampleOnceAndInOrder(@ForAll long seed) {
    var schedule = new Schedule(seed, true);

    schedule.run();

    assertThat(schedule.topic).isEqualTo(schedule.wanted(MESSAGES));
  }

  @Property(seed = "4242", tries = 300)
  void anOrdinaryWorkerLosesNothing(@ForAll long seed) {
    var schedule = new Schedule(seed, false);

    schedule.run();

    assertThat(schedule.topic).containsAll(schedule.wanted(MESSAGES));
  }

  private static final class Schedule {
    final List<Long> topic = new ArrayList<>();

    private final Random random;
    private final boolean exactlyOnce;
    private final boolean filters;
    private final String[] keys;
    private final StoredOffsets offsets = new StoredOffsets();
    private final List<long[]> messages = new ArrayList<>();
    private final List<SourceRecord> unconfirmed = new ArrayList<>();
    private final Deque<SourceRecord> offsetOrder = new ArrayDeque<>();
    private SourceRig rig;
    private FakeInbound.Peer peer;
    private long acknowledged;

    Schedule(long seed, boolean exactlyOnce) {
      this.exactlyOnce = exactlyOnce;
      random = new Random(seed);
      int perRecord = 1 + random.nextInt(4);
      filters = perRecord == 1 && random.nextBoolean();
      keys =
          new String[] {
            RING,
            "format=jsonl",
            "samples.per.record=" + perRecord,
            "samples.linger.ms=" + (random.nextBoolean() ? 0 : 60_000),
            "poll.max.records=" + (1 + random.nextInt(8))
          };
      for (long next = 0; messages.size() < MESSAGES; next += messages.getLast().length) {
        messages.add(LongStream.range(next, next + 1 + random.nextInt(3)).toArray());
      }
    }

    /** A transform filters long stretches of records, including the last one. */
    private boolean isFiltered(long sequence) {
      return filters && (sequence / 10 % 2 == 1 || sequence > 35);
    }

    private boolean isFiltered(SourceRecord record) {
      return isFiltered(SourceRig.sequences(record).getFirst());
    }

    List<Long> wanted(long messageCount) {
      return messages.stream()
          .limit(messageCount)
          .flatMapToLong(LongStream::of)
          .filter(sequence -> !isFiltered(sequence))
          .boxed()
          .toList();
    }

    void run() {
      rig = new SourceRig(offsets, keys);
      peer = rig.link.connect("a", 1, 0);
      try {
        for (int step = 0; step < 150; step++) {
          switch (random.nextInt(20)) {
            case 0 -> crash();
            case 1 -> reconnect();
            case 2, 3, 4, 5 -> confirmSome();
            case 6, 7, 8, 9, 10, 11 -> poll(true);
            default -> send();
          }
          checkAcknowledgements();
        }
        finish();
      } finally {
        rig.close();
      }
    }

    private void finish() {
      for (int round = 0; acknowledged < MESSAGES; round++) {
        assertThat(round).as("rounds until all is acknowledged").isLessThan(500);
        send();
        if (peer.position == MESSAGES && round % 10 == 0 && !filters) {
          // This ends the open record without waiting for samples.linger.ms.
          reconnect();
        }
        poll(false);
        confirmSome();
        checkAcknowledgements();
      }
    }

    private void checkAcknowledgements() {
      if (peer.acknowledged > acknowledged) {
        acknowledged = peer.acknowledged;
        assertThat(new HashSet<>(topic).containsAll(wanted(acknowledged)))
            .as("acknowledged early")
            .isTrue();
      }
    }

    private void send() {
      boolean windowIsOpen = !filters || peer.position < acknowledged + 4;
      if (peer.resumedAt >= 0 && peer.position < MESSAGES && windowIsOpen) {
        peer.send(message("jsonl", messages.get((int) peer.position)));
      }
    }

    private void poll(boolean mayBeCutShort) {
      for (SourceRecord record : rig.poll()) {
        assertThat(record.headers()).as("headers besides rdma.run").hasSize(1);
        if (!exactlyOnce && isFiltered(record)) {
          rig.task.commitRecord(record, null);
        } else {
          unconfirmed.add(record);
          offsetOrder.add(record);
        }
        if (mayBeCutShort && random.nextInt(25) == 0) {
          confirmSome();
          if (random.nextBoolean()) {
            crash();
            return;
          }
        }
      }
    }

    private void confirmSome() {
      if (exactlyOnce) {
        commitTransaction();
        return;
      }
      Collections.shuffle(unconfirmed, random);
      for (int n = random.nextInt(6); n > 0 && !unconfirmed.isEmpty(); n--) {
        SourceRecord record = unconfirmed.removeLast();
        topic.addAll(SourceRig.sequences(record));
        rig.confirm(List.of(record));
      }
      while (!offsetOrder.isEmpty()
          && !unconfirmed.contains(offsetOrder.peek())
          && random.nextBoolean()) {
        offsets.store(offsetOrder.remove());
      }
    }

    /** Like the worker, it confirms filtered records only along with one that was kept. */
    private void commitTransaction() {
      if (!unconfirmed.stream().allMatch(this::isFiltered)) {
        for (SourceRecord record : unconfirmed) {
          if (!isFiltered(record)) {
            topic.addAll(SourceRig.sequences(record));
            offsets.store(record);
          }
          rig.task.commitRecord(record, isFiltered(record) ? null : SourceRig.WRITTEN);
        }
        unconfirmed.clear();
      }
      rig.task.commit();
    }

    private void reconnect() {
      peer.disconnect();
      peer = rig.link.connect("a", 1, acknowledged);
    }

    private void crash() {
      rig.close();
      unconfirmed.clear();
      offsetOrder.clear();
      rig = new SourceRig(offsets, keys);
      peer = rig.link.connect("a", 1, acknowledged);
    }
  }
}
