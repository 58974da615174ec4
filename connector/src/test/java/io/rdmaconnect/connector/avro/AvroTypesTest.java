package io.rdmaconnect.connector.avro;

import static org.apache.kafka.connect.data.SchemaBuilder.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Date;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings("JavaUtilDate") // Connect's logical types are Dates.
class AvroTypesTest {
  private static final String FOREIGN =
      """
      {"type":"record","name":"lab.Reading","fields":[
       {"name":"mode","type":{"type":"enum","name":"Mode","symbols":["OFF","ON"]}},
       {"name":"either","type":["null","long","string"]},
       {"name":"price","type":{"type":"fixed","name":"P","size":2,"logicalType":"decimal","precision":4,"scale":1}},
       {"name":"micros","type":{"type":"long","logicalType":"timestamp-micros"}},
       {"name":"gain","type":["double","null"],"default":2,"unit":"dB"}]}
      """;

  @AutoClose private final FakeRegistry registry = new FakeRegistry();
  @AutoClose private final RegistryAvroConverter converter = registry.converter();

  AvroTypesTest() throws IOException {}

  private static Schema complex(String unit) {
    return struct()
        .name("io.rdmaconnect.Complex")
        .field("real", Schema.FLOAT64_SCHEMA)
        .optional()
        .parameter("unit", unit)
        .build();
  }

  private static Struct everyType() {
    Map<Schema, Object> values = new LinkedHashMap<>();
    values.put(SchemaBuilder.int8().defaultValue((byte) 3).build(), Byte.MIN_VALUE);
    values.put(Schema.INT16_SCHEMA, Short.MAX_VALUE);
    values.put(SchemaBuilder.int32().optional().defaultValue(5).doc("five").build(), null);
    values.put(Schema.INT64_SCHEMA, Long.MIN_VALUE);
    values.put(Schema.FLOAT32_SCHEMA, Float.NaN);
    values.put(SchemaBuilder.float64().optional().parameter("unit", "V").build(), -0.0);
    values.put(Schema.OPTIONAL_BOOLEAN_SCHEMA, true);
    values.put(SchemaBuilder.string().name("my text").version(2).build(), "Ω😀");
    values.put(Schema.BYTES_SCHEMA, new byte[] {1, -1});
    values.put(
        Decimal.builder(2).defaultValue(new BigDecimal("-1.50")).build(), new BigDecimal("-12.34"));
    values.put(Decimal.schema(-2), new BigDecimal("5E+2"));
    values.put(org.apache.kafka.connect.data.Date.SCHEMA, new Date(86_400_000));
    values.put(Time.SCHEMA, new Date(5));
    values.put(Timestamp.builder().defaultValue(new Date(1)).build(), new Date(-7));
    values.put(
        SchemaBuilder.array(Schema.OPTIONAL_FLOAT64_SCHEMA).build(), Arrays.asList(1.5, null));
    values.put(
        SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.INT32_SCHEMA).build(), Map.of("a", 1));
    values.put(
        SchemaBuilder.map(Schema.INT32_SCHEMA, Schema.STRING_SCHEMA).build(), Map.of(1, "a"));
    values.put(SchemaBuilder.map(Schema.BOOLEAN_SCHEMA, Schema.STRING_SCHEMA).build(), Map.of());
    for (Schema inner :
        List.of(
            complex("V"),
            complex("A"),
            struct().field("real", Schema.FLOAT64_SCHEMA).build(),
            struct().name("1st rig.int").field("real", Schema.FLOAT64_SCHEMA).build())) {
      values.put(inner, new Struct(inner).put("real", 1.0));
    }
    SchemaBuilder builder =
        struct().name("lab.All").doc("All types").version(3).parameter("a", "b");
    values.keySet().forEach(schema -> builder.field(builder.fields().size() + " é", schema));
    Struct struct = new Struct(builder.build());
    struct.schema().fields().forEach(field -> struct.put(field, values.get(field.schema())));
    return struct;
  }

  @ParameterizedTest
  @CsvSource({"basic", "confluent"})
  void everyConnectTypeComesBackWithItsSchema(String mapping) {
    Struct value = everyType();
    RegistryAvroConverter mapped = registry.converter("schema.mapping", mapping);

    SchemaAndValue back =
        mapped.toConnectData("t", mapped.fromConnectData("t", value.schema(), value));

    value
        .schema()
        .fields()
        .forEach(
            field ->
                assertThat(back.schema().field(field.name())).as(field.name()).isEqualTo(field));
    assertThat(back).isEqualTo(new SchemaAndValue(value.schema(), value));
  }

  @Test
  void avrosOwnReaderReadsWhatIsWritten() throws IOException {
    Struct value = everyType();
    byte[] bytes = converter.fromConnectData("t", value.schema(), value);
    var decoder = DecoderFactory.get().binaryDecoder(bytes, 5, bytes.length - 5, null);

    GenericRecord record =
        new GenericDatumReader<GenericRecord>(
                new org.apache.avro.Schema.Parser().parse(registry.schemas.getFirst()))
            .read(null, decoder);

    assertThat(decoder.isEnd()).isTrue();
    assertThat(List.of(record.get(3), record.get(5), record.get(7).toString(), record.get(11)))
        .isEqualTo(List.of(Long.MIN_VALUE, -0.0, "Ω😀", 1));
    assertThat(record.getSchema().getFields().get(19).getProp("unit")).isEqualTo("A");
  }

  @Test
  void tombstonesStayNullAndTopLevelBytesHaveNoLength() {
    assertThat(converter.fromConnectData("t", Schema.OPTIONAL_BYTES_SCHEMA, null)).isNull();
    assertThat(converter.toConnectData("t", null)).isEqualTo(SchemaAndValue.NULL);
    byte[] bytes = converter.fromConnectData("t", null, new byte[] {9, 9});
    assertThat(bytes).containsExactly(0, 0, 0, 0, 1, 9, 9);
    assertThat(converter.toConnectData("t", bytes).value()).isEqualTo(new byte[] {9, 9});
  }

  @Test
  void addingASignalKeepsEveryOtherNameAndIsCompatible() {
    var before =
        AvroSchemas.of(
            struct().field("U a", Schema.OPTIONAL_FLOAT64_SCHEMA).build(), SchemaMapping.BASIC);
    var after =
        AvroSchemas.of(
            struct()
                .field("U_a", complex("V"))
                .field("U.a", Schema.OPTIONAL_INT64_SCHEMA)
                .field("U a", Schema.OPTIONAL_FLOAT64_SCHEMA)
                .build(),
            SchemaMapping.BASIC);

    assertThat(after.getFields().getLast().name()).isEqualTo(before.getFields().getFirst().name());
    assertThat(
            SchemaCompatibility.checkReaderWriterCompatibility(after, before)
                .getResult()
                .getIncompatibilities())
        .isEmpty();
  }

  @Test
  void aForeignSchemaIsWrittenByFieldNameAndReadBack() {
    registry.add(FOREIGN);
    RegistryAvroConverter latest =
        registry.converter("auto.register.schemas", "false", "use.latest.version", "true");

    byte[] bytes =
        latest.fromConnectData(
            "t",
            null,
            Map.of("micros", 3L, "price", new BigDecimal("-0.1"), "either", "x", "mode", "ON"));
    Struct back = (Struct) latest.toConnectData("t", bytes).value();

    assertThat(HexFormat.of().formatHex(bytes))
        .isEqualTo("0000000001" + "02" + "040278" + "ffff" + "06" + "000000000000000040");
    assertThat(back)
        .hasToString("Struct{mode=ON,either=Struct{string=x},price=-0.1,micros=3,gain=2.0}");
    assertThat(back.schema().field("gain").schema().parameters()).containsEntry("unit", "dB");
    assertThat(latest.fromConnectData("t", back.schema(), back)).isEqualTo(bytes);
  }

  @Test
  void aValueThatTheGivenSchemaWouldChangeIsRefused() {
    int id =
        registry.add(
            "{\"type\":\"record\",\"name\":\"R\",\"fields\":[{\"name\":\"u\",\"type\":\"float\"}]}");
    RegistryAvroConverter fixed =
        registry.converter("auto.register.schemas", "false", "use.schema.id", "" + id);

    for (Map<String, Object> value :
        List.<Map<String, Object>>of(Map.of("u", 0.1), Map.of(), Map.of("u", 1.0, "i", 2.0))) {
      assertThatThrownBy(() -> fixed.fromConnectData("t", null, value))
          .isInstanceOf(DataException.class)
          .hasMessageContaining("subject 't-value'");
    }
    assertThat(fixed.fromConnectData("t", null, Map.of("u", 1L)))
        .containsExactly(0, 0, 0, 0, 1, 0, 0, 0x80, 0x3f);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {"type":"record","name":"N","fields":[{"name":"n","type":["null","N"]}]} | 00           | holds itself
      {"type":"array","items":"null"}                                          | feffffff0f00 | end too soon
      "string"                                                                 | f0ffffff0f   | end too soon
      "int"                                                                    | 0202         | left over
      {"type":"nonsense"}                                                      | 00           | Cannot use
      """)
  void aHostileSchemaOrLengthIsAFaultOfTheRecord(String schema, String hex, String cause) {
    registry.add(schema);

    assertThatThrownBy(
            () -> converter.toConnectData("t", HexFormat.of().parseHex("0000000001" + hex)))
        .isInstanceOf(DataException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void damagedBytesGiveAValueOrADataException() {
    Struct value = everyType();
    byte[] whole = converter.fromConnectData("t", value.schema(), value);
    Random random = new Random(47);
    int refused = 0;
    for (int round = 0; round < 10_000; round++) {
      byte[] bytes = whole.clone();
      bytes[random.nextInt(5, bytes.length)] = (byte) random.nextInt();
      try {
        converter.toConnectData("t", bytes);
      } catch (DataException expected) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1000, 9000);
  }
}
