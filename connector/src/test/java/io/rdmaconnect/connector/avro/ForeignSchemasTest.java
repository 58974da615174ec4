package io.rdmaconnect.connector.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.connector.Warnings;
import io.rdmaconnect.connector.records.PackedSamples;
import io.rdmaconnect.connector.records.SampleStructs;
import io.rdmaconnect.connector.records.SampleValues;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signals;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.NameValidator;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Other writers' schemas are read, and other readers can read ours. */
@SuppressWarnings("JavaUtilDate") // Connect's Timestamp is a Date.
class ForeignSchemasTest {
  private static final String EITHER =
      record(
          """
          {'name':'v','type':['null','double','float','string',
            {'type':'enum','name':'lab.Mode','symbols':['ON','OFF']},
            {'type':'record','name':'lab.Tap','fields':[{'name':'n','type':'int'}]}]}""");
  private static final String ANYTHING =
      """
      {'type':'record','name':'Anything','namespace':'io.confluent.connect.avro','fields':[
       {'name':'boolean','type':['null','boolean'],'default':null},
       {'name':'bytes','type':['null','bytes'],'default':null},
       {'name':'double','type':['null','double'],'default':null},
       {'name':'float','type':['null','float'],'default':null},
       {'name':'int','type':['null','int'],'default':null},
       {'name':'long','type':['null','long'],'default':null},
       {'name':'string','type':['null','string'],'default':null},
       {'name':'array','type':['null',{'type':'array','items':'Anything'}],'default':null},
       {'name':'map','type':['null',{'type':'array','items':{'type':'record','name':'MapEntry',
        'fields':[{'name':'key','type':'Anything'},{'name':'value','type':'Anything'}]}}],
        'default':null}]}""";

  @AutoClose private final FakeRegistry registry = new FakeRegistry();
  @AutoClose private final RegistryAvroConverter basic = registry.converter();

  @AutoClose
  private final RegistryAvroConverter confluent = registry.converter("schema.mapping", "confluent");

  @AutoClose
  private final RegistryAvroConverter latest =
      registry.converter("auto.register.schemas", "false", "use.latest.version", "true");

  ForeignSchemasTest() throws IOException {}

  private static String record(String fields) {
    return "{'type':'record','name':'R','fields':[" + fields + "]}";
  }

  private static String timed(String name, String unit) {
    return record(
        "{'name':'%s','type':['null',{'type':'long','logicalType':'%s'}]},{'name':'u','type':'double'}"
            .formatted(name, unit));
  }

  private int add(String schema) {
    return registry.add(schema.replace('\'', '"'));
  }

  private org.apache.avro.Schema schema(int id) {
    return new org.apache.avro.Schema.Parser(NameValidator.NO_VALIDATION)
        .parse(registry.schemas.get(id - 1));
  }

  /** What Avro's own writer makes of a value in Avro's JSON encoding. */
  private byte[] written(String schemaText, String json) throws IOException {
    int id = add(schemaText);
    var decoder = DecoderFactory.get().jsonDecoder(schema(id), json.replace('\'', '"'));
    var bytes = new ByteArrayOutputStream();
    bytes.write(new SchemaId.Serial(id).toBytes());
    new GenericDatumWriter<>(schema(id))
        .write(
            new GenericDatumReader<>(schema(id)).read(null, decoder),
            EncoderFactory.get().directBinaryEncoder(bytes, null));
    return bytes.toByteArray();
  }

  private GenericRecord readByAvro(byte[] bytes) throws IOException {
    return new GenericDatumReader<GenericRecord>(schema(bytes[4]))
        .read(null, DecoderFactory.get().binaryDecoder(bytes, 5, bytes.length - 5, null));
  }

  private static byte[] copy(RegistryAvroConverter converter, byte[] bytes) {
    SchemaAndValue read = converter.toConnectData("in", bytes);
    return converter.fromConnectData("out", read.schema(), read.value());
  }

  private Sample sample(byte[] bytes) {
    var sample = new Sample();
    new SampleValues(Signals.UNDECLARED).read(basic.toConnectData("t", bytes).value(), sample);
    return sample;
  }

  @Test
  void namesThatOnlyARegistryAcceptsAreRead() throws IOException {
    String schema =
        "{'type':'record','name':'R','namespace':'my-lab.1st','fields':[{'name':'u-a','type':'int'}]}";

    assertThat(basic.toConnectData("t", written(schema, "{'u-a':7}")).value())
        .hasToString("Struct{u-a=7}");
  }

  @ParameterizedTest
  @CsvSource({
    "origin_ns, timestamp-millis, 1234000000",
    "origin_ns, timestamp-micros, 1234000",
    "origin_ns, timestamp-nanos, 1234",
    "origin_ns, local-timestamp-millis, 1234000000",
    "time, timestamp-micros, 1234000"
  })
  void aTimestampKeepsItsUnitToTheSinkAndBackToAvro(String name, String unit, long nanos)
      throws IOException {
    byte[] bytes = written(timed(name, unit), "{'%s':{'long':1234},'u':0.5}".formatted(name));
    Sample expected = new Sample().setOriginNanos(nanos).addFloat(0.5);

    assertThat(sample(bytes)).isEqualTo(expected);
    assertThat(sample(copy(basic, bytes))).isEqualTo(expected);
    assertThat(registry.schemas.getLast()).contains("\"logicalType\":\"" + unit + "\"");
  }

  @ParameterizedTest
  @CsvSource({"timestamp-millis, 1000000", "timestamp-micros, 1000", "timestamp-nanos, 1"})
  void nanosecondsAreWrittenInTheGivenSchemasUnit(String unit, long tick) throws IOException {
    add(timed("origin_ns", unit));
    Schema schema =
        SchemaBuilder.struct()
            .field("origin_ns", Schema.INT64_SCHEMA)
            .field("u", Schema.FLOAT64_SCHEMA)
            .build();
    var random = new Random(16);
    for (int round = 0; round < 100; round++) {
      long nanos = random.nextLong();
      Struct struct = new Struct(schema).put("origin_ns", nanos).put("u", 0.5);
      byte[] bytes = latest.fromConnectData("t", schema, struct);

      assertThat(readByAvro(bytes).get("origin_ns")).isEqualTo(Math.floorDiv(nanos, tick));
      assertThat(latest.fromConnectData("t", null, Map.of("origin_ns", nanos, "u", 0.5)))
          .isEqualTo(bytes);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"timestamp-millis", "timestamp-micros"})
  void nanosecondsThatTheReleaseStoredUnderACoarserUnitStillOpen(String unit) throws IOException {
    String value = "{'origin_ns':{'long':1700000000123456789},'u':0.5}";

    assertThat(sample(written(timed("origin_ns", unit), value)).originNanos())
        .isEqualTo(1700000000123456789L);
  }

  @Test
  void aTimeThatLosesDigitsIsWarnedOfOnce() {
    add(timed("origin_ns", "timestamp-micros"));
    Runnable write =
        () ->
            List.of(1000L, 1001L, 1002L)
                .forEach(at -> latest.fromConnectData("t", null, Map.of("origin_ns", at, "u", 1)));

    assertThat(Warnings.about("timestamp-nanos", write)).hasSize(1);
  }

  @Test
  void aTimeIsConvertedBetweenTwoSchemasUnits() throws IOException {
    SchemaAndValue micros =
        basic.toConnectData(
            "t", written(timed("at", "timestamp-micros"), "{'at':{'long':5},'u':0.5}"));
    add(timed("at", "timestamp-nanos"));

    assertThat(readByAvro(latest.fromConnectData("t", micros.schema(), micros.value())).get("at"))
        .isEqualTo(5000L);
    assertThat(
            readByAvro(latest.fromConnectData("t", null, Map.of("at", new Date(5), "u", 1)))
                .get("at"))
        .isEqualTo(5_000_000L);
    assertThatThrownBy(
            () -> latest.fromConnectData("t", null, Map.of("at", new Date(1L << 50), "u", 1)))
        .isInstanceOf(DataException.class);
  }

  @Test
  void anAvroNullDoesNotBecomeItsDefault() throws IOException {
    byte[] bytes =
        written(record("{'name':'p','type':['double','null'],'default':50.0}"), "{'p':null}");

    assertThatThrownBy(() -> sample(bytes)).hasMessageContainingAll("'p'", "null");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "{'double':1.5}",
        "{'float':1.5}",
        "{'string':'ON'}",
        "{'lab.Mode':'ON'}",
        "{'lab.Tap':{'n':3}}"
      })
  void confluentsMappingKeepsAUnionAndItsBranch(String value) throws IOException {
    byte[] bytes = written(EITHER, "{'v':" + value + "}");

    byte[] copied = copy(confluent, bytes);

    assertThat(Arrays.copyOfRange(copied, 5, copied.length))
        .isEqualTo(Arrays.copyOfRange(bytes, 5, bytes.length));
    assertThat(schema(2).getField("v").schema().getTypes())
        .extracting(org.apache.avro.Schema::getName)
        .containsExactly("null", "double", "float", "string", "Mode", "Tap");
    assertThat(confluent.toConnectData("t", bytes).schema().field("v").schema().fields())
        .extracting(field -> field.name())
        .containsExactly("double", "float", "string", "Mode", "Tap");
  }

  @Test
  void theBasicMappingKeepsAUnionAsARecordAndNamesTheKey() throws IOException {
    byte[] bytes = written(EITHER, "{'v':{'lab.Tap':{'n':3}}}");

    assertThat(Warnings.about("schema.mapping=confluent", () -> copy(basic, bytes))).hasSize(1);
    assertThat(basic.toConnectData("t", copy(basic, bytes)).value())
        .hasToString("Struct{v=Struct{lab.Tap=Struct{n=3}}}");
    assertThat(registry.schemas.getLast()).contains("\"name\":\"Union\"");
  }

  @Test
  void branchesWithOneShortNameKeepTheirFullOnes() throws IOException {
    String schema =
        record(
            "{'name':'v','type':[{'type':'record','name':'a.T','fields':[]},{'type':'record','name':'b.T','fields':[]}]}");

    byte[] copied = copy(confluent, written(schema, "{'v':{'b.T':{}}}"));

    assertThat(confluent.toConnectData("t", copied).value())
        .hasToString("Struct{v=Struct{b.T=Struct{}}}");
  }

  @Test
  void confluentsMappingKeepsDefaultsPrecisionAndSymbols() throws IOException {
    String schema =
        record(
            """
            {'name':'gain','type':['double','null'],'default':2.0},
            {'name':'price','type':{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}},
            {'name':'mode','type':{'type':'enum','name':'Mode','symbols':['ON','OFF']}}""");

    copy(confluent, written(schema, "{'gain':null,'price':'a','mode':'OFF'}"));

    assertThat(registry.schemas.getLast().replace('"', '\''))
        .contains(
            "'connect.default':2.0",
            "'precision':9",
            "'io.confluent.connect.avro.Enum.ON':'ON','io.confluent.connect.avro.Enum.OFF':'OFF'");
  }

  @Test
  void confluentsMappingMarksEachMapWithOtherKeys() {
    Schema schema =
        SchemaBuilder.struct()
            .field("a", SchemaBuilder.map(Schema.INT32_SCHEMA, Schema.INT32_SCHEMA).build())
            .field("b", SchemaBuilder.map(Schema.INT64_SCHEMA, Schema.INT32_SCHEMA).build())
            .build();
    Struct value = new Struct(schema).put("a", Map.of(1, 2)).put("b", Map.of(3L, 4));

    byte[] bytes = confluent.fromConnectData("t", schema, value);

    assertThat(schema(1).getField("b").schema().getElementType().getProp("connect.internal.type"))
        .isEqualTo("MapEntry");
    assertThat(basic.toConnectData("t", bytes).value()).isEqualTo(value);
  }

  @Test
  void confluentsNamedMapIsAMap() throws IOException {
    String schema =
        """
        {'type':'array','items':{'type':'record','name':'lab.Taps','connect.internal.type':'MapEntry',
         'fields':[{'name':'key','type':'int'},{'name':'value','type':'int'}]}}""";
    byte[] bytes = written(schema, "[{'key':1,'value':2}]");

    assertThat(basic.toConnectData("t", bytes).value()).isEqualTo(Map.of(1, 2));
    assertThat(latest.fromConnectData("t", null, Map.of(1, 2))).isEqualTo(bytes);
    assertThat(latest.fromConnectData("t", null, List.of(Map.of("key", 1, "value", 2))))
        .isEqualTo(bytes);
  }

  @Test
  void aSubjectOfConfluentsConverterCanBeContinued() {
    byte[] own = confluent.fromConnectData("t", Schema.OPTIONAL_BYTES_SCHEMA, new byte[] {9});

    assertThat(registry.schemas).containsExactly("[\"null\",\"bytes\"]");
    assertThat(own).containsExactly(0, 0, 0, 0, 1, 2, 2, 9);
    assertThat(latest.fromConnectData("t", Schema.OPTIONAL_BYTES_SCHEMA, new byte[] {9}))
        .isEqualTo(own);
  }

  @Test
  void samplesKeepTheirUnitsAndTheirFastPathInConfluentsMapping() {
    var structs = new SampleStructs(Signals.parse("u:float:V,y:complex:A,z:complex:Ohm"));
    var packed = new PackedSamples(structs, 1);
    packed.pack(new Sample().addFloat(1).addComplex(2, 3).addComplex(4, 5), 6);

    byte[] bytes = confluent.fromConnectData("t", packed.schema(), packed);

    assertThat(packed.isPacked()).isTrue();
    assertThat(schema(1).getElementType().getField("u").getProp("unit")).isNull();
    assertThat(basic.toConnectData("t", bytes))
        .isEqualTo(new SchemaAndValue(packed.schema(), packed));
  }

  @Test
  void confluentsSchemalessRecordsAreRead() {
    add(ANYTHING);
    String key = "000000000000" + "020276" + "0000";
    String three = "0000000000" + "0206" + "000000";
    String none = "00".repeat(9);
    String list = "00".repeat(7) + "0204" + three + none + "00" + "00";
    String map = "00".repeat(8) + "0202" + key + list + "00";

    assertThat(basic.toConnectData("t", HexFormat.of().parseHex("0000000001" + map)))
        .isEqualTo(new SchemaAndValue(null, Map.of("v", Arrays.asList(3L, null))));
  }

  @Test
  void aSchemalessRecordMayNotNestWithoutEnd() {
    add(ANYTHING);
    byte[] deep = HexFormat.of().parseHex("0000000001" + ("00".repeat(7) + "0202").repeat(50_000));

    assertThatThrownBy(() -> basic.toConnectData("t", deep))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("levels");
  }
}
