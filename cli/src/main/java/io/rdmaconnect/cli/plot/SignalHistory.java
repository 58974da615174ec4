package io.rdmaconnect.cli.plot;

import java.util.Arrays;

/** The newest values of one signal. A missing value, as in a gap, is NaN. */
final class SignalHistory {
  private final double[] values;
  private int next;

  SignalHistory(int length) {
    values = new double[length];
    Arrays.fill(values, Double.NaN);
  }

  void add(double value) {
    values[next] = value;
    next = next + 1 == values.length ? 0 : next + 1;
  }

  /** Returns a copy, oldest first. */
  double[] values() {
    double[] ordered = new double[values.length];
    Arrays.setAll(ordered, i -> values[(next + i) % values.length]);
    return ordered;
  }

  double newest() {
    return values[(next == 0 ? values.length : next) - 1];
  }
}
