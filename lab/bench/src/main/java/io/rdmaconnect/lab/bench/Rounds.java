package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.report.Comparison;
import io.rdmaconnect.lab.bench.report.LatencyPlot;
import io.rdmaconnect.lab.bench.report.Series;
import io.rdmaconnect.lab.bench.report.Target;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.HdrHistogram.Histogram;

/** The results of a row's trials, in which the peer and the product took turns. */
record Rounds(List<Terms> peer, List<Terms> product) {

  private static final Target NO_ALLOCATION = Target.atMost(0);

  static Series series(List<Terms> trials, ToDoubleFunction<Terms> figure) {
    return new Series(trials.stream().map(figure::applyAsDouble).toList());
  }

  Comparison compare(
      String work, String unit, String peerName, ToDoubleFunction<Terms> figure, Target target) {
    return new Comparison(
        work, unit, series(product, figure), peerName, series(peer, figure), target);
  }

  Comparison rate(String work, String peerName, Target target) {
    return compare(work, "1/s", peerName, trial -> trial.decimal("rate"), target);
  }

  Comparison percentile(String work, String peerName, double percentile, Target target) {
    return compare(
        work,
        "µs",
        peerName,
        trial -> trial.latencies().getValueAtPercentile(percentile) / 1e3,
        target);
  }

  Comparison allocation(String link) {
    return Comparison.alone(
        link + ": allocation at both ends",
        "B/frame",
        series(product, trial -> trial.decimal("allocated")),
        NO_ALLOCATION);
  }

  void plot(LatencyPlot plot, String title, String productName, String peerName) {
    plot.add(
        title,
        new LatencyPlot.Curve(productName, merged(product)),
        new LatencyPlot.Curve(peerName, merged(peer)));
  }

  private static Histogram merged(List<Terms> trials) {
    var all = new Histogram(3);
    trials.forEach(trial -> all.add(trial.latencies()));
    return all;
  }
}
