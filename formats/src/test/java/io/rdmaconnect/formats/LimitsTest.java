package io.rdmaconnect.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A value that a format cannot hold is refused, or rounded as the manual says. */
class LimitsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      villas.binary     | i  | 0  | 2147483648       | does not fit a signed 32-bit integer
      villas.binary     | f  | 0  | 1e39             | too large for a 32-bit float
      villas.binary     | f  | -1 | 1                | 1970 and 2106
      protobuf          | f  | -1 | 1                | 1970 and 2106
      villas.human      | f  | -1 | 1                | before 1970
      gtnet fake=true   | f  | -1 | 1                | does not fit unsigned 32-bit seconds
      raw bits=8        | i  | 0  | 128              | does not fit a signed 8-bit integer
      opal.asyncip      | i  | 0  | 9007199254740993 | the type float cannot hold
      villas.infiniband | '' | 0  | 9223372036854775807 | the type float cannot hold
      villas.infiniband | '' | 0  | {"real":1,"imag":2} | the type float cannot hold
      csv               | i  | 0  | 1.5              | the type integer cannot hold
      json              | i  | 0  | 9.223372036854775808e18 | the type integer cannot hold
      json              | b  | 0  | 2                | the type boolean cannot hold
      avro              | 2f | 0  | 1                | has 1 values, but signals lists 2
      """)
  void refusesAndWritesNothing(String format, String signals, long time, String value, String cause)
      throws IOException {
    Sample sample =
        Codecs.read(
                Codecs.codec("jsonl", ""),
                "{\"sequence\":9,\"origin_ns\":" + time + ",\"values\":[" + value + "]}")
            .getFirst();
    ByteSink out = new ByteSink().put(1);

    assertThatThrownBy(() -> Codecs.codec(format, signals).encode(sample, out))
        .isInstanceOf(FormatException.class)
        .hasMessageStartingWith("Cannot write sample 9 as ")
        .hasMessageContaining(cause);
    assertThat(out.size()).isOne();
  }

  @Test
  void aNarrowFormatRoundsFloatsAndWrapsTheSequence() {
    SampleCodec codec = Codecs.codec("villas.binary", "");
    byte[] message = Codecs.encode(codec, List.of(Codecs.sample((1L << 32) + 5, 0).addFloat(0.1)));

    assertThat(Codecs.decode(codec, message)).containsExactly(Codecs.sample(5, 0).addFloat(0.1f));
  }

  @Test
  void aFileGoesOnAfterASampleThatItCannotHold() throws IOException {
    SampleCodec codec = Codecs.codec("avro", "i");
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    SampleWriter writer = codec.writer(file);

    assertThatThrownBy(() -> writer.write(Codecs.sample(0, 0).addFloat(0.5)))
        .isInstanceOf(FormatException.class);
    writer.write(Codecs.sample(1, 0).addFloat(2));
    writer.finish();

    assertThat(Codecs.read(codec, file.toByteArray()))
        .containsExactly(Codecs.sample(1, 0).addInteger(2));
  }

  @Test
  void aFrameOfAnotherLengthNamesBothCounts() {
    assertThatThrownBy(() -> Codecs.decode(Codecs.codec("villas.infiniband", "3f"), new byte[40]))
        .hasMessageContainingAll("40 bytes", "has 2 values", "signals lists 3");
    assertThatThrownBy(() -> Codecs.decode(Codecs.codec("villas.infiniband", ""), new byte[29]))
        .hasMessageContaining("5 over");
  }

  @Test
  void anotherSourceIndexIsRefusedOnlyOnRequest() {
    byte[] message =
        Codecs.encode(
            Codecs.codec("villas.binary source_index=1", ""), List.of(Codecs.sample(0, 0)));

    assertThat(Codecs.decode(Codecs.codec("villas.binary", ""), message)).hasSize(1);
    assertThatThrownBy(
            () ->
                Codecs.decode(
                    Codecs.codec("villas.binary validate_source_index=true", ""), message))
        .hasMessageContaining("source index is 1");
  }
}
