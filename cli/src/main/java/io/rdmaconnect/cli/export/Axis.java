package io.rdmaconnect.cli.export;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.Stream;

/** Maps values onto a stretch of a picture, and picks round numbers to label. */
record Axis(double low, double high, double lowAt, double highAt) {
  /** A range of one value is widened, so that it has a middle. */
  static Axis of(double low, double high, double lowAt, double highAt) {
    double pad = high > low ? 0 : Math.max(Math.abs(low) / 16, 0.5);
    return new Axis(
        Math.max(low - pad, -Double.MAX_VALUE),
        Math.min(high + pad, Double.MAX_VALUE),
        lowAt,
        highAt);
  }

  double place(double value) {
    // Halves keep the difference of two very large values finite.
    return lowAt + (value / 2 - low / 2) / (high / 2 - low / 2) * (highAt - lowAt);
  }

  /** At most about so many multiples of 1, 2 or 5 times a power of ten. */
  List<BigDecimal> ticks(int most) {
    double rough = Math.max((high / 2 - low / 2) / most * 2, Double.MIN_NORMAL);
    int power = (int) Math.floor(Math.log10(rough));
    double digit = rough / Math.pow(10, power);
    BigDecimal step =
        BigDecimal.valueOf(digit > 5 ? 10 : digit > 2 ? 5 : digit > 1 ? 2 : 1)
            .scaleByPowerOfTen(power);
    BigDecimal first = BigDecimal.valueOf(low).divide(step, 0, RoundingMode.CEILING).multiply(step);
    return Stream.iterate(first, tick -> tick.compareTo(BigDecimal.valueOf(high)) <= 0, step::add)
        .map(BigDecimal::stripTrailingZeros)
        .toList();
  }

  static String label(BigDecimal tick) {
    return tick.toPlainString().length() <= 10 ? tick.toPlainString() : tick.toString();
  }
}
