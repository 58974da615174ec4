package io.rdmaconnect.cli.plot;

import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signals;
import java.util.ArrayList;
import java.util.List;

/** The newest samples of one sender, laid out as panels. */
final class SignalPlot {
  private static final int WINDOW_SAMPLES = 600;
  private static final int MAX_SIGNALS = 64;
  private static final int MAX_GAP_SAMPLES = WINDOW_SAMPLES / 4;

  private final Signals signals;
  private final List<SignalHistory> histories = new ArrayList<>();
  private int widest;

  SignalPlot(Signals signals) {
    this.signals = signals;
  }

  /** Adds a sample, after a blank as long as the gap before it. */
  void add(Sample sample, long missingBefore) {
    widest = Math.max(widest, sample.size());
    while (histories.size() < Math.min(widest, MAX_SIGNALS)) {
      histories.add(new SignalHistory(WINDOW_SAMPLES));
    }
    for (int i = 0; i < histories.size(); i++) {
      for (long blank = Math.min(missingBefore, MAX_GAP_SAMPLES); blank > 0; blank--) {
        histories.get(i).add(Double.NaN);
      }
      histories.get(i).add(i < sample.size() ? height(sample, i) : Double.NaN);
    }
  }

  /** Draws at most {@code rows} lines. The last says how many signals did not fit, if any. */
  List<String> draw(int columns, int rows) {
    List<Panel> panels = panels();
    boolean allFit = widest <= MAX_SIGNALS && minRows(panels) <= rows;
    int panelRows = allFit ? rows : rows - 1;
    while (!panels.isEmpty() && minRows(panels) > panelRows) {
      panels.removeLast();
    }
    int spareRows = panelRows - minRows(panels);
    int curvesLeft = panels.stream().mapToInt(panel -> panel.curves().size()).sum();
    int hidden = widest - curvesLeft;
    List<String> lines = new ArrayList<>();
    for (Panel panel : panels) {
      int extra = Math.ceilDiv(spareRows * panel.curves().size(), curvesLeft);
      lines.addAll(panel.draw(columns, panel.minRows() + extra));
      spareRows -= extra;
      curvesLeft -= panel.curves().size();
    }
    if (hidden > 0) {
      lines.add(Ansi.paint(Ansi.GREY, "and " + hidden + " more signals"));
    }
    return lines;
  }

  /** Adjacent signals with the same unit share a panel. */
  private List<Panel> panels() {
    List<Panel> panels = new ArrayList<>();
    for (int i = 0; i < histories.size(); i++) {
      if (i == 0
          || unit(i).isEmpty()
          || !unit(i).equals(unit(i - 1))
          || panels.getLast().curves().size() == Panel.MAX_CURVES) {
        panels.add(new Panel(new ArrayList<>()));
      }
      panels.getLast().curves().add(new Panel.Curve(signals.name(i), unit(i), histories.get(i)));
    }
    return panels;
  }

  private String unit(int index) {
    return index < signals.size() ? signals.list().get(index).unit() : "";
  }

  private static int minRows(List<Panel> panels) {
    return panels.stream().mapToInt(Panel::minRows).sum();
  }

  private static double height(Sample sample, int index) {
    return switch (sample.type(index)) {
      case FLOAT -> sample.getFloat(index);
      case INTEGER -> (double) sample.getInteger(index);
      case BOOLEAN -> sample.getBoolean(index) ? 1 : 0;
      case COMPLEX -> Math.hypot(sample.getReal(index), sample.getImaginary(index));
    };
  }
}
