package io.rdmaconnect.connector.source;

import static io.rdmaconnect.connector.Fixtures.utf8;
import static io.rdmaconnect.connector.source.SourceRig.RING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.connector.Fixtures;
import io.rdmaconnect.connector.worker.WorkerView;
import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.transport.Description;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/** The source with {@code samples.layout=columns}. */
class SourceBlocksTest {
  private static final String[] BLOCKS = {
    RING, "samples.layout=columns", "samples.per.record=3", "samples.linger.ms=0"
  };

  private static SourceRig rig(String... keys) {
    return new SourceRig(Fixtures.with(BLOCKS, keys));
  }

  private static Map<String, String> config(String... keys) {
    return Fixtures.config(
        Map.of("name", "in", "topic", "t", "rdma.listen", "192.0.2.1:1337"),
        Fixtures.with(BLOCKS, keys));
  }

  private static byte[] frame(String signals, Sample sample) {
    var bytes = new ByteSink();
    FormatSettings.of("villas.infiniband", signals).newCodec().encode(sample, bytes);
    return bytes.toByteArray();
  }

  @Test
  void aBlockHasItsFirstSamplesNumbersAndAnArrayForEachSignal() {
    String signals = "u:float:V,tap:integer,on:boolean,z:complex";
    var json = new JsonConverter();
    json.configure(Map.of("schemas.enable", false), false);
    try (var rig = rig("signals=" + signals)) {
      FakeInbound.Peer peer = rig.connect("rig", 1, 0);
      for (int n = 0; n < 2; n++) {
        var sample = new Sample().setSequence(7 + n).setOriginNanos(700 + 100L * n);
        peer.send(
            frame(signals, sample.addFloat(n).addInteger(-n).addBoolean(n == 1).addComplex(n, 2)));
      }

      SourceRecord record = rig.deliver().getFirst();

      ((Struct) record.value()).validate();
      assertThat(record.valueSchema().name()).isEqualTo("io.rdmaconnect.SampleBlock");
      assertThat(record.valueSchema().field("u").schema().parameters()).containsEntry("unit", "V");
      assertThat(
              Fixtures.text(json.fromConnectData("t", record.valueSchema(), record.value()))
                  .replace('"', '\''))
          .startsWith("{'sequence':7,'origin_ns':700,'received_ns':")
          .endsWith(
              ",'sample_count':2,'origin_offsets_ns':[0,100],'u':[0.0,1.0],'tap':[0,-1],"
                  + "'on':[false,true],'z':[{'real':0.0,'imag':2.0},{'real':1.0,'imag':2.0}]}");
      assertThat(peer.acknowledged).isEqualTo(2);
    }
  }

  @Test
  void samplesWithNoTimeKeepTheirOwnTimesOfArrival() {
    try (var rig = rig("signals=1f")) {
      FakeInbound.Peer peer = rig.connect("rig", 1, 0);
      for (int n = 0; n < 3; n++) {
        peer.send(frame("1f", new Sample().setSequence(n).addFloat(n)));
      }

      assertThat(rig.deliver())
          .map(it -> ((Struct) it.value()).getInt64("received_ns") - FakeInbound.ARRIVAL_NANOS)
          .containsExactly(0L, 1L, 2L);
    }
  }

  @Test
  void aGapARepeatAndARestartEachEndABlock() {
    try (var rig = rig()) {
      FakeInbound.Peer peer = rig.connect("rig", 1, 0);
      LongStream.of(1, 2, 3, 4, 6, 7, 6, 8, 9, 0, 1).forEach(n -> peer.send(Fixtures.frame(n)));

      List<SourceRecord> records = rig.deliver();

      assertThat(records)
          .extracting(it -> SourceRig.sequences(it).toString())
          .containsExactly("[1, 2, 3]", "[4]", "[6, 7]", "[6]", "[8, 9]", "[0, 1]");
      assertThat(SourceRig.headers(records, "rdma.gap"))
          .map(it -> it != null)
          .containsExactly(false, false, true, false, false, false);
      assertThat(SourceRig.headers(records, "rdma.repeat"))
          .map(it -> it != null)
          .containsExactly(false, false, false, true, false, false);
      assertThat(rig.account("rig")).containsExactly(11L, 11L, 0L, 0L, 0L);
    }
  }

  @Test
  void aSequenceThatWrapsEndsABlockWithNoGap() {
    try (var rig = rig("format=villas.binary")) {
      rig.connect("rig", 1, 0).send(Fixtures.message("villas.binary", 0xFFFF_FFFFL, 0, 1));

      List<SourceRecord> records = rig.deliver();

      assertThat(records)
          .map(SourceRig::sequences)
          .containsExactly(List.of(0xFFFF_FFFFL), List.of(0L, 1L));
      assertThat(SourceRig.headers(records, "rdma.gap")).containsOnlyNulls();
    }
  }

  @Test
  void aTimeTooFarFromTheFirstEndsABlock() {
    try (var rig = rig()) {
      rig.connect("rig", 1, 0)
          .send(frame("", Fixtures.sample(0).setOriginNanos(-5_000_000_000_000_000_000L)))
          .send(frame("", Fixtures.sample(1).setOriginNanos(5_000_000_000_000_000_000L)));

      assertThat(rig.deliver()).map(SourceRig::sequences).containsExactly(List.of(0L), List.of(1L));
    }
  }

  @Test
  void samplesWithNoSequenceOrTimeGoByPositionAndAnotherWidthEndsABlock() {
    try (var rig = rig("format=json")) {
      rig.connect("rig", 1, 0)
          .together()
          .send(utf8("[{\"data\":[1.0]}]"))
          .send(utf8("[{\"data\":[2.0]}]"))
          .send(utf8("[{\"data\":[3.0,4.0]}]"));

      List<SourceRecord> records = rig.deliver();

      assertThat(records).map(SourceRig::sequences).containsExactly(List.of(0L, 1L), List.of(2L));
      var first = (Struct) records.getFirst().value();
      assertThat(first.<Long>getArray("origin_offsets_ns")).containsExactly(0L, 0L);
      assertThat(first.<Double>getArray("signal0")).containsExactly(1.0, 2.0);
      assertThat(((Struct) records.getLast().value()).<Double>getArray("signal1"))
          .containsExactly(4.0);
    }
  }

  @Test
  void withRunsARecordOfAFormatWithNoSequenceSaysWhereInItsMessageItStarts() {
    assertThat(indexes("runs.topic=runs")).containsExactly(0L, 1L, 2L, 1L, 2L);
    assertThat(indexes("runs.topic=runs", "samples.layout=rows", "samples.per.record=2"))
        .containsExactly(0L, 2L, 1L);
    assertThat(indexes()).hasSize(5).containsOnlyNulls();
  }

  private static List<Object> indexes(String... keys) {
    try (var rig = rig(Fixtures.with(new String[] {"format=json"}, keys))) {
      byte[] message = utf8("[{\"data\":[1.0]},{\"data\":[1.0]},{\"data\":[1.0]}]");
      rig.connect("rig", 1, 0).together().send(message).send(message);
      return SourceRig.headers(
          rig.deliver().stream().filter(it -> it.topic().equals("samples")).toList(), "rdma.index");
    }
  }

  @Test
  void aBlockThatEndsWithinAMessageHasTheOffsetAndCountsOfItsRows() {
    assertThat(offsets("columns")).isEqualTo(offsets("rows"));
    assertThat(offsets("columns").getFirst().toString()).contains("sample=3", "samples=3");
  }

  private static List<Map<String, ?>> offsets(String layout) {
    try (var rig = rig("format=villas.binary", "runs.topic=runs", "samples.layout=" + layout)) {
      rig.connect("rig", 1, 0).send(Fixtures.message("villas.binary", 0, 1, 2, 3, 6));
      return rig.deliver().stream()
          .filter(record -> record.topic().equals("samples"))
          .<Map<String, ?>>map(SourceBlocksTest::untimedOffset)
          .toList();
    }
  }

  private static Map<String, ?> untimedOffset(SourceRecord record) {
    Map<String, ?> offset = new HashMap<>(record.sourceOffset());
    offset.remove("started_ns");
    return offset;
  }

  @Test
  void oneSampleARecordStaysASample() {
    try (var rig = rig("samples.per.record=1")) {
      rig.connect("rig", 1, 0).send(Fixtures.frame(0));

      assertThat(rig.deliver().getFirst().valueSchema().name()).isEqualTo("io.rdmaconnect.Sample");
    }
  }

  @Test
  void aSampleWhoseBlockKafkaWouldRefuseIsRejected() {
    try (var rig = rig("kafka.max.record.bytes=3000")) {
      var wide = new Sample();
      LongStream.range(0, 100).forEach(wide::addFloat);
      FakeInbound.Peer peer =
          rig.connect("rig", 1, 0).send(frame("", wide)).send(Fixtures.frame(1));

      assertThat(rig.deliver()).map(SourceRig::sequences).containsExactly(List.of(1L));
      assertThat(peer.told.reason()).contains("kafka.max.record.bytes");
    }
  }

  @Test
  void aSignalNamedLikeABlocksOwnFieldIsRefusedOnlyInBlocks() {
    String signals = "signals=sample_count:integer";
    assertThatThrownBy(() -> new SourceDefinition().check(config(signals)))
        .hasMessageContainingAll("'sample_count'", "samples.layout=rows");
    new SourceDefinition().check(config(signals, "samples.layout=rows"));

    var layouts =
        new SampleLayouts(
            SourceConfig.parse(config("signals=peer"), WorkerView.UNKNOWN),
            new ValueConverter(Optional.empty()));
    assertThatThrownBy(() -> layouts.of(Description.of("", Map.of(), "origin_offsets_ns:float")))
        .isInstanceOf(FormatException.class)
        .hasMessageContainingAll("'origin_offsets_ns'", "samples.layout=rows");
  }
}
