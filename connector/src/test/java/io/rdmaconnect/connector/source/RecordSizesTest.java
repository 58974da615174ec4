package io.rdmaconnect.connector.source;

import static io.rdmaconnect.connector.source.SourceRig.RING;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No record passes Kafka's limit, and the records in flight are bounded in bytes. */
class RecordSizesTest {
  @Property(seed = "12", tries = 100)
  void aRecordOfSamplesClosesBelowTheLimitWhateverItsValues(
      @ForAll long seed, @ForAll boolean columns) {
    var random = new Random(seed);
    String signals =
        List.of("", "9f", "Spannung_ü:float:kV,z:complex,n:integer,on:boolean")
            .get(random.nextInt(3));
    int limit = 3000 + random.nextInt(30_000);
    var json = new JsonConverter();
    json.configure(Map.of(), false);
    try (var rig =
        new SourceRig(
            RING,
            "signals=" + signals,
            "samples.per.record=10000",
            "samples.layout=" + (columns ? "columns" : "rows"),
            "samples.linger.ms=0",
            "producer.override.max.request.size=" + limit)) {
      FakeInbound.Peer peer = rig.connect("rig", 1, 0);
      for (int i = 0; i < 400; i++) {
        peer.send(widest(signals, Long.MIN_VALUE + i));
      }

      List<SourceRecord> records = rig.deliver();

      assertThat(records).flatExtracting(SourceRig::sequences).hasSize(400);
      assertThat(records)
          .extracting(it -> json.fromConnectData("t", it.valueSchema(), it.value()).length)
          .allMatch(bytes -> bytes < limit - RecordSizes.OVERHEAD_BYTES)
          .anyMatch(bytes -> bytes > limit / 2);
    }
  }

  /** A frame whose numbers are as long in JSON as any can be. */
  private static byte[] widest(String signals, long sequence) {
    Sample sample =
        new Sample().setSequence(sequence).setOriginNanos(Long.MIN_VALUE / 4 * (sequence % 3));
    double longest = -2.2250738585072014E-308;
    if (signals.contains(":")) {
      sample.addFloat(longest).addComplex(-1.1754944E-38f, -1.1754944E-38f);
      sample.addInteger(Long.MIN_VALUE).addBoolean(false);
    } else {
      for (int i = 0; i < 9; i++) {
        sample.addFloat(longest);
      }
    }
    var bytes = new ByteSink();
    FormatSettings.of("villas.infiniband", signals).newCodec().encode(sample, bytes);
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @CsvSource({
    "700000, false, poll.max.records=9",
    "800000, true, poll.max.records=9",
    "800000, false, value.converter=org.apache.kafka.connect.converters.ByteArrayConverter",
    "2000000, true, value.converter=ByteArrayConverter",
    "2000000, false, producer.override.max.request.size=3000000",
    "2000000, false, kafka.max.record.bytes=3000000",
  })
  void aMessageIsRejectedOnlyIfItsConvertedRecordPassesTheLimit(
      int bytes, boolean rejected, String key) {
    try (var rig = new SourceRig(RING, "format=bytes", key)) {
      FakeInbound.Peer peer = rig.connect("rig", 1, 0).send(new byte[bytes]).send(new byte[1]);

      assertThat(rig.deliver()).hasSize(rejected ? 1 : 2);
      assertThat(peer.acknowledged).isEqualTo(2);
      assertThat(peer.told.reason().contains("producer.override.max.request.size"))
          .isEqualTo(rejected);
    }
  }

  @Test
  void aKeyThatJsonWouldMakeSixTimesAsLongIsRejected() {
    try (var rig = new SourceRig(RING, "format=bytes")) {
      FakeInbound.Peer peer =
          rig.connect("rig", 1, 0).send(new byte[200_000], new byte[1], List.of(), 0);

      assertThat(rig.deliver()).isEmpty();
      assertThat(peer.told.count()).isOne();
    }
  }

  @Test
  void theTaskTakesNoMoreOnceItsUnconfirmedBytesAreUsed() {
    try (var rig = new SourceRig(RING, "format=bytes", "max.unconfirmed.bytes=2000000")) {
      FakeInbound.Peer peer = rig.connect("rig", 1, 0);
      for (int i = 0; i < 200; i++) {
        peer.send(new byte[40_000]);
      }

      List<SourceRecord> first = rig.poll();

      assertThat(first).hasSizeBetween(45, 50);
      assertThat(rig.poll()).isEmpty();
      rig.confirm(first);
      assertThat(rig.deliver()).hasSize(200 - first.size());
    }
  }

  @Test
  void recordsThatAreBeingFilledCountTooAndCannotBlockTheTask() {
    try (var rig =
        new SourceRig(
            RING,
            "samples.per.record=100000",
            "samples.linger.ms=60000",
            "kafka.max.record.bytes=1000000000",
            "max.unconfirmed.bytes=1048576")) {
      FakeInbound.Peer peer = rig.connect("rig", 1, 0);
      for (int i = 0; i < 20_000; i++) {
        peer.send(widest("", i));
      }

      assertThat(rig.deliver())
          .hasSizeGreaterThan(1)
          .allMatch(it -> SourceRig.sequences(it).size() < 10_000);
    }
  }
}
