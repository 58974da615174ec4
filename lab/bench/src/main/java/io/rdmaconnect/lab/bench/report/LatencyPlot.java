package io.rdmaconnect.lab.bench.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Latency by percentile, as an SVG with one panel for each row. Both axes are logarithmic. */
public final class LatencyPlot {
  private static final int PANEL_WIDTH = 330;
  private static final int HEIGHT = 290;
  private static final int LEFT = 58;
  private static final int TOP = 40;
  private static final int PLOT_WIDTH = 250;
  private static final int PLOT_HEIGHT = 180;

  /** The axis ends at the percentile with this many nines. */
  private static final int NINES = 3;

  private static final List<String> PERCENTILES = List.of("0", "90", "99", "99.9");
  private static final List<String> COLOURS = List.of("#0b62a4", "#c4571c");

  /** The latencies of one side, in nanoseconds. */
  public record Curve(String name, Histogram nanos) {}

  private final Map<String, List<Curve>> panels = new LinkedHashMap<>();
  private final StringBuilder svg = new StringBuilder();

  public void add(String title, Curve product, Curve peer) {
    panels.put(title, List.of(product, peer));
  }

  boolean isEmpty() {
    return panels.isEmpty();
  }

  String toSvg() {
    svg.setLength(0);
    draw(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>",
        PANEL_WIDTH * panels.size(), HEIGHT);
    draw("<rect width='100%%' height='100%%' fill='white'/>");
    int left = LEFT;
    for (Map.Entry<String, List<Curve>> panel : panels.entrySet()) {
      draw("<g transform='translate(%d %d)'>", left, TOP);
      drawPanel(panel.getKey(), panel.getValue());
      draw("</g>");
      left += PANEL_WIDTH;
    }
    draw("</svg>");
    return svg.toString();
  }

  private void drawPanel(String title, List<Curve> curves) {
    int low =
        (int)
            Math.floor(curves.stream().mapToDouble(curve -> decade(curve, 0)).min().orElseThrow());
    int high =
        1 + (int) curves.stream().mapToDouble(curve -> decade(curve, NINES)).max().orElseThrow();
    draw("<text y='-16' font-weight='bold'>%s</text>", title);
    for (int decade = low; decade <= high; decade++) {
      double y = y(decade, low, high);
      draw("<path d='M0 %.1fh%d' stroke='#ddd'/>", y, PLOT_WIDTH);
      draw("<text x='-6' y='%.1f' text-anchor='end'>%s</text>", y + 4, timeOf(decade));
    }
    for (int nines = 0; nines <= NINES; nines++) {
      draw("<path d='M%.1f 0v%d' stroke='#ddd'/>", x(nines), PLOT_HEIGHT);
      draw(
          "<text x='%.1f' y='%d' text-anchor='middle'>%s%%</text>",
          x(nines), PLOT_HEIGHT + 16, PERCENTILES.get(nines));
    }
    for (int i = 0; i < curves.size(); i++) {
      StringBuilder points = new StringBuilder();
      for (int step = 0; step <= 20 * NINES; step++) {
        double nines = step / 20.0;
        points.append(
            String.format(
                Locale.ROOT, "%.1f,%.1f ", x(nines), y(decade(curves.get(i), nines), low, high)));
      }
      draw(
          "<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/>",
          points, COLOURS.get(i));
      draw(
          "<text y='%d' fill='%s'>%s</text>",
          PLOT_HEIGHT + 38 + 16 * i, COLOURS.get(i), curves.get(i).name());
    }
  }

  private static double decade(Curve curve, double nines) {
    return Math.log10(
        (double) Math.max(1, curve.nanos().getValueAtPercentile(100 * (1 - Math.pow(10, -nines)))));
  }

  private static double x(double nines) {
    return nines / NINES * PLOT_WIDTH;
  }

  private static double y(double decade, int low, int high) {
    return PLOT_HEIGHT * (high - decade) / (high - low);
  }

  private static String timeOf(int decade) {
    int unit = Math.min(decade / 3, 3);
    return Math.round(Math.pow(10, decade - 3 * unit))
        + " "
        + List.of("ns", "µs", "ms", "s").get(unit);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void draw(String format, Object... arguments) {
    svg.append(String.format(Locale.ROOT, format, arguments)).append('\n');
  }
}
