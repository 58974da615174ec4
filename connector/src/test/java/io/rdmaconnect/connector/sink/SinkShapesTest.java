package io.rdmaconnect.connector.sink;

import static io.rdmaconnect.connector.Fixtures.utf8;
import static io.rdmaconnect.connector.sink.SinkWorker.P0;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.connector.Fixtures;
import io.rdmaconnect.connector.records.SampleStructs;
import io.rdmaconnect.connector.sink.FakeOutbound.Sent;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleBatch;
import io.rdmaconnect.formats.Signals;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SinkShapesTest {
  private static final String MIXED = "u:float:V,tap:integer,on:boolean,z:complex";
  private static final long MILLI = SinkWorker.TIMESTAMP * 1_000_000;

  private final SinkWorker.Topic topic = new SinkWorker.Topic();

  private static JsonConverter json(boolean schemas) {
    var converter = new JsonConverter();
    converter.configure(Map.of("schemas.enable", schemas), false);
    return converter;
  }

  private static Object parse(String json) {
    return json(false).toConnectData("t", utf8(json.replace('\'', '"'))).value();
  }

  private static List<Sent> sent(SinkWorker.Topic topic, String... keys) {
    var link = new FakeOutbound();
    try (var worker = SinkWorker.on(link, topic, keys)) {
      worker.poll();
    }
    return link.held;
  }

  private static Sample decode(String format, String signals, Sent sent) {
    var batch = new SampleBatch();
    FormatSettings.of(format, signals)
        .newCodec()
        .decode(sent.value(), 0, sent.value().length, batch);
    return batch.get(0);
  }

  private static Sample roundTrip(
      Sample sample, String signals, boolean schemas, String sinkSignals) {
    var structs = new SampleStructs(Signals.parse(signals));
    byte[] bytes = json(schemas).fromConnectData("t", structs.schema(), structs.of(sample, 1));
    SchemaAndValue read = json(schemas).toConnectData("t", bytes);
    var topic = new SinkWorker.Topic();
    topic.append(P0, null, read.schema(), read.value());
    return decode("villas.infiniband", signals, sent(topic, "signals=" + sinkSignals).getFirst());
  }

  @Property(seed = "555", tries = 150)
  void theSourcesRecordsComeBackTheSameWithOrWithoutASchema(
      @ForAll long sequence,
      @ForAll double real,
      @ForAll long whole,
      @ForAll boolean flag,
      @ForAll float part) {
    var floats = new Sample().setSequence(sequence).setOriginNanos(5).addFloat(real).addFloat(2);
    var mixed =
        new Sample()
            .setSequence(sequence)
            .setOriginNanos(-5)
            .addFloat(real)
            .addInteger(whole)
            .addBoolean(flag)
            .addComplex(part, 1);

    assertThat(roundTrip(floats, "", flag, "")).isEqualTo(floats);
    assertThat(roundTrip(mixed, MIXED, flag, MIXED)).isEqualTo(mixed);
    assertThat(roundTrip(mixed, "1f1i1b1c", flag, "1f1i1b1c")).isEqualTo(mixed);
    assertThat(roundTrip(mixed, MIXED, true, "")).isEqualTo(mixed);
  }

  @Test
  void takesNonFiniteStringsAndWholeNumbersAsFloats() {
    topic.append(
        P0,
        null,
        null,
        parse("{'sequence':3,'origin_ns':4,'values':['NaN','Infinity','-Infinity',2]}"));

    assertThat(decode("jsonl", "", sent(topic, "format=jsonl").getFirst()))
        .isEqualTo(
            new Sample()
                .setSequence(3)
                .setOriginNanos(4)
                .addFloat(Double.NaN)
                .addFloat(Double.POSITIVE_INFINITY)
                .addFloat(Double.NEGATIVE_INFINITY)
                .addFloat(2));
  }

  @Test
  void namedSignalsPickAndOrderTheFieldsAndKafkaFillsInSequenceAndTime() {
    topic.append(P0, null, null, parse("{'a':1,'b':2,'note':'x'}"));
    topic.append(P0, null, null, parse("{'a':3,'b':4}"));

    assertThat(decode("villas.infiniband", "", sent(topic, "signals=b:float,a:float").getLast()))
        .isEqualTo(new Sample().setSequence(1).setOriginNanos(MILLI).addFloat(4).addFloat(3));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'a':1,'b':2}|``|order of its signals is unknown",
        "{'a':1}|a:float,b:float|no value for 'b'",
        "{'values':[1,'high']}|``|'values[1]' is a String",
        "{'values':[1,null]}|``|no value for 'values[1]'",
        "{'values':[1.5]}|1i|cannot hold",
        "{'values':[9007199254740993]}|``|cannot hold",
        "{'values':[1,2]}|3f|signals lists 3",
        "{'sequence':'x','values':[1]}|``|'sequence' is a String",
        "{'sequence':1}|``|has no signals",
        "{'z':{'real':1}}|z:complex|'z.imag' is null",
        "[{'values':[1]},7]|``|bare numbers",
      })
  void saysWhatIsWrongWithARecordAndSendsNoneOfIt(String json, String signals, String cause) {
    var link = new FakeOutbound();
    topic.append(P0, null, null, parse(json));
    try (var worker = SinkWorker.on(link, topic, "signals=" + signals)) {
      assertThatThrownBy(worker::poll).hasMessageContaining(cause);
      assertThat(link.held).isEmpty();
    }
  }

  @Test
  void takesTheSetBranchOfAnAvroUnion() {
    Schema union =
        SchemaBuilder.struct()
            .name("io.confluent.connect.avro.Union")
            .field("double", Schema.OPTIONAL_FLOAT64_SCHEMA)
            .field("long", Schema.OPTIONAL_INT64_SCHEMA)
            .build();
    topic.append(
        P0,
        null,
        null,
        Map.of(
            "values",
            List.of(new Struct(union).put("double", 0.5), new Struct(union).put("long", 7L))));

    Sample sample = decode("villas.infiniband", "1f1i", sent(topic, "signals=1f1i").getFirst());

    assertThat(sample.getFloat(0)).isEqualTo(0.5);
    assertThat(sample.getInteger(1)).isEqualTo(7);
  }

  static List<String> formats() {
    return Formats.sampleFormats();
  }

  @ParameterizedTest
  @MethodSource("formats")
  void writesEveryFormat(String format) {
    topic.append(P0, null, null, parse("[{'values':[0.5,2]},{'values':[1.5,3]}]"));

    assertThat(sent(topic, "format=" + format, "signals=2f"))
        .extracting(sent -> decode(format, "2f", sent).getFloat(0))
        .containsExactly(0.5, 1.5);
  }

  @Test
  void samplesArePacedByTheirArrivalOnlyWhereItAgreesWithKafkasTimestamp() {
    String sample = "{'received_ns':%d,'values':[1]}";
    topic.append(
        P0,
        null,
        null,
        parse("[" + sample.formatted(MILLI + 7) + "," + sample.formatted(MILLI + 5_000_000) + "]"));
    topic.append(P0, null, null, parse(sample.formatted(MILLI + 1_000_000)));
    topic.append(P0, null, null, parse("{'values':[1]}"));

    assertThat(sent(topic))
        .extracting(Sent::timestampNanos)
        .containsExactly(MILLI + 7, MILLI + 5_000_000, MILLI, MILLI);
  }

  @Test
  void aRingCarriesKeyHeadersAndTheOriginalPlace() {
    topic
        .append(P0, 12L, null, new byte[] {1})
        .headers()
        .addString("s", "é")
        .addLong("rdma.gap", 3)
        .addString("rdma.more", "1");
    topic.append(P0, new byte[] {-1}, null, "text");

    List<Sent> sent = sent(topic, "format=bytes");

    assertThat(sent).extracting(Sent::partition).containsOnly(P0);
    assertThat(sent).extracting(Sent::key).containsExactly(utf8("12"), new byte[] {-1});
    assertThat(sent).extracting(Sent::value).containsExactly(new byte[] {1}, utf8("text"));
    assertThat(List.of("s", "rdma.gap", "rdma.more"))
        .extracting(sent.getFirst()::header)
        .containsExactly("é", "3", null);
    assertThat(sent.getLast().headers()).isEmpty();
  }

  @Test
  void eachRecordKeepsItsOwnHeadersAmongRepeatedOnes() {
    List<String> headers =
        List.of("a=1", "a=1", "a=1", "a=2", "a=2", "b=2", "b=2,a=1", "", "", "a=1");
    for (String each : headers) {
      var record = topic.append(P0, null, null, "text");
      for (int at = 0; at < each.length(); at += "a=1,".length()) {
        record.headers().addString(each.substring(at, at + 1), each.substring(at + 2, at + 3));
      }
    }

    assertThat(sent(topic, "format=bytes"))
        .extracting(
            sent ->
                sent.headers().stream()
                    .map(header -> header.name() + "=" + Fixtures.text(header.value()))
                    .collect(Collectors.joining(",")))
        .isEqualTo(headers);
  }

  @Test
  void aConverterWritesTheLinksBytes() {
    topic.append(P0, null, null, Map.of("state", "open"));

    assertThat(
            sent(
                topic,
                "format=converter",
                "format.converter=" + JsonConverter.class.getName(),
                "format.converter.schemas.enable=false"))
        .extracting(Sent::value)
        .containsExactly(utf8("{\"state\":\"open\"}"));
  }
}
