package io.rdmaconnect.connector.avro;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.rdmaconnect.connector.records.BlockStructs;
import io.rdmaconnect.connector.records.BlockValues;
import io.rdmaconnect.connector.records.PackedColumn;
import io.rdmaconnect.connector.records.PackedSamples;
import io.rdmaconnect.connector.records.SampleGroup;
import io.rdmaconnect.connector.records.SampleStructs;
import io.rdmaconnect.connector.records.SampleValues;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SignalType;
import io.rdmaconnect.formats.Signals;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.storage.Converter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Blocks through each converter and back. */
class BlockConversionTest {
  private static final Signals MIXED =
      Signals.parse("U a:float:V,on:boolean,z:complex:Ohm,n:integer,y:complex:S");
  private static final double[] ODD_FLOATS = {
    Double.NaN, Double.NEGATIVE_INFINITY, 0, Double.MIN_VALUE, 2
  };

  @ParameterizedTest
  @ValueSource(strings = {"json", "json with a schema", "basic", "confluent"})
  void rowsAndColumnsGiveTheSameSamplesBack(String kind) throws IOException {
    try (var registry = new FakeRegistry();
        Converter converter =
            kind.startsWith("json")
                ? json(!kind.equals("json"))
                : registry.converter("schema.mapping", kind)) {
      for (int seed = 0; seed < 40; seed++) {
        var random = new SplittableRandom(seed);
        Signals signals =
            List.of(
                    MIXED,
                    Signals.parse("12f"),
                    Signals.parse("2f1i1b1c"),
                    Signals.parse("u:float"))
                .get(seed % 4);
        // Only JSON with no schema needs to be told the names.
        Signals declared =
            random.nextBoolean() || (kind.equals("json") && signals.isNamed())
                ? signals
                : Signals.UNDECLARED;
        List<Sample> samples = samples(signals, seed < 4 ? 1100 : 1 + random.nextInt(40), random);

        Object rows =
            through(converter, pack(new PackedSamples(new SampleStructs(signals), 1), samples));
        Object block = through(converter, pack(new BlockStructs(signals).open(1), samples));

        var ofRows = new SampleValues(declared);
        var ofBlock = new BlockValues(declared);
        assertThat(ofBlock.open(block)).isEqualTo(samples.size());
        for (int i = 0; i < samples.size(); i++) {
          var row = new Sample();
          var column = new Sample();
          assertThat(ofBlock.read(i, column)).isEqualTo(ofRows.read(((List<?>) rows).get(i), row));
          assertThat(column).as("seed %d", seed).isEqualTo(row);
          // With a schema, JsonConverter itself reads NaN and the infinities as 0.
          if (!kind.equals("json with a schema") || isFinite(samples.get(i))) {
            assertThat(column).as("seed %d", seed).isEqualTo(samples.get(i));
          }
        }
      }
    }
  }

  @Test
  void avroWritesAndReadsTheWordsAsItWouldTheObjects() {
    List<Sample> samples = samples(MIXED, 1100, new SplittableRandom(1));
    var block = (Struct) pack(new BlockStructs(MIXED).open(7), samples).value();
    org.apache.avro.Schema type = AvroSchemas.of(block.schema(), SchemaMapping.BASIC);
    var id = new SchemaId.Serial(1);

    byte[] bytes = new AvroWriter(id, type).write(block);
    var read =
        (Struct) new AvroReader(type, SchemaMapping.BASIC).read(bytes, id.toBytes().length).value();
    var values = new BlockValues(MIXED);
    values.open(read);
    values.read(0, new Sample());

    for (int i = 0; i < MIXED.size(); i++) {
      assertThat(((PackedColumn) block.get(MIXED.name(i))).isPacked(MIXED.type(i))).isTrue();
      assertThat(((PackedColumn) read.get(MIXED.name(i))).isPacked(MIXED.type(i))).isTrue();
    }
    var plain = new Struct(block.schema());
    for (Field field : block.schema().fields()) {
      Object value = block.get(field);
      plain.put(field, value instanceof List<?> list ? new ArrayList<>(list) : value);
    }
    assertThat(new AvroWriter(id, type).write(plain)).isEqualTo(bytes);
    assertThat(read).isEqualTo(plain);
  }

  @Test
  void aBlocksArraysTakeHeapOnlyForWhatTheyHold() throws IOException {
    SchemaBuilder fields = SchemaBuilder.struct().name("io.rdmaconnect.SampleBlock");
    for (int i = 0; i < 50; i++) {
      fields.field("b" + i, SchemaBuilder.array(Schema.BOOLEAN_SCHEMA).optional().build());
    }
    Schema schema = fields.build();
    List<Boolean> full = Collections.nCopies(100_000, true);
    try (var registry = new FakeRegistry();
        Converter converter = registry.converter("schema.mapping", "basic")) {
      var last = new Struct(schema);
      for (Field field : schema.fields()) {
        var _ = through(converter, new SchemaAndValue(schema, new Struct(schema).put(field, full)));
        last.put(field, field.index() == 49 ? full : List.of());
      }
      byte[] bytes = converter.fromConnectData("t", schema, last);

      var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      long before = threads.getCurrentThreadAllocatedBytes();
      assertThat(((Struct) converter.toConnectData("t", bytes).value()).getArray("b49"))
          .hasSize(100_000);
      assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(20L * bytes.length);
    }
  }

  @Test
  void whatATransformChangesInPlaceIsWritten() throws IOException {
    Signals signals = Signals.parse("u:float,z:complex");
    SchemaAndValue value =
        pack(new BlockStructs(signals).open(1), List.of(new Sample().addFloat(1).addComplex(2, 3)));
    var block = (Struct) value.value();

    block.<Double>getArray("u").set(0, 230.0);
    block.<Struct>getArray("z").getFirst().put("imag", -1.0);

    try (var registry = new FakeRegistry();
        Converter converter = registry.converter()) {
      var values = new BlockValues(signals);
      var sample = new Sample();
      values.open(through(converter, value));
      values.read(0, sample);
      assertThat(sample).isEqualTo(new Sample().addFloat(230).addComplex(2, -1));
    }
  }

  private static boolean isFinite(Sample sample) {
    return IntStream.range(0, sample.size())
        .allMatch(i -> sample.type(i) != SignalType.FLOAT || Double.isFinite(sample.getFloat(i)));
  }

  private static Converter json(boolean schemas) {
    var converter = new JsonConverter();
    converter.configure(Map.of("schemas.enable", schemas), false);
    return converter;
  }

  private static SchemaAndValue pack(SampleGroup group, List<Sample> samples) {
    samples.forEach(sample -> group.pack(sample, 5));
    return group.finish();
  }

  private static Object through(Converter converter, SchemaAndValue value) {
    byte[] bytes = converter.fromConnectData("t", value.schema(), value.value());
    return converter.toConnectData("t", bytes).value();
  }

  private static List<Sample> samples(Signals signals, int count, SplittableRandom random) {
    long first = random.nextLong();
    return IntStream.range(0, count).mapToObj(n -> sample(signals, first + n, random)).toList();
  }

  private static Sample sample(Signals signals, long sequence, SplittableRandom random) {
    var sample = new Sample().setSequence(sequence).setOriginNanos(random.nextLong() / 4);
    for (int i = 0; i < signals.size(); i++) {
      switch (signals.type(i)) {
        case FLOAT ->
            sample.addFloat(
                random.nextInt(8) == 0
                    ? ODD_FLOATS[random.nextInt(ODD_FLOATS.length)]
                    : random.nextGaussian());
        case INTEGER -> sample.addInteger(random.nextLong() >> random.nextInt(64));
        case BOOLEAN -> sample.addBoolean(random.nextBoolean());
        case COMPLEX -> sample.addComplex(random.nextGaussian(), random.nextGaussian());
      }
    }
    return sample;
  }
}
