package io.rdmaconnect.connector.sink;

import static io.rdmaconnect.connector.Fixtures.utf8;
import static io.rdmaconnect.connector.sink.SinkWorker.P0;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.connector.Fixtures;
import io.rdmaconnect.connector.Warnings;
import io.rdmaconnect.formats.ByteSink;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleBatch;
import java.math.BigDecimal;
import java.util.Date;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.storage.SimpleHeaderConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The sink takes records that other programs wrote. */
@SuppressWarnings("JavaUtilDate") // Connect's Timestamp is a Date.
class ForeignRecordsTest {
  private static final long KAFKA_NANOS = SinkWorker.TIMESTAMP * 1_000_000;

  // These two are the output of VILLASnode 1.2.0.
  private static final String VILLAS_JSON =
      """
      {"ts": {"origin": [1767225600, 123456789]}, "sequence": 41, "data": [230.5, \
      -0.10000000000000001, 42, -7, true, {"real": 1.5, "imag": -2.25}]}""";
  private static final String VILLAS_KAFKA =
      """
      {"schema": {"type": "struct", "name": "villas-node.Value", "fields": [\
      {"type": "int64", "optional": false, "field": "timestamp"}, \
      {"type": "int64", "optional": false, "field": "sequence"}, \
      {"type": "double", "optional": false, "field": "signal0"}, \
      {"type": "double", "optional": false, "field": "signal1"}, \
      {"type": "int64", "optional": false, "field": "signal2"}, \
      {"type": "int64", "optional": false, "field": "signal3"}, \
      {"type": "boolean", "optional": false, "field": "signal4"}, \
      {"type": "unknown", "optional": false, "field": "signal5"}]}, \
      "payload": {"timestamp": 1767225600123, "sequence": 41, "signal0": 230.5, \
      "signal1": -0.10000000000000001, "signal2": 42, "signal3": -7, "signal4": true, \
      "signal5": {"real": 1.5, "imag": -2.25}}}""";

  private static SchemaAndValue parse(String json, String... options) {
    try (var converter = new JsonConverter()) {
      converter.configure(Fixtures.config(Map.of(), options), false);
      return converter.toConnectData("t", utf8(json.replace('\'', '"')));
    }
  }

  private static SchemaAndValue schemaless(String json) {
    return parse(json, "schemas.enable=false");
  }

  private static SchemaAndValue withField(String field, String payload, String... options) {
    return parse(
        "{'schema':{'type':'struct','fields':[%s]},'payload':%s}".formatted(field, payload),
        options);
  }

  /** A Struct as JsonConverter hands it over. The fields come as name, schema and value. */
  private static SchemaAndValue struct(Object... fields) {
    SchemaBuilder schema = SchemaBuilder.struct();
    for (int i = 0; i < fields.length; i += 3) {
      schema.field((String) fields[i], (Schema) fields[i + 1]);
    }
    var struct = new Struct(schema.build());
    for (int i = 0; i < fields.length; i += 3) {
      struct.put((String) fields[i], fields[i + 2]);
    }
    try (var converter = new JsonConverter()) {
      converter.configure(Map.of(), false);
      return converter.toConnectData("t", converter.fromConnectData("t", struct.schema(), struct));
    }
  }

  private static List<FakeOutbound.Sent> run(SinkWorker.Topic topic, String... keys) {
    var link = new FakeOutbound();
    try (var worker = SinkWorker.on(link, topic, keys)) {
      worker.poll();
    }
    return link.held;
  }

  private static List<Sample> sent(SchemaAndValue record, String signals) {
    var topic = new SinkWorker.Topic();
    topic.append(P0, null, record.schema(), record.value());
    return run(topic, "format=protobuf", "signals=" + signals).stream()
        .map(
            sent -> {
              var batch = new SampleBatch();
              FormatSettings.of("protobuf", "")
                  .newCodec()
                  .decode(sent.value(), 0, sent.value().length, batch);
              return batch.get(0);
            })
        .toList();
  }

  private static Sample at(long originNanos) {
    return new Sample().setSequence(0).setOriginNanos(originNanos);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'field':'p','type':'double','optional':true,'default':50.0} | {'p':null} | 'p'
          {'field':'p','type':'int64','optional':true,'default':400}   | {'p':null} | 'p'
          {'field':'p','type':'float','optional':true,'default':1.0}   | {}         | 'p'
          {'field':'values','type':'array','items':{'type':'double','optional':true,'default':1.0}} | {'values':[2.0,null]} | 'values[1]'
          {'field':'z','type':'struct','fields':[{'field':'real','type':'double'},{'field':'imag','type':'double','optional':true,'default':0.0}]} | {'z':{'real':1.0,'imag':null}} | 'z.imag'
          """)
  void aNullIsRefusedThoughItsSchemaHasADefault(String field, String payload, String name) {
    for (boolean replaces : List.of(true, false)) {
      SchemaAndValue record = withField(field, payload, "replace.null.with.default=" + replaces);

      assertThatThrownBy(() -> sent(record, "")).hasMessageContainingAll(name, "null");
    }
  }

  @Test
  void aNullRecordIsNotSentAsItsDefault() {
    SchemaAndValue record =
        parse("{'schema':{'type':'double','optional':true,'default':5.0},'payload':null}");

    assertThatThrownBy(() -> sent(record, "")).hasMessageContaining("replace.null.with.default");
  }

  @Test
  void aWrittenValueThatEqualsTheDefaultIsSent() {
    String fields =
        """
        {'field':'p','type':'double','optional':true,'default':50.0},
        {'field':'n','type':'int64','optional':true,'default':0},
        {'field':'on','type':'boolean','optional':true,'default':false}""";

    assertThat(sent(withField(fields, "{'p':50.0,'n':0,'on':false}"), ""))
        .containsExactly(at(KAFKA_NANOS).addFloat(50).addInteger(0).addBoolean(false));
  }

  @Test
  void aNullThatJsonConverterHidesIsWarnedOfAndItsKeySettlesIt() {
    String field = "{'field':'on','type':'boolean','optional':true,'default':false}";
    String converter = "value.converter=" + JsonConverter.class.getName();
    String key = "replace.null.with.default=false";
    SchemaAndValue hidden = withField(field, "{'on':null}");
    var topic = new SinkWorker.Topic();
    topic.append(P0, null, hidden.schema(), hidden.value());
    topic.append(P0, null, hidden.schema(), hidden.value());

    assertThat(Warnings.about(key, () -> run(topic, converter))).hasSize(1);
    topic.committed.clear();
    assertThat(Warnings.about(key, () -> run(topic, converter, "value.converter." + key)))
        .isEmpty();
    assertThatThrownBy(() -> sent(withField(field, "{'on':null}", key), ""))
        .hasMessageContainingAll("'on'", "null");
  }

  @Test
  void aNullSequenceOrTimeComesFromKafkaAndNotFromItsDefault() {
    String fields =
        """
        {'field':'sequence','type':'int64','optional':true,'default':999},
        {'field':'origin_ns','type':'int64','optional':true,'default':999},
        {'field':'p','type':'double'}""";

    assertThat(sent(withField(fields, "{'sequence':null,'origin_ns':null,'p':1.0}"), ""))
        .containsExactly(at(KAFKA_NANOS).addFloat(1));
  }

  @Property(seed = "16", tries = 60)
  void aDecimalIsTheNearestFloatOrAnExactInteger(
      @ForAll long digits, @ForAll @IntRange(min = 1, max = 30) int scale) {
    BigDecimal fraction = BigDecimal.valueOf(digits, scale);
    BigDecimal whole = BigDecimal.valueOf(digits);
    SchemaAndValue record =
        struct(
            "a",
            Decimal.schema(scale),
            fraction,
            "b",
            Decimal.schema(0),
            whole,
            "c",
            Decimal.schema(scale),
            whole.setScale(scale));
    double nearest = Double.parseDouble(fraction.toString());

    assertThat(sent(record, ""))
        .containsExactly(
            at(KAFKA_NANOS).addFloat(nearest).addInteger(digits).addFloat((double) digits));
    assertThat(sent(record, "c:integer")).containsExactly(at(KAFKA_NANOS).addInteger(digits));
  }

  @ParameterizedTest
  @CsvSource({"1.00000000000000000001, p:integer", "9223372036854775808, ''", "1E+400, p:float"})
  void aDecimalThatItsSignalCannotHoldIsRefused(BigDecimal value, String signals) {
    SchemaAndValue record = struct("p", Decimal.schema(value.scale()), value);

    assertThatThrownBy(() -> sent(record, signals)).hasMessageContainingAll("'p'", "cannot hold");
  }

  @ParameterizedTest
  @CsvSource({"origin_ns, ''", "measured, ''", "measured, p:float", "measured, 1f"})
  void aTimestampIsTheSamplesTime(String name, String signals) {
    SchemaAndValue record =
        struct(name, Timestamp.SCHEMA, new Date(1234), "p", Schema.FLOAT64_SCHEMA, 0.5);

    assertThat(sent(record, signals)).containsExactly(at(1_234_000_000).addFloat(0.5));
  }

  @ParameterizedTest
  @ValueSource(strings = {"measured:integer,p:float", "1i1f"})
  void aTimestampThatSignalsListsIsASignal(String signals) {
    SchemaAndValue record =
        struct("measured", Timestamp.SCHEMA, new Date(1234), "p", Schema.FLOAT64_SCHEMA, 0.5);

    assertThat(sent(record, signals))
        .containsExactly(at(KAFKA_NANOS).addInteger(1234).addFloat(0.5));
  }

  @Test
  void theTimeIsNotGuessedAmongSeveralTimestamps() {
    SchemaAndValue record =
        struct(
            "made",
            Timestamp.SCHEMA,
            new Date(1),
            "changed",
            Timestamp.SCHEMA,
            new Date(2),
            "p",
            Schema.FLOAT64_SCHEMA,
            0.5);

    assertThat(sent(record, ""))
        .containsExactly(at(KAFKA_NANOS).addInteger(1).addInteger(2).addFloat(0.5));
    assertThat(sent(record, "made:integer,p:float"))
        .containsExactly(at(2_000_000).addInteger(1).addFloat(0.5));
    assertThat(sent(record, "p:float")).containsExactly(at(KAFKA_NANOS).addFloat(0.5));
  }

  @Test
  void aTimeThatNanosecondsCannotHoldIsRefused() {
    SchemaAndValue record =
        struct("at", Timestamp.SCHEMA, new Date(1L << 50), "p", Schema.FLOAT64_SCHEMA, 0.5);

    assertThatThrownBy(() -> sent(record, "")).hasMessageContainingAll("'at'", "2262");
  }

  private static Sample villasSample(long originNanos) {
    return at(originNanos)
        .setSequence(41)
        .addFloat(230.5)
        .addFloat(-0.1)
        .addInteger(42)
        .addInteger(-7)
        .addBoolean(true)
        .addComplex(1.5, -2.25);
  }

  @Test
  void villasnodesRecordsKeepTheirTime() {
    Sample exact = villasSample(1767225600123456789L);
    Sample inMillis = villasSample(1767225600123000000L);

    assertThat(sent(schemaless(VILLAS_JSON), "2f2i1b1c")).containsExactly(exact);
    assertThat(sent(schemaless("[" + VILLAS_JSON + "," + VILLAS_JSON + "]"), "2f2i1b1c"))
        .containsExactly(exact, exact);
    assertThat(sent(schemaless("[" + VILLAS_KAFKA + "]"), "")).containsExactly(inMillis);
    assertThat(sent(schemaless(VILLAS_KAFKA.replace("villas-node.Value", "mine")), "2f2i1b1c"))
        .containsExactly(inMillis);
    assertThat(sent(schemaless(VILLAS_KAFKA), "signal2:integer,signal0:float"))
        .containsExactly(at(1767225600123000000L).setSequence(41).addInteger(42).addFloat(230.5));
  }

  @Property(seed = "16", tries = 40)
  void villasnodesFormatsComeBackThroughJsonConverter(
      @ForAll @LongRange(max = 4_000_000_000_000L) long millis,
      @ForAll double real,
      @ForAll long whole) {
    String signals = "z:float,a:integer";
    Sample sample = at(millis * 1_000_000).setSequence(7).addFloat(real).addInteger(whole);
    var batch = new SampleBatch();
    batch.add().copyFrom(sample);
    for (String format : List.of("json", "json.kafka")) {
      var bytes = new ByteSink();
      FormatSettings.of(format, signals).newCodec().encode(batch, bytes);
      String array = Fixtures.text(bytes.toByteArray());

      assertThat(sent(schemaless(array), signals)).containsExactly(sample);
      if (format.equals("json.kafka")) {
        assertThat(sent(schemaless(array), "")).containsExactly(sample);
        assertThat(sent(parse(array.substring(1, array.length() - 1)), "")).containsExactly(sample);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'ts':{'origin':[1]},'data':[1.0]}            | [seconds, nanoseconds]
          {'ts':5,'data':[1.0]}                         | [seconds, nanoseconds]
          {'ts':{'origin':[1,1000000000]},'data':[1.0]} | less than a second
          {'schema':{'name':'villas-node.Value','fields':[{'field':'u','type':'double'},{'field':'i','type':'double'}]},'payload':{'i':1.0}} | no value for 'u'
          {'schema':{'name':'villas-node.Value','fields':[7]},'payload':{}}                      | name and type
          {'schema':{'type':'struct','fields':[{'field':'u','type':'double'}]},'payload':{'u':1}} | schemas.enable=true
          """)
  void aDamagedRecordOfVillasnodeNamesItsFault(String json, String cause) {
    assertThatThrownBy(() -> sent(schemaless(json), "")).hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({"id, 007, 1", "id, 'a\uFFFD', 1", "id, plain, 0", "rdma.gap, 3, 0"})
  void aHeaderThatItsConverterMayHaveChangedIsWarnedOfOnce(String name, String text, int warnings) {
    var topic = new SinkWorker.Topic();
    for (String value : List.of(text, text + text)) {
      SchemaAndValue header = new SimpleHeaderConverter().toConnectHeader("t", name, utf8(value));
      topic.append(P0, null, null, "x").headers().add(name, header);
    }

    assertThat(Warnings.about("header.converter", () -> run(topic, "format=bytes")))
        .hasSize(warnings);
  }

  @Test
  void aBinaryKeyThatWasReadAsTextIsWarnedOf() {
    var topic = new SinkWorker.Topic();
    topic.append(P0, Fixtures.text(new byte[] {-1}), null, "x");

    assertThat(Warnings.about("key.converter", () -> run(topic, "format=bytes"))).hasSize(1);
  }
}
