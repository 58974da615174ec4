package io.rdmaconnect.lab.bench.report;

import java.util.List;
import java.util.stream.IntStream;

/** One figure from each round. */
public record Series(List<Double> rounds) {
  /** With fewer, even the whole range holds the median with less than 95% confidence. */
  public static final int FEWEST_FOR_INTERVAL = 6;

  public double median() {
    return (ranked((rounds.size() - 1) / 2) + ranked(rounds.size() / 2)) / 2;
  }

  /** The lower end of the median's 95% interval. */
  public double low() {
    return ranked(leftOut());
  }

  public double high() {
    return ranked(rounds.size() - 1 - leftOut());
  }

  public boolean hasInterval() {
    return rounds.size() >= FEWEST_FOR_INTERVAL;
  }

  /** How far the interval's farther end is from the median, as a share of the median. */
  public double margin() {
    double distance = Math.max(high() - median(), median() - low());
    return distance == 0 ? 0 : distance / median();
  }

  /** Each round's figure, divided by the other's in that round. */
  Series over(Series other) {
    return new Series(
        IntStream.range(0, rounds.size())
            .mapToObj(round -> rounds.get(round) / other.rounds.get(round))
            .toList());
  }

  /**
   * How many rounds lie outside the interval at each end. Each round falls below the true median as
   * a coin falls, so this assumes nothing about the shape of the noise.
   */
  private int leftOut() {
    int count = rounds.size();
    double exactly = Math.pow(0.5, count);
    double atMost = exactly;
    int below = 0;
    while (atMost <= 0.025) {
      exactly *= (double) (count - below) / ++below;
      atMost += exactly;
    }
    return Math.max(0, below - 1);
  }

  private double ranked(int rank) {
    return rounds.stream().sorted().skip(rank).findFirst().orElseThrow();
  }
}
