package io.rdmaconnect.connector.source;

import static io.rdmaconnect.connector.Fixtures.frame;
import static io.rdmaconnect.connector.source.SourceRig.RING;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.connector.records.RunRecord;
import io.rdmaconnect.connector.records.RunRecord.State;
import io.rdmaconnect.transport.Receipt;
import io.rdmaconnect.transport.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.connect.source.SourceRecord;

/** The counts in a run's last record, on a fake link and worker. */
class RunVerdictTest {
  private static final int MESSAGES = 60;

  private static SourceRig start(StoredOffsets offsets) {
    return new SourceRig(offsets, RING, "runs.topic=runs");
  }

  private static RunRecord verdict(SourceRig rig) {
    List<SourceRecord> records = new ArrayList<>();
    for (int poll = 0; poll < 3; poll++) {
      records.addAll(rig.deliver());
    }
    return RunRecord.of(
        records.stream()
            .filter(record -> record.topic().equals("runs"))
            .toList()
            .getLast()
            .value());
  }

  @Property(seed = "13", tries = 200)
  void theCountsAreExactWhereverTasksDieWithNoOffsetStored(@ForAll long seed) {
    var random = new Random(seed);
    int holeAt = random.nextBoolean() ? 1 + random.nextInt(MESSAGES - 1) : MESSAGES;
    long filtered = random.nextBoolean() ? random.nextInt(holeAt) : -1;
    Receipt held = Receipt.NONE;
    while (true) {
      try (SourceRig rig = start(new StoredOffsets())) {
        FakeInbound.Peer peer = rig.link.connect("rig", 7, held.position());
        peer.receipt = held;
        rig.confirm(rig.poll());
        rig.confirm(rig.poll());
        boolean dies = random.nextInt(4) > 0;
        List<SourceRecord> unconfirmed = new ArrayList<>();
        for (long end = dies ? peer.position + random.nextInt(25) : MESSAGES;
            peer.position < Math.min(end, MESSAGES); ) {
          peer.send(frame(peer.position < holeAt ? peer.position : peer.position + 5));
          for (SourceRecord record : rig.poll()) {
            // A transform acts at once, and so before Kafka has confirmed the records ahead.
            if (record.topic().equals("samples")
                && SourceRig.sequences(record).contains(filtered)) {
              rig.task.commitRecord(record, null);
            } else {
              unconfirmed.add(record);
            }
          }
          if (!unconfirmed.isEmpty() && random.nextBoolean()) {
            rig.confirm(List.of(unconfirmed.removeFirst()));
          }
        }
        if (!dies) {
          rig.confirm(unconfirmed);
          peer.tally(new Tally(true, MESSAGES, 0, 0));
          RunRecord last = verdict(rig);
          RunRecord.Progress verdict = last.progress();
          long missing = (holeAt < MESSAGES ? 5L : 0) + (filtered < 0 ? 0 : 1);
          assertThat(List.of(verdict.state(), verdict.samples(), verdict.missing()))
              .containsExactly(
                  missing == 0 ? State.COMPLETE : State.INCOMPLETE,
                  MESSAGES - (filtered < 0 ? 0L : 1L),
                  missing);
          assertThat(last.place().isResumed()).isEqualTo(held.position() > 0);
          return;
        }
        held = peer.receipt;
      }
    }
  }

  @Example
  void samplesThatASenderDroppedCountOnceIfAGapThenShowsThem() {
    try (SourceRig rig = start(new StoredOffsets())) {
      FakeInbound.Peer peer = rig.connect("rig", 7, 0).send(frame(0));
      peer.tally(new Tally(false, 1, 10, 10));

      peer.send(frame(11)).disconnect();

      assertThat(verdict(rig).progress().missing()).isEqualTo(10);
    }
  }

  @Example
  void aLaterRecordKeepsTheRunsEarlierStart() {
    var identity = new RunRecord.Identity("rig", 7, "", Map.of(), "", 0, "ring");
    var open =
        new RunRecord(
            identity,
            new RunRecord.Place("t", List.of(0), false),
            new RunRecord.Progress(State.OPEN, 100, null, 0L, 1, 0));

    RunRecord stands =
        open.followedBy(open.with(new RunRecord.Progress(State.UNVERIFIED, 500, 900L, 40L, 80, 0)));

    assertThat(stands.progress())
        .isEqualTo(new RunRecord.Progress(State.UNVERIFIED, 100, 900L, 0L, 80, 0));
  }
}
