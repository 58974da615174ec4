package io.rdmaconnect.lab.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.rdmaconnect.cli.send.Grid;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How many samples got how far.
 *
 * @param intact those that came back in their own place, with the values that were generated
 */
record Tally(int generated, int inKafka, int received, long intact) {
  private static final int SIGNALS = Grid.NAMED_SIGNALS.split(",", -1).length;

  static Tally of(int generated, int inKafka, List<JsonNode> lines) {
    long intact = IntStream.range(0, lines.size()).filter(n -> isSample(lines.get(n), n)).count();
    return new Tally(generated, inKafka, lines.size(), intact);
  }

  private static boolean isSample(JsonNode line, int n) {
    JsonNode values = line.path("values");
    return line.path("sequence").asLong(-1) == n
        && values.size() == SIGNALS
        && IntStream.range(0, SIGNALS).allMatch(i -> values.path(i).asDouble() == Grid.value(n, i));
  }

  boolean isComplete() {
    return inKafka == generated && received == generated && intact == generated;
  }

  @Override
  public String toString() {
    return "Generated %,d | in Kafka %,d | received %,d | intact and in order %,d"
        .formatted(generated, inKafka, received, intact);
  }
}
