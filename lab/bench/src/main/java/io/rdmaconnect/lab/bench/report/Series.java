package io.rdmaconnect.lab.bench.report;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** One figure from each round. */
public record Series(List<Double> rounds) {
  public double median() {
    List<Double> sorted = rounds.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  /** Each round's figure, divided by the other's in that round. */
  Series over(Series other) {
    return new Series(
        IntStream.range(0, rounds.size())
            .mapToObj(round -> rounds.get(round) / other.rounds.get(round))
            .toList());
  }

  /** Half the range, as a share of the median. */
  public double spread() {
    double range = Collections.max(rounds) - Collections.min(rounds);
    return range == 0 ? 0 : range / 2 / median();
  }
}
