package io.rdmaconnect.connector.source;

import static io.rdmaconnect.connector.Fixtures.frame;
import static io.rdmaconnect.connector.Fixtures.message;
import static io.rdmaconnect.connector.Fixtures.utf8;
import static io.rdmaconnect.connector.source.SourceRig.RING;
import static io.rdmaconnect.connector.source.SourceRig.header;
import static io.rdmaconnect.connector.source.SourceRig.headers;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.connector.Fixtures;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class SourceAccountingTest {
  private static FakeInbound.Peer send(FakeInbound.Peer peer, long... sequences) {
    LongStream.of(sequences).forEach(n -> peer.send(frame(n)));
    return peer;
  }

  @Test
  void tellsGapsRepeatsAndRestartsApart() {
    try (var rig = new SourceRig()) {
      send(rig.connect("a", 0, 0), 5, 6, 10, 10, 9, 11, 0, 1);

      List<SourceRecord> records = rig.deliver();

      assertThat(headers(records, "rdma.gap"))
          .containsExactly(null, null, 3L, null, null, null, null, null);
      assertThat(headers(records, "rdma.repeat"))
          .containsExactly(null, null, null, true, true, null, null, null);
      List<Object> runs = headers(records, "rdma.run");
      assertThat(runs.subList(0, 6)).containsOnly(runs.getFirst());
      assertThat(runs.subList(6, 8)).containsOnly(runs.getLast()).doesNotContain(runs.getFirst());
      assertThat(List.of("Gaps", "MissingSamples", "Repeats", "Restarts"))
          .extracting(name -> rig.ofStream("a", name))
          .containsExactly(1L, 3L, 2L, 1L);
    }
  }

  @Test
  void aCountThatStartsOverWithinARingsRunChangesTheHeaderButNotTheRun() {
    try (var rig = new SourceRig(RING)) {
      send(rig.connect("a", 70, 0), 0, 1, 0);

      List<SourceRecord> records = rig.deliver();

      assertThat(headers(records, "rdma.run")).containsExactly(70L, 70L, 71L);
      assertThat(records.getLast().sourceOffset())
          .isEqualTo(Map.of("run", 70L, "position", 3L, "sequence", 0L, "restarts", 1L));
    }
  }

  @Test
  void twoSendersOnOneHostDoNotDisturbEachOtherEvenAcrossReconnects() {
    try (var rig = new SourceRig()) {
      var low = rig.connect("host", 0, 0);
      var high = rig.connect("host", 0, 0);
      send(low, 0);
      send(high, 9000);
      send(low, 1).disconnect();
      send(high, 9001).disconnect();
      send(rig.link.connect("host", 0, 0), 9005);
      send(rig.link.connect("host", 0, 0), 2);

      List<SourceRecord> records = rig.deliver();

      assertThat(headers(records, "rdma.gap")).containsExactly(null, null, null, null, 3L, null);
      List<Object> runs = headers(records, "rdma.run");
      Object lowRun = runs.get(0);
      Object highRun = runs.get(1);
      assertThat(lowRun).isNotEqualTo(highRun);
      assertThat(runs).containsExactly(lowRun, highRun, lowRun, highRun, highRun, lowRun);
    }
  }

  @Test
  void aSenderThatComesBackWithALowerCountHasStartedOver() {
    try (var rig = new SourceRig()) {
      send(rig.connect("a", 0, 0), 7, 8).disconnect();
      send(rig.link.connect("a", 0, 0), 3, 4);

      List<SourceRecord> records = rig.deliver();

      assertThat(headers(records, "rdma.repeat")).containsOnlyNulls();
      assertThat(header(records.get(2), "rdma.run"))
          .isNotEqualTo(header(records.get(1), "rdma.run"));
      assertThat(rig.ofStream("a", "Restarts")).isEqualTo(1);
    }
  }

  @Test
  void theGapAcrossATaskRestartIsReportedAsAnEstimate() {
    var offsets = new StoredOffsets();
    SourceRecord last;
    try (var rig = new SourceRig(offsets)) {
      send(rig.connect("a", 0, 0), 0, 1);
      last = rig.deliver().getLast();
      offsets.store(last);
    }
    try (var rig = new SourceRig(offsets)) {
      send(rig.connect("a", 0, 0), 10, 12);

      List<SourceRecord> records = rig.deliver();

      assertThat(headers(records, "rdma.gap")).containsExactly(8L, 1L);
      assertThat(headers(records, "rdma.gap.estimated")).containsExactly(true, null);
      assertThat(headers(records, "rdma.run")).containsOnly(header(last, "rdma.run"));
    }
  }

  @Test
  void aThirtyTwoBitSequenceWrapsWithoutAGap() {
    try (var rig = new SourceRig("format=villas.binary")) {
      rig.connect("a", 0, 0).send(message("villas.binary", 0xFFFF_FFFEL, 0xFFFF_FFFFL, 0, 2));

      List<SourceRecord> records = rig.deliver();

      assertThat(headers(records, "rdma.gap")).containsExactly(null, null, null, 1L);
      assertThat(rig.ofStream("a", "Restarts")).isZero();
    }
  }

  @Test
  void withNoSequenceTheGapIsWhatWasDroppedOrRejected() {
    try (var rig = new SourceRig("format=bytes")) {
      rig.connect("a", 0, 0)
          .send(utf8("x"))
          .drop(4)
          .sendOversized()
          .send(utf8("y"))
          .send(utf8("z"));

      assertThat(headers(rig.deliver(), "rdma.gap")).containsExactly(null, 5L, null);
      assertThat(rig.account("a")).containsExactly(8L, 3L, 4L, 1L, 0L);
    }
  }

  @Property(seed = "7719", tries = 200)
  void theGapsAddUpToWhatIsMissing(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 5) int perRecord) {
    var random = new Random(seed);
    try (var rig = new SourceRig("samples.per.record=" + perRecord)) {
      var peer = send(rig.connect("a", 0, 0), 0);
      for (long n = 1; n < 100; n++) {
        switch (random.nextInt(12)) {
          case 0 -> peer.drop(1);
          case 1 -> peer.send(new byte[3]);
          case 2 -> {
            peer.disconnect();
            peer = rig.link.connect("a", 0, 0);
          }
          default -> send(peer, n);
        }
      }
      send(peer, 100).disconnect();

      long next = 0;
      for (SourceRecord record : rig.deliver()) {
        next += header(record, "rdma.gap") instanceof Long gap ? gap : 0;
        for (long sequence : SourceRig.sequences(record)) {
          assertThat(sequence).isEqualTo(next++);
        }
      }
      assertThat(next).isEqualTo(101);
      assertThat(rig.ofStream("a", "InFlight")).isZero();
      assertThat(rig.ofStream("a", "Samples") + rig.ofStream("a", "MissingSamples")).isEqualTo(101);
    }
  }

  @Test
  void forgetsIdleNamesButNotTheirShareOfTheTotals() {
    int names = Connections.MAX_IDLE_NAMES + 10;
    try (var rig = new SourceRig()) {
      for (int n = 0; n < names; n++) {
        send(rig.link.connect("peer" + n, 0, 0), 0).disconnect();
      }
      rig.deliver();
      rig.link.counters.clear();

      assertThat(Fixtures.beans()).hasSize(Connections.MAX_IDLE_NAMES + 1);
      assertThat(rig.ofTask("Received")).isEqualTo((long) names);
      assertThat(rig.ofTask("Delivered")).isEqualTo((long) names);

      send(rig.connect("peer" + (names - 1), 0, 0), 1, 2);
      rig.deliver();
      assertThat(rig.account("peer" + (names - 1))).containsExactly(2L, 2L, 0L, 0L, 0L);
    }
  }

  @Test
  void publishesAnyNameAndLeavesNothingBehind() {
    String name = "a,b=\"c\"*?:\\";
    var rig = new SourceRig();
    try (rig) {
      send(rig.connect(name, 0, 0), 0);
      rig.deliver();

      assertThat(rig.ofStream(name, "Bytes")).isEqualTo(32);
      assertThat(rig.ofStream(name, "LatencyCount")).isEqualTo(1);
      assertThat(rig.ofTask("LinkState")).isEqualTo("WAITING");
      assertThat(rig.ofTask("LinkDetail")).isEqualTo("Waiting for a peer.");
      assertThat(rig.ofTask("BufferFill")).isEqualTo(0.25);
    }
    assertThat(Fixtures.beans()).isEmpty();
    assertThat(rig.link.closed).isTrue();
  }

  @Test
  void aTaskThatStopsLateLeavesItsSuccessorsMetrics() {
    var slow = new SourceRig();
    try (var successor = new SourceRig()) {
      send(successor.connect("a", 0, 0), 0);

      slow.close();

      assertThat(successor.ofTask("Received")).isEqualTo(1L);
    }
  }
}
