package io.rdmaconnect.lab.bench.report;

import java.util.Collections;
import java.util.List;

/** One figure from each round. */
public record Series(List<Double> rounds) {
  public double median() {
    List<Double> sorted = rounds.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  /** Half the range, as a share of the median. */
  public double spread() {
    double range = Collections.max(rounds) - Collections.min(rounds);
    return range == 0 ? 0 : range / 2 / median();
  }
}
