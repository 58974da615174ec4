package io.rdmaconnect.it;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.it.FaultMixSettings.Converter;
import io.rdmaconnect.lab.kafka.TopicRecord;
import io.rdmaconnect.lab.machine.Program;
import io.rdmaconnect.lab.machine.TextFiles;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.internals.ByteUtils;

/**
 * Compares what senders were told with what Kafka and the receiver hold. It uses none of the
 * product's code: it writes the frames itself, and reads the senders' words, the topic's bytes and
 * the receiver's file.
 */
final class FaultMixChecker {
  /** One start of one sender. Its number is the first value of each of its samples. */
  record Life(int number, int messages, Program sender) {}

  private record Sample(int life, long sequence) {}

  private record Stored(long offset, Sample sample) {}

  private enum Kind {
    GOOD,
    /** It has a value too many, so the source rejects it. */
    BAD,
    /** A transform filters it. */
    TOMBSTONE
  }

  private final FaultMixSettings settings;
  private final List<Stored> topic = new ArrayList<>();
  private final Map<Sample, Integer> copies = new HashMap<>();

  FaultMixChecker(FaultMixSettings settings, List<TopicRecord> records) {
    this.settings = settings;
    for (TopicRecord record : records) {
      samplesOf(record).forEach(sample -> topic.add(new Stored(record.raw().offset(), sample)));
    }
    topic.forEach(stored -> copies.merge(stored.sample(), 1, Integer::sum));
  }

  static String input(FaultMixSettings settings, int life, int messages) {
    return Inputs.ofBytes(
        IntStream.range(0, messages).mapToObj(n -> message(kind(settings, life, n), life, n)));
  }

  /** Every other life has no bad message, so that its sender must report a clean success. */
  private static Kind kind(FaultMixSettings settings, int life, int position) {
    if (position % 997 == 500 && life % 2 == 1 && settings.converter() != Converter.BYTES) {
      return Kind.BAD;
    }
    return position % 101 == 50 && settings.transforms() ? Kind.TOMBSTONE : Kind.GOOD;
  }

  private static byte[] message(Kind kind, int life, int sequence) {
    ByteBuffer frame = ByteBuffer.allocate(kind == Kind.BAD ? 48 : 40).order(LITTLE_ENDIAN);
    frame.putLong(sequence).putLong(0).putLong(0).putDouble(life).putDouble(sequence / 4.0);
    return kind == Kind.TOMBSTONE ? null : frame.array();
  }

  /** A sender that was killed counts by its last line of progress. */
  void checkWhatWasTold(Life life) {
    String words = life.sender().errors();
    int told = lastNumber("(?:Sent|So far:) (\\d+) records", words);
    List<Integer> missing =
        positions(life, told, Kind.GOOD)
            .filter(n -> !copies.containsKey(new Sample(life.number(), n)))
            .toList();
    assertThat(missing.size())
        .as(
            "samples of life %d that were acknowledged and are not in Kafka, from %s",
            life.number(), missing.stream().findFirst())
        .isZero();
    if (life.sender().awaitExit() != Program.KILLED) {
      long bad = positions(life, told, Kind.BAD).count();
      assertThat(told).as(words).isEqualTo(life.messages());
      assertThat((long) lastNumber("rejected (\\d+) of them", words)).as(words).isEqualTo(bad);
      assertThat(life.sender().awaitExit()).as(words).isEqualTo(bad == 0 ? 0 : 1);
    }
    if (settings.isExactlyOnce()) {
      assertThat(
              topic.stream()
                  .map(Stored::sample)
                  .filter(it -> it.life() == life.number())
                  .map(Sample::sequence)
                  .toList())
          .as("the sequences of life %d", life.number())
          .isSorted();
      assertThat(topic.size() - copies.size()).as("repeats under exactly once").isZero();
    }
  }

  boolean isAllIn(Path file) {
    return Files.exists(file) && TextFiles.lines(file).size() >= topic.size();
  }

  void checkFile(List<JsonNode> lines) {
    Samples.assertEach(
        lines,
        topic.size(),
        line -> new Stored(line.required("offset").longValue(), sampleOf(line)),
        topic::get);
  }

  private Stream<Integer> positions(Life life, int before, Kind kind) {
    return IntStream.range(0, before).filter(n -> kind(settings, life.number(), n) == kind).boxed();
  }

  private static int lastNumber(String regex, String text) {
    return Pattern.compile(regex)
        .matcher(text)
        .results()
        .map(it -> Integer.parseInt(it.group(1)))
        .reduce(0, (_, last) -> last);
  }

  private Stream<Sample> samplesOf(TopicRecord record) {
    ByteBuffer bytes = ByteBuffer.wrap(record.raw().value()).order(LITTLE_ENDIAN);
    return switch (settings.converter()) {
      case JSON -> samplesOf(record.json());
      case JSON_WITH_SCHEMA -> samplesOf(record.json().required("payload"));
      case BYTES -> Stream.of(intact(bytes.getLong(0), bytes.getDouble(24), bytes.getDouble(32)));
      case AVRO -> avroSamples(bytes.position(5));
    };
  }

  private static Stream<Sample> samplesOf(JsonNode value) {
    return (value.isArray() ? value.valueStream() : Stream.of(value))
        .map(FaultMixChecker::sampleOf);
  }

  private static Sample sampleOf(JsonNode sample) {
    return intact(
        sample.required("sequence").longValue(),
        sample.at("/values/0").doubleValue(),
        sample.at("/values/1").doubleValue());
  }

  /** Avro writes a long as a zigzag varint, and an array as a count, its items and a zero. */
  private Stream<Sample> avroSamples(ByteBuffer bytes) {
    List<Sample> samples = new ArrayList<>();
    for (long left = settings.samplesPerRecord() == 1 ? 1 : ByteUtils.readVarlong(bytes);
        left > 0;
        left--) {
      long sequence = ByteUtils.readVarlong(bytes);
      // The two times, and the count of values.
      IntStream.range(0, 3).forEach(_ -> ByteUtils.readVarlong(bytes));
      samples.add(intact(sequence, bytes.getDouble(), bytes.getDouble()));
      assertThat(bytes.get()).isZero();
    }
    return samples.stream();
  }

  private static Sample intact(long sequence, double life, double second) {
    assertThat(second).as("the second value of sample %d", sequence).isEqualTo(sequence / 4.0);
    return new Sample((int) life, sequence);
  }
}
