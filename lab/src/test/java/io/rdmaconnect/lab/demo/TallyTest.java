package io.rdmaconnect.lab.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.cli.send.Grid;
import io.rdmaconnect.lab.kafka.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TallyTest {
  @Test
  void isCompleteOnlyIfEachSampleCameBackOnceInOrderAndUnchanged() {
    JsonNode first = line(0, 0);
    JsonNode second = line(1, 1);

    assertThat(Tally.of(2, 2, List.of(first, second)).isComplete()).isTrue();
    assertThat(
            List.of(
                Tally.of(2, 2, List.of(first)),
                Tally.of(2, 2, List.of(second, first)),
                Tally.of(2, 2, List.of(first, second, second)),
                Tally.of(2, 2, List.of(first, line(1, 7))),
                Tally.of(2, 3, List.of(first, second))))
        .noneMatch(Tally::isComplete);
  }

  private static JsonNode line(int sequence, int valuesOf) {
    List<Double> values = IntStream.range(0, 10).mapToObj(i -> Grid.value(valuesOf, i)).toList();
    return Json.of(Map.of("sequence", sequence, "values", values));
  }
}
