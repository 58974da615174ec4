package io.rdmaconnect.lab.bench.report;

import java.math.BigDecimal;

/** The bounds on a ratio, or where there is no peer, on the product's own figure. */
public record Target(double least, double most, boolean byLowerEnd, String text) {
  /** For a figure that is shown only to be known. */
  public static final Target NONE = new Target(0, Double.POSITIVE_INFINITY, false, "");

  public static Target atLeast(double least) {
    return new Target(least, Double.POSITIVE_INFINITY, false, ">= " + plain(least));
  }

  /** The whole interval must reach it. */
  public static Target surelyAtLeast(double least) {
    return new Target(least, Double.POSITIVE_INFINITY, true, "all >= " + plain(least));
  }

  public static Target atMost(double most) {
    return new Target(0, most, false, "<= " + plain(most));
  }

  String verdict(Series figures) {
    if (equals(NONE)) {
      return "";
    }
    double figure = byLowerEnd ? figures.low() : figures.median();
    return figure >= least && figure <= most ? "met" : "MISSED";
  }

  private static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }
}
