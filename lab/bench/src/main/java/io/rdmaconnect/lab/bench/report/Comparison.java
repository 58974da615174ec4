package io.rdmaconnect.lab.bench.report;

import org.jspecify.annotations.Nullable;

/** One line of the report. */
public record Comparison(
    String work,
    String unit,
    Series product,
    String peerName,
    @Nullable Series peer,
    Target target) {

  public static Comparison alone(String work, String unit, Series product, Target target) {
    return new Comparison(work, unit, product, "", null, target);
  }

  /** The ratio of the medians, or with no peer the product's median. */
  public double figure() {
    return peer == null ? product.median() : product.median() / peer.median();
  }

  public String verdict() {
    return target.verdict(figure());
  }
}
