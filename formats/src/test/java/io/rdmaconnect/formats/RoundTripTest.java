package io.rdmaconnect.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoundTripTest {
  @Provide
  Arbitrary<Dialect> dialects() {
    return Arbitraries.of(Dialect.ALL);
  }

  @Test
  void everyFormatIsTried() {
    assertThat(
            Dialect.ALL.stream()
                .map(dialect -> dialect.format().replaceFirst(" .*", ""))
                .distinct())
        .containsExactlyInAnyOrderElementsOf(Formats.sampleFormats());
  }

  @Property(seed = "41", tries = 1500)
  void aMessageGivesBackItsSamples(@ForAll("dialects") Dialect dialect, @ForAll long seed) {
    Random random = new Random(seed);
    String signals = dialect.signals(random);
    SampleCodec codec = Codecs.codec(dialect.format(), signals);
    List<Sample> samples =
        dialect.samples(
            Signals.parse(signals), codec.holdsSeveral() ? random.nextInt(5) : 1, random);

    assertThat(codec.sequenceBits()).isEqualTo(dialect.sequenceBits());
    assertThat(Codecs.decode(codec, Codecs.encode(codec, samples))).isEqualTo(samples);
  }

  @Property(seed = "42", tries = 1500)
  void aFileGivesBackItsSamples(@ForAll("dialects") Dialect dialect, @ForAll long seed)
      throws IOException {
    Random random = new Random(seed);
    String signals = dialect.signals(random);
    SampleCodec codec = Codecs.codec(dialect.format(), signals);
    List<Sample> samples =
        dialect.samples(
            Signals.parse(signals), random.nextInt(40) == 0 ? 400 : random.nextInt(5), random);
    byte[] file = Codecs.write(codec, samples);

    if (signals.isEmpty() && !codec.holdsSeveral() && !samples.isEmpty()) {
      assertThatThrownBy(() -> Codecs.read(codec, file)).hasMessageContaining("Give the signals");
    } else {
      assertThat(Codecs.read(codec, file)).isEqualTo(samples);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "csv",
        "villas.human",
        "json",
        "json.kafka",
        "jsonl",
        "villas.binary",
        "protobuf",
        "avro"
      })
  void samplesMayDifferInLength(String format) throws IOException {
    SampleCodec codec = Codecs.codec(format, "");
    List<Sample> samples =
        List.of(
            Codecs.sample(1, 0).addFloat(1),
            Codecs.sample(2, 0),
            Codecs.sample(3, 0).addFloat(1).addFloat(2));

    assertThat(Codecs.read(codec, Codecs.write(codec, samples))).isEqualTo(samples);
    assertThat(Codecs.decode(codec, Codecs.encode(codec, samples))).isEqualTo(samples);
  }
}
