package io.rdmaconnect.connector.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.connector.records.PackedSamples;
import io.rdmaconnect.connector.records.SampleStructs;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signals;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackedSamplesWriterTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "10f", "2f1i1b1c", "u:float:V,on:boolean,z:complex:Ohm,n:integer"})
  void packedSamplesAreWrittenAsTheirStructsWouldBe(String list) {
    var structs = new SampleStructs(Signals.parse(list));
    AvroWriter writer = writerFor(structs);
    for (int seed = 0; seed < 40; seed++) {
      var random = new SplittableRandom(seed);
      var packed = new PackedSamples(structs, 1 + random.nextInt(600));
      List<Struct> plain = new ArrayList<>();
      for (int left = 1 + random.nextInt(600); left > 0; left--) {
        Sample sample = sample(Signals.parse(list), random);
        packed.pack(sample, left);
        plain.add(structs.of(sample, left));
      }

      assertThat(writer.write(packed)).as("seed %d", seed).isEqualTo(writer.write(plain));
      assertThat(packed.isPacked()).as("no Struct was made").isTrue();
      assertThat(packed).isEqualTo(plain);
    }
  }

  @Test
  void whatATransformChangesInPlaceIsWritten() {
    var structs = new SampleStructs(Signals.parse("u:float"));
    var packed = new PackedSamples(structs, 2);
    packed.pack(new Sample().setSequence(1).addFloat(1), 0);
    packed.pack(new Sample().setSequence(2).addFloat(2), 0);

    packed.removeFirst();
    packed.getFirst().put("u", 230.0);

    AvroWriter writer = writerFor(structs);
    assertThat(writer.write(packed))
        .isEqualTo(writer.write(List.of(structs.of(new Sample().setSequence(2).addFloat(230), 0))));
  }

  @Test
  void anotherSchemaTakesTheFieldsByName() {
    var ours = new SampleStructs(Signals.parse("a:float,b:float"));
    var swapped = new SampleStructs(Signals.parse("b:float,a:float"));
    AvroWriter writer = writerFor(swapped);

    assertThat(writer.write(packed(ours, 1, 2))).isEqualTo(writer.write(packed(swapped, 2, 1)));
    assertThatThrownBy(
            () -> writer.write(packed(new SampleStructs(Signals.parse("a:float,c:float")), 1, 2)))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("no field 'c'");
  }

  private static PackedSamples packed(SampleStructs structs, double first, double second) {
    var packed = new PackedSamples(structs, 1);
    packed.pack(new Sample().addFloat(first).addFloat(second), 0);
    return packed;
  }

  private static AvroWriter writerFor(SampleStructs structs) {
    return new AvroWriter(
        new SchemaId.Serial(1), AvroSchemas.of(structs.arraySchema(), SchemaMapping.BASIC));
  }

  private static Sample sample(Signals signals, SplittableRandom random) {
    var sample = new Sample().setSequence(random.nextLong()).setOriginNanos(random.nextLong());
    int count = signals.isDeclared() ? signals.size() : random.nextInt(12);
    for (int i = 0; i < count; i++) {
      switch (signals.type(i)) {
        case FLOAT -> sample.addFloat(Double.longBitsToDouble(random.nextLong()));
        case INTEGER -> sample.addInteger(random.nextLong() >> random.nextInt(64));
        case BOOLEAN -> sample.addBoolean(random.nextBoolean());
        case COMPLEX -> sample.addComplex(random.nextGaussian(), random.nextGaussian());
      }
    }
    return sample;
  }
}
