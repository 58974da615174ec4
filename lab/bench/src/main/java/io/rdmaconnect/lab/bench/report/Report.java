package io.rdmaconnect.lab.bench.report;

import io.rdmaconnect.lab.kafka.Json;
import io.rdmaconnect.lab.machine.Workspace;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Prints each line as it is measured, and keeps all for the files. */
public final class Report {
  private static final String LINE =
      "| %-46s | %-9s | %-13s | %-22s | %-13s | %-20s | %6s | %-8s | %-6s |";
  private static final String HEADING =
      LINE.formatted(
          "Work", "Unit", "Product", "Peer", "Peer's figure", "Ratio", "Rounds", "Target", "");

  private final List<String> table = new ArrayList<>();
  private final List<Map<String, Object>> results = new ArrayList<>();
  private final Map<String, String> failures = new LinkedHashMap<>();
  private final LatencyPlot plot = new LatencyPlot();
  private final Map<String, Object> setting;

  /** The setting says where and how the run was made. */
  public Report(Map<String, Object> setting) {
    this.setting = setting;
    print(HEADING);
    print(HEADING.replaceAll("[^|]", "-"));
  }

  public LatencyPlot plot() {
    return plot;
  }

  public void add(String row, Comparison line) {
    Series peer = line.peer();
    print(
        LINE.formatted(
            line.work(),
            line.unit(),
            text(line.product()),
            line.peerName(),
            peer == null ? "" : text(peer),
            peer == null ? "" : ratio(line.figures()),
            line.product().rounds().size(),
            line.target().text(),
            line.verdict()));
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("row", row);
    result.put("work", line.work());
    result.put("unit", line.unit());
    result.put("product", json(line.product()));
    if (peer != null) {
      result.put("peer_name", line.peerName());
      result.put("peer", json(peer));
      result.put("ratio", json(line.figures()));
    }
    result.put("target", line.target().text());
    result.put("verdict", line.verdict());
    results.add(result);
  }

  public void fail(String row, RuntimeException failure) {
    failures.put(row, failure.toString());
    System.err.println("The row " + row + " failed: " + failure);
  }

  public boolean hasFailures() {
    return !failures.isEmpty();
  }

  public void save(Workspace workspace) {
    workspace.write("results.md", String.join("\n", table) + "\n");
    workspace.write(
        "results.json",
        Json.of(Map.of("setting", setting, "results", results, "failures", failures))
            .toPrettyString());
    if (!plot.isEmpty()) {
      workspace.write("latency.svg", plot.toSvg());
    }
  }

  private void print(String line) {
    table.add(line);
    System.out.println(line);
  }

  private static Map<String, Object> json(Series series) {
    return Map.of(
        "median",
        series.median(),
        "low",
        series.low(),
        "high",
        series.high(),
        "rounds",
        series.rounds());
  }

  private static String text(Series series) {
    double median = series.median();
    String figure =
        median >= 1e6
            ? digits(median / 1e6) + " M"
            : median >= 1e3 ? digits(median / 1e3) + " k" : digits(median);
    return median == 0 || !series.hasInterval()
        ? figure
        : figure + " ±" + Math.round(100 * series.margin()) + "%";
  }

  private static String ratio(Series ratios) {
    String interval = String.format(Locale.ROOT, " (%.2f to %.2f)", ratios.low(), ratios.high());
    return String.format(
        Locale.ROOT, "%.2f%s", ratios.median(), ratios.hasInterval() ? interval : "");
  }

  private static String digits(double number) {
    return new BigDecimal(number, new MathContext(3)).toPlainString();
  }
}
