package io.rdmaconnect.lab.bench.report;

import java.math.BigDecimal;

/** The bounds on a ratio, or where there is no peer, on the product's own figure. */
public record Target(double least, double most, String text) {
  /** For a figure that is shown only to be known. */
  public static final Target NONE = new Target(0, Double.POSITIVE_INFINITY, "");

  public static Target atLeast(double least) {
    return new Target(least, Double.POSITIVE_INFINITY, ">= " + plain(least));
  }

  public static Target atMost(double most) {
    return new Target(0, most, "<= " + plain(most));
  }

  String verdict(double figure) {
    if (equals(NONE)) {
      return "";
    }
    return figure >= least && figure <= most ? "met" : "MISSED";
  }

  private static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }
}
