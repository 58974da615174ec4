package io.rdmaconnect.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostileBytesTest {
  private static final byte[] TELLING_BYTES = "\0\r\n\t \",;#[]{}()-+.e9i\\".getBytes(UTF_8);

  @Provide
  Arbitrary<Dialect> dialects() {
    return Arbitraries.of(Dialect.ALL);
  }

  @Property(seed = "43", tries = 1500)
  void damagedBytesGiveSamplesOrAFormatException(
      @ForAll("dialects") Dialect dialect, @ForAll long seed) throws IOException {
    Random random = new Random(seed);
    String signals = dialect.signals(random);
    SampleCodec codec = Codecs.codec(dialect.format(), signals);
    List<Sample> samples =
        dialect.samples(Signals.parse(signals), codec.holdsSeveral() ? 2 : 1, random);
    byte[] message = Codecs.encode(codec, samples);
    byte[] file = Codecs.write(codec, samples);

    for (int round = 0; round < 15; round++) {
      survive(codec, damage(message, random));
      survive(codec, damage(file, random));
    }
    assertThat(Codecs.decode(codec, message)).as("the codec still works").isEqualTo(samples);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[",
        "{\"a\":",
        "{\"values\":[",
        ",",
        "9",
        "\"",
        "\n\0",
        "\013",
        "# secs,nsecs,x[",
        "1,2,3,4\n",
        "{\"data\":[]}",
        "\177"
      })
  @Timeout(60)
  void aLongRunOfOneThingExhaustsNothing(String piece) throws IOException {
    byte[] bytes = piece.repeat(300_000 / piece.length()).getBytes(UTF_8);
    int refused = 0;
    for (String format : Formats.sampleFormats()) {
      refused += survive(Codecs.codec(format, ""), bytes);
    }
    assertThat(refused).isGreaterThan(Formats.sampleFormats().size());
  }

  @Test
  void aMessageCannotMakeUnboundedSamples() {
    byte[] emptySamples = "\n\0".repeat(SampleBatch.MAX_SAMPLES + 1).getBytes(UTF_8);
    SampleBatch batch = new SampleBatch();

    assertThatThrownBy(
            () -> Codecs.codec("protobuf", "").decode(emptySamples, 0, emptySamples.length, batch))
        .isInstanceOf(FormatException.class)
        .hasMessageContaining("Send smaller messages");
    assertThat(batch.size()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl"})
  void aLineWithNoEndIsRefused(String format) {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return '1';
          }

          @Override
          public int read(byte[] into, int offset, int length) {
            Arrays.fill(into, offset, offset + length, (byte) '1');
            return length;
          }
        };

    assertThatThrownBy(() -> Codecs.codec(format, "").reader(endless).read(new Sample()))
        .hasMessageStartingWith("Line 1: It is longer than");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "villas.infiniband",
        "villas.binary",
        "raw",
        "opal.asyncip",
        "protobuf",
        "avro",
        "json",
        "jsonl"
      })
  void aFileThatWasCutShortIsNoticed(String format) throws IOException {
    SampleCodec codec = Codecs.codec(format, "2f");
    byte[] file = Codecs.write(codec, List.of(Codecs.sample(1, 2).addFloat(1).addFloat(2)));

    for (int missing = 2; missing < Math.min(file.length, 20); missing++) {
      byte[] cut = Arrays.copyOf(file, file.length - missing);
      assertThatThrownBy(() -> Codecs.read(codec, cut)).isInstanceOf(FormatException.class);
    }
  }

  @Test
  void anAvroFileGivesAllItsSamplesOrAnErrorWhereverItIsCut() throws IOException {
    SampleCodec codec = Codecs.codec("avro", "b");
    // 64 samples make a block whose count takes two bytes.
    List<Sample> samples = Collections.nCopies(64, Codecs.sample(1, 2).addBoolean(true));
    int header = Codecs.write(codec, List.of()).length;
    byte[] file = Codecs.write(codec, samples);

    for (int length = 1; length < file.length; length++) {
      byte[] cut = Arrays.copyOf(file, length);
      if (length != header) {
        assertThatThrownBy(() -> Codecs.read(codec, cut)).isInstanceOf(FormatException.class);
      }
    }
  }

  @Test
  void anEmptyAvroBlockDoesNotEndTheFile() throws IOException {
    SampleCodec codec = Codecs.codec("avro", "b");
    List<Sample> samples = List.of(Codecs.sample(1, 2).addBoolean(true));
    int header = Codecs.write(codec, List.of()).length;
    byte[] file = Codecs.write(codec, samples);
    ByteSink padded = new ByteSink().put(file, 0, header);
    padded.put(0).put(0).put(file, header - 16, 16).put(file, header, file.length - header);
    padded.put(0).put(0).put(file, header - 16, 16);

    assertThat(Codecs.read(codec, padded.toByteArray())).isEqualTo(samples);
  }

  /** Tries the bytes as a message and as a file, and returns how many of the two were refused. */
  private static int survive(SampleCodec codec, byte[] bytes) throws IOException {
    List<FormatException> faults = new ArrayList<>();
    try {
      Codecs.decode(codec, bytes);
    } catch (FormatException fault) {
      faults.add(fault);
    }
    try {
      Codecs.read(codec, bytes);
    } catch (FormatException fault) {
      faults.add(fault);
    }
    faults.forEach(
        fault -> assertThat(fault.getMessage()).hasSizeBetween(20, 600).doesNotContain("\n"));
    return faults.size();
  }

  static byte[] damage(byte[] original, Random random) {
    byte[] bytes = original.clone();
    for (int hits = 1 + random.nextInt(3); hits > 0 && bytes.length > 0; hits--) {
      int at = random.nextInt(bytes.length);
      switch (random.nextInt(6)) {
        case 0 -> bytes[at] = (byte) random.nextInt();
        case 1 -> bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(8)));
        case 2 -> bytes[at] = TELLING_BYTES[random.nextInt(TELLING_BYTES.length)];
        case 3 ->
            Arrays.fill(bytes, at, Math.min(bytes.length, at + 1 + random.nextInt(11)), (byte) -1);
        case 4 -> bytes = Arrays.copyOf(bytes, at);
        default -> {
          int from = random.nextInt(bytes.length);
          System.arraycopy(bytes, from, bytes, at, bytes.length - Math.max(from, at));
        }
      }
    }
    return bytes;
  }
}
