package io.rdmaconnect.lab.bench;

import io.rdmaconnect.lab.bench.agent.Terms;
import io.rdmaconnect.lab.bench.report.Comparison;
import io.rdmaconnect.lab.bench.report.LatencyPlot;
import io.rdmaconnect.lab.bench.report.Series;
import io.rdmaconnect.lab.bench.report.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.HdrHistogram.Histogram;

/** A row's trials, in which the peer and the product take turns, swapping who goes first. */
final class Rounds {
  private static final Target NO_ALLOCATION = Target.atMost(0);
  private static final double WANTED_MARGIN = 0.1;

  final List<Terms> peer = new ArrayList<>();
  final List<Terms> product = new ArrayList<>();
  private final Supplier<Terms> peerTrial;
  private final Supplier<Terms> productTrial;
  private final int most;

  Rounds(Options options, Supplier<Terms> peerTrial, Supplier<Terms> productTrial) {
    this.peerTrial = peerTrial;
    this.productTrial = productTrial;
    most = options.mostRounds();
    while (peer.size() < options.rounds()) {
      addRound();
    }
  }

  static Series series(List<Terms> trials, ToDoubleFunction<Terms> figure) {
    return new Series(trials.stream().map(figure::applyAsDouble).toList());
  }

  /** Adds rounds until the ratio is precise. Its value has no say in when they end. */
  Comparison compare(
      String work, String unit, String peerName, ToDoubleFunction<Terms> figure, Target target) {
    while (true) {
      var line =
          new Comparison(
              work, unit, series(product, figure), peerName, series(peer, figure), target);
      Series ratios = line.figures();
      if (peer.size() >= most || (ratios.hasInterval() && ratios.margin() <= WANTED_MARGIN)) {
        return line;
      }
      addRound();
    }
  }

  private void addRound() {
    if (peer.size() % 2 == 0) {
      peer.add(peerTrial.get());
      product.add(productTrial.get());
    } else {
      product.add(productTrial.get());
      peer.add(peerTrial.get());
    }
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
