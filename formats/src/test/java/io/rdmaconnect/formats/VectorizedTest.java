package io.rdmaconnect.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

/** Several samples of a format with no framing, in one message. */
class VectorizedTest {
  private static final byte[] TWO_SAMPLES =
      HexFormat.of()
          .parseHex(
              "000000070000000100000002" + "3fc00000" + "000000080000000100000003" + "c0200000");

  @Test
  void theSignalsCutAMessageIntoItsSamples() {
    SampleCodec codec = Codecs.codec("gtnet fake=true vectorized=true", "f");

    var samples = Codecs.decode(codec, TWO_SAMPLES);

    assertThat(samples).extracting(Sample::sequence).containsExactly(7L, 8L);
    assertThat(samples).extracting(sample -> sample.getFloat(0)).containsExactly(1.5, -2.5);
    assertThat(Codecs.encode(codec, samples)).isEqualTo(TWO_SAMPLES);
  }

  @Test
  void aMessageWithPartOfASampleIsRefusedWhole() {
    SampleCodec codec = Codecs.codec("gtnet fake=true vectorized=true", "f");

    assertThatThrownBy(() -> Codecs.decode(codec, Arrays.copyOf(TWO_SAMPLES, 28)))
        .hasMessageContaining("needs at least 16 bytes");
  }

  @Test
  void withoutTheOptionTheErrorPointsToIt() {
    assertThatThrownBy(() -> Codecs.decode(Codecs.codec("gtnet fake=true", "f"), TWO_SAMPLES))
        .hasMessageContaining("format.vectorized");
  }

  @Test
  void theOptionNeedsSequenceNumbersAndSignals() {
    assertThatThrownBy(() -> Codecs.codec("gtnet vectorized=true", "f"))
        .hasMessageContaining("Set format.fake");
    assertThatThrownBy(
            () -> Codecs.decode(Codecs.codec("gtnet fake=true vectorized=true", ""), TWO_SAMPLES))
        .hasMessageContaining("Give the signals");
  }
}
