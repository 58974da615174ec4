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

  /**
   * Each round's ratio, or with no peer the product's figure. A machine whose speed changes moves
   * both trials of most rounds alike, but can put two medians in different spells.
   */
  public Series figures() {
    return peer == null ? product : product.over(peer);
  }

  public String verdict() {
    return target.verdict(figures());
  }
}
