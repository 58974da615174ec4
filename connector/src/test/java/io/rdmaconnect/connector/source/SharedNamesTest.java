package io.rdmaconnect.connector.source;

import static io.rdmaconnect.connector.Fixtures.frame;
import static io.rdmaconnect.connector.Fixtures.utf8;
import static io.rdmaconnect.connector.source.SourceRig.RING;
import static io.rdmaconnect.connector.source.SourceRig.headers;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.Header;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/** Senders that share a stream's name, and samples that share a stream but not a key. */
class SharedNamesTest {
  @Test
  void twoSendersOnOneHostEachGoOnFromTheirOwnOffset() {
    var offsets = new StoredOffsets();
    List<SourceRecord> before;
    try (var rig = new SourceRig(offsets)) {
      FakeInbound.Peer fast = rig.connect("192.0.2.7", 0, 0);
      FakeInbound.Peer slow = rig.connect("192.0.2.7", 0, 0);
      fast.send(frame(90_000));
      slow.send(frame(10));
      before = rig.deliver();
      before.forEach(offsets::store);
    }

    try (var rig = new SourceRig(offsets)) {
      rig.connect("192.0.2.7", 0, 0).send(frame(11));
      List<SourceRecord> slow = rig.deliver();
      rig.connect("192.0.2.7", 0, 0).send(frame(90_004));
      List<SourceRecord> after = List.of(rig.deliver().getFirst(), slow.getFirst());

      assertThat(headers(after, "rdma.gap")).containsExactly(3L, null);
      assertThat(headers(after, "rdma.run")).isEqualTo(headers(before, "rdma.run"));
      assertThat(after).extracting(SourceRecord::sourcePartition).doesNotHaveDuplicates();
    }
  }

  @Test
  void aSamplesKeyAndHeadersAreKeptOnRequestAndANewKeyStartsARecord() {
    try (var rig =
        new SourceRig(RING, "samples.key=peer", "samples.per.record=9", "samples.linger.ms=0")) {
      rig.connect("rig", 1, 0)
          .send(utf8("a"), frame(0), List.of(new Header("bay", utf8("4"))), 0)
          .send(utf8("a"), frame(1), List.of(), 0)
          .send(utf8("b"), frame(2), List.of(), 0)
          .send(frame(3));

      List<SourceRecord> records = rig.deliver();

      assertThat(records).extracting(SourceRecord::key).containsExactly("a", "b", "rig");
      assertThat(headers(records, "bay")).containsExactly("4", null, null);
      assertThat(SourceRig.sequences(records.getFirst())).containsExactly(0L, 1L);
    }
  }
}
