package io.rdmaconnect.cli.plot;

import io.rdmaconnect.common.SafeText;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;

/** Signals of one unit on one axis: a legend, the axis and the curves. */
record Panel(List<Curve> curves) {
  /** How many columns the legend and the axis take. */
  static final int MARGIN = 39;

  private static final List<Integer> COLOURS =
      List.of(Ansi.CYAN, Ansi.YELLOW, Ansi.MAGENTA, Ansi.GREEN, Ansi.BLUE, Ansi.RED);
  static final int MAX_CURVES = COLOURS.size();

  record Curve(String name, String unit, SignalHistory history) {}

  int minRows() {
    return Math.max(2, curves.size());
  }

  List<String> draw(int columns, int rows) {
    List<double[]> values = curves.stream().map(curve -> curve.history().values()).toList();
    DoubleSummaryStatistics range =
        values.stream()
            .flatMapToDouble(Arrays::stream)
            .filter(Double::isFinite)
            .summaryStatistics();
    var canvas = new Canvas(columns - MARGIN, rows);
    for (int i = 0; i < curves.size(); i++) {
      canvas.curve(values.get(i), range.getMin(), range.getMax(), COLOURS.get(i));
    }
    List<String> lines = new ArrayList<>();
    for (int row = 0; row < rows; row++) {
      boolean isEdge = row == 0 || row == rows - 1;
      String scale =
          isEdge && range.getCount() > 0 ? number(row == 0 ? range.getMax() : range.getMin()) : "";
      String axis = "%9s %s".formatted(scale, row == 0 ? "┐" : isEdge ? "┘" : "│");
      lines.add(legend(row) + Ansi.paint(Ansi.GREY, axis) + canvas.row(row));
    }
    return lines;
  }

  private String legend(int row) {
    if (row >= curves.size()) {
      return " ".repeat(28);
    }
    Curve curve = curves.get(row);
    return Ansi.paint(COLOURS.get(row), "%-14.14s".formatted(SafeText.oneLine(curve.name())))
        + "%9s %-4.4s".formatted(number(curve.history().newest()), SafeText.oneLine(curve.unit()));
  }

  /** Formats a value in at most nine columns. */
  private static String number(double value) {
    double size = Math.abs(value);
    if (size == 0 || (size >= 0.01 && size < 1e7)) {
      return BigDecimal.valueOf(value)
          .round(new MathContext(5))
          .stripTrailingZeros()
          .toPlainString();
    }
    return String.format(Locale.ROOT, "%.1e", value);
  }
}
