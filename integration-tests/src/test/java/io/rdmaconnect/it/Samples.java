package io.rdmaconnect.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.cli.send.Grid;
import io.rdmaconnect.lab.kafka.TopicRecord;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Numbered samples for both directions, and checks that name the first one that is wrong. */
final class Samples {
  private Samples() {}

  /** Records for a sink, in the shape that the source writes. */
  static Stream<ProducerRecord<byte[], byte[]>> records(String topic, int count) {
    return IntStream.range(0, count).mapToObj(n -> record(topic, 0, n));
  }

  static ProducerRecord<byte[], byte[]> record(String topic, int partition, int n) {
    String value =
        "{\"sequence\":%d,\"origin_ns\":%d,\"values\":[%s,%s]}"
            .formatted(n, originNanos(n), n / 7.0, -0.5 * n - 1);
    return new ProducerRecord<>(
        topic, partition, ("key-" + n).getBytes(UTF_8), value.getBytes(UTF_8));
  }

  /** Checks that {@code receive} printed each of {@link #records} once, in order and intact. */
  static void assertReceived(List<JsonNode> lines, String topic, int count) {
    assertEach(lines, count, Samples::describe, n -> expectedLine(topic, 0, n, n));
  }

  /** Checks that each sample that {@code send} generates is there once, in order and intact. */
  static void assertGenerated(List<TopicRecord> records, int count) {
    assertEach(
        records,
        count,
        record -> List.of(VillasPeer.Frame.of(record.json()), record.gap()),
        n -> List.of(generated(n), 0L));
  }

  static VillasPeer.Frame generated(int n) {
    List<Double> values = IntStream.range(0, 10).mapToObj(i -> Grid.value(n, i)).toList();
    return new VillasPeer.Frame(n, n * 100_000L, values);
  }

  static <T> void assertEach(
      List<T> actual, int count, Function<T, Object> view, IntFunction<Object> expected) {
    for (int n = 0; n < Math.min(count, actual.size()); n++) {
      Object found = view.apply(actual.get(n));
      if (!found.equals(expected.apply(n))) {
        fail("Number %d of %d is %s, not %s", n, actual.size(), found, expected.apply(n));
      }
    }
    assertThat(actual.size()).as("how many arrived").isEqualTo(count);
  }

  static List<Object> describe(JsonNode line) {
    return List.of(
        line.path("topic").asText(),
        line.required("partition").intValue(),
        line.required("offset").longValue(),
        line.path("key").asText(),
        VillasPeer.Frame.of(line));
  }

  static List<Object> expectedLine(String topic, int partition, long offset, int n) {
    return List.of(topic, partition, offset, "key-" + n, frame(n));
  }

  static VillasPeer.Frame frame(int n) {
    return new VillasPeer.Frame(n, originNanos(n), List.of(n / 7.0, -0.5 * n - 1));
  }

  private static long originNanos(int n) {
    return 1_700_000_000_000_000_000L + n * 1_000_003L;
  }
}
