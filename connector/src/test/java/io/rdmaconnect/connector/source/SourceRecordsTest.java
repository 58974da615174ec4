package io.rdmaconnect.connector.source;

import static io.rdmaconnect.connector.Fixtures.frame;
import static io.rdmaconnect.connector.Fixtures.message;
import static io.rdmaconnect.connector.Fixtures.text;
import static io.rdmaconnect.connector.Fixtures.utf8;
import static io.rdmaconnect.connector.source.SourceRig.RING;
import static io.rdmaconnect.connector.source.SourceRig.header;
import static io.rdmaconnect.connector.source.SourceRig.headers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rdmaconnect.connector.Fixtures;
import io.rdmaconnect.connector.FlakyConverter;
import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.transport.Header;
import io.rdmaconnect.transport.LinkException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SourceRecordsTest {
  private static byte[] encode(String format, String signals, Sample sample) {
    var bytes = new ByteSink();
    FormatSettings.of(format, signals).newCodec().encode(sample, bytes);
    return bytes.toByteArray();
  }

  @Test
  void aSampleIsAStructKeyedByItsStreamAndTimedByItsArrival() {
    try (var rig = new SourceRig("topic=lab.${stream}")) {
      rig.connect("192.0.2.7", 0, 0).send(frame(7));

      SourceRecord record = rig.deliver().getFirst();

      assertThat(record.topic()).isEqualTo("lab.192.0.2.7");
      assertThat(record.key()).isEqualTo("192.0.2.7");
      assertThat(record.timestamp()).isEqualTo(1_700_000_000_123L);
      assertThat(record.valueSchema().name()).isEqualTo("io.rdmaconnect.Sample");
      assertThat(record.value())
          .isEqualTo(
              new Struct(record.valueSchema())
                  .put("sequence", 7L)
                  .put("origin_ns", 1_000_000_007L)
                  .put("received_ns", FakeInbound.ARRIVAL_NANOS)
                  .put("values", List.of(7.5)));
    }
  }

  @Test
  void namedSignalsAreOptionalFieldsWithTheirUnits() {
    String signals = "u a:float:kV,tap:integer,on:boolean,z:complex:ohm";
    var sample =
        new Sample().addFloat(-0.0).addInteger(Long.MIN_VALUE).addBoolean(true).addComplex(1, -2);
    try (var rig = new SourceRig("signals=" + signals)) {
      rig.connect("a", 0, 0).send(encode("villas.infiniband", signals, sample));

      var value = (Struct) rig.deliver().getFirst().value();

      value.validate();
      assertThat(value.schema().fields())
          .extracting(Field::name)
          .containsExactly("sequence", "origin_ns", "received_ns", "u a", "tap", "on", "z");
      assertThat(value.get("u a")).isEqualTo(-0.0);
      assertThat(value.get("tap")).isEqualTo(Long.MIN_VALUE);
      assertThat(value.get("on")).isEqualTo(true);
      assertThat(value.getStruct("z").get("imag")).isEqualTo(-2.0);
      assertThat(value.schema().field("u a").schema().parameters()).containsEntry("unit", "kV");
      assertThat(value.schema().fields().subList(3, 7)).allMatch(it -> it.schema().isOptional());
    }
  }

  @ParameterizedTest
  @CsvSource({"2f,values", "1f1i,signal1"})
  void unnamedSignalsAreAnArrayOnlyIfAllAreFloats(String signals, String lastField) {
    try (var rig = new SourceRig("signals=" + signals)) {
      rig.connect("a", 0, 0)
          .send(encode("villas.infiniband", signals, new Sample().addFloat(1).addInteger(2)));

      assertThat(rig.deliver().getFirst().valueSchema().fields().getLast().name())
          .isEqualTo(lastField);
    }
  }

  static List<String> formats() {
    return Formats.sampleFormats();
  }

  @ParameterizedTest
  @MethodSource("formats")
  void readsEveryFormatWithNoFalseMarks(String format) {
    try (var rig = new SourceRig("format=" + format, "signals=1f")) {
      var peer = rig.connect("a", 0, 0);
      LongStream.range(0, 3).forEach(n -> peer.send(encode(format, "1f", Fixtures.sample(n))));

      List<SourceRecord> records = rig.deliver();

      assertThat(records).flatExtracting(SourceRig::sequences).containsExactly(0L, 1L, 2L);
      assertThat(((Struct) records.getLast().value()).get("values")).isEqualTo(List.of(2.5));
      assertThat(records).allMatch(record -> record.headers().size() == 1);
    }
  }

  @Test
  void bytesKeepTheirKeyTimeAndHeadersButCannotForgeAMark() {
    try (var rig = new SourceRig(RING, "format=bytes")) {
      var headers =
          List.of(
              new Header("text", utf8("é")),
              new Header("binary", new byte[] {-1}),
              new Header("none", null),
              new Header("rdma.gap", utf8("9")));
      rig.connect("a", 5, 0)
          .send(utf8("k"), new byte[] {1, 2}, headers, 42)
          .send(new byte[0])
          .send(null);

      List<SourceRecord> records = rig.deliver();

      assertThat(records).extracting(SourceRecord::key).containsExactly("k", "a", "a");
      assertThat(records)
          .extracting(SourceRecord::value)
          .containsExactly(new byte[] {1, 2}, new byte[0], null);
      assertThat(records.getLast().valueSchema()).isNull();
      assertThat(records.getFirst().headers())
          .extracting(it -> it.key())
          .containsExactly("rdma.run", "rdma.origin.ns", "text", "binary", "none");
      assertThat(header(records.getFirst(), "text")).isEqualTo("é");
      assertThat(header(records.getFirst(), "binary")).isEqualTo(new byte[] {-1});
      assertThat(header(records.getFirst(), "rdma.origin.ns")).isEqualTo(42L);
    }
  }

  @Test
  void byteArrayConvertersGetBytes() {
    String converter = "org.apache.kafka.connect.converters.ByteArrayConverter";
    try (var rig =
        new SourceRig(
            RING, "format=bytes", "key.converter=" + converter, "header.converter=" + converter)) {
      rig.connect("a", 5, 0).send(new byte[] {-1}, utf8("v"), List.of(), 1).send(utf8("v"));

      List<SourceRecord> records = rig.deliver();

      assertThat(records).extracting(SourceRecord::key).containsExactly(new byte[] {-1}, utf8("a"));
      assertThat(header(records.getFirst(), "rdma.run")).isEqualTo(utf8("5"));
    }
  }

  @Test
  void aKeyThatIsNoTextIsRejectedRatherThanChanged() {
    try (var rig = new SourceRig(RING, "format=bytes", "error.topic=bad")) {
      rig.connect("a", 5, 0).send(new byte[] {-1}, utf8("v"), List.of(), 1);

      assertThat(header(rig.deliver().getFirst(), "rdma.reason"))
          .asString()
          .contains("key.type=bytes");
    }
  }

  @Test
  void aRejectedFrameIsKeptWithItsReason() {
    try (var rig = new SourceRig("error.topic=bad.${stream}", "signals=2f")) {
      rig.connect("a", 0, 0).send(frame(0)).sendOversized();

      List<SourceRecord> records = rig.deliver();

      assertThat(records).extracting(SourceRecord::topic).containsExactly("bad.a", "bad.a");
      assertThat(records).extracting(SourceRecord::value).containsExactly(frame(0), new byte[0]);
      assertThat(header(records.getFirst(), "rdma.reason"))
          .asString()
          .contains("1 values", "signals lists 2");
      assertThat(header(records.getLast(), "rdma.reason")).isEqualTo("The frame is too long.");
      assertThat(header(records.getFirst(), "rdma.peer")).isEqualTo("192.0.2.7:40000");
      assertThat(rig.account("a")).containsExactly(2L, 0L, 0L, 2L, 0L);
    }
  }

  @Test
  void aMessageWithOneBadSampleIsRejectedWhole() {
    try (var rig = new SourceRig("format=jsonl")) {
      String complex = "{\"sequence\":1,\"origin_ns\":0,\"values\":[{\"real\":1,\"imag\":1}]}\n";
      rig.connect("a", 0, 0).send(utf8(text(message("jsonl", 0)) + complex));

      assertThat(rig.deliver()).isEmpty();
      assertThat(rig.account("a")).containsExactly(1L, 0L, 0L, 1L, 0L);
    }
  }

  @Property(seed = "20240611", tries = 200)
  void noBytesFailTheTaskOrUnbalanceTheAccount(
      @ForAll List<byte[]> messages, @ForAll @IntRange(max = 99) int pick) {
    String format = formats().get(pick % formats().size());
    try (var rig = new SourceRig(RING, "format=" + format, "signals=1f", "error.topic=bad")) {
      var peer = rig.connect("a", 1, 0);
      messages.forEach(peer::send);

      rig.deliver();

      assertThat(peer.acknowledged).isEqualTo(messages.size());
      assertThat(rig.ofStream("a", "Delivered") + rig.ofStream("a", "Rejected"))
          .isEqualTo(messages.size());
    }
  }

  @Test
  void groupsSamplesAndStartsANewRecordAtAGap() {
    try (var rig = new SourceRig("samples.per.record=3", "samples.linger.ms=60000")) {
      var peer = rig.connect("a", 0, 0);
      LongStream.of(0, 1, 2, 3, 6, 7).forEach(n -> peer.send(frame(n)));
      peer.disconnect();

      List<SourceRecord> records = rig.deliver();

      assertThat(records)
          .extracting(SourceRig::sequences)
          .containsExactly(List.of(0L, 1L, 2L), List.of(3L), List.of(6L, 7L));
      assertThat(headers(records, "rdma.gap")).containsExactly(null, null, 2L);
      assertThat(records.getFirst().valueSchema().type()).isEqualTo(Schema.Type.ARRAY);
      assertThat(rig.account("a")).containsExactly(6L, 6L, 0L, 0L, 0L);
    }
  }

  @Test
  void aShortGroupLeavesAfterItsWaitAndIsNotAcknowledgedBefore() {
    try (var rig = new SourceRig(RING, "samples.per.record=100", "samples.linger.ms=150")) {
      var peer = rig.connect("a", 1, 0).send(frame(0)).send(frame(1));
      long start = System.nanoTime();
      List<SourceRecord> records = new ArrayList<>();

      await().pollInSameThread().pollDelay(Duration.ZERO).until(() -> records.addAll(rig.poll()));

      assertThat(Duration.ofNanos(System.nanoTime() - start))
          .isGreaterThanOrEqualTo(Duration.ofMillis(150));
      assertThat(records).extracting(SourceRig::sequences).containsExactly(List.of(0L, 1L));
      assertThat(peer.acknowledged).isZero();
    }
  }

  @Test
  void aConverterReadsTheLinksBytes() {
    try (var rig =
        new SourceRig(
            RING,
            "format=converter",
            "format.converter=" + JsonConverter.class.getName(),
            "format.converter.schemas.enable=false")) {
      rig.connect("a", 1, 0).send(utf8("{oops")).send(utf8("{\"state\":\"open\"}"));

      List<SourceRecord> records = rig.deliver();

      assertThat(records).extracting(SourceRecord::value).containsExactly(Map.of("state", "open"));
      assertThat(headers(records, "rdma.gap")).containsExactly(1L);
    }
  }

  @Test
  void aConverterThatIsDownHoldsMessagesBackInOrder() {
    try (var rig =
        new SourceRig(
            RING, "format=converter", "format.converter=" + FlakyConverter.class.getName())) {
      var peer = rig.connect("a", 1, 0).send(utf8("one")).send(utf8("two"));
      FlakyConverter.DOWN.set(true);
      try {
        assertThat(rig.poll()).isEmpty();
        assertThat(rig.poll()).isEmpty();
      } finally {
        FlakyConverter.DOWN.set(false);
      }
      assertThat(peer.acknowledged).isZero();
      assertThat(rig.account("a")).containsExactly(2L, 0L, 0L, 0L, 2L);

      assertThat(rig.deliver()).extracting(SourceRecord::value).containsExactly("one", "two");
      assertThat(peer.acknowledged).isEqualTo(2);
    }
  }

  @Test
  void aFailedLinkFailsTheTaskOnlyAfterItsLastRecords() {
    try (var rig = new SourceRig("samples.per.record=5", "samples.linger.ms=60000")) {
      rig.connect("a", 0, 0).send(frame(0));
      assertThat(rig.poll()).isEmpty();
      rig.link.failure = LinkException.permanent("libibverbs is missing. Install rdma-core.");

      assertThat(rig.poll()).hasSize(1);
      assertThatThrownBy(rig::poll)
          .isExactlyInstanceOf(ConnectException.class)
          .hasMessage("libibverbs is missing. Install rdma-core.");
    }
  }

  @Test
  void pollWaitsWellUnderTheWorkersTimeForStopping() {
    try (var rig = new SourceRig()) {
      rig.poll();

      assertThat(rig.link.longestWait).isBetween(Duration.ofMillis(1), Duration.ofSeconds(1));
    }
  }

  @Test
  void stopsAfterAStartThatThrew() {
    var task = new RdmaSourceTask();
    task.initialize(new StoredOffsets());

    assertThatThrownBy(() -> task.start(Map.of())).hasMessageContaining("topic: ");
    assertThatCode(task::stop).doesNotThrowAnyException();
  }
}
