package io.rdmaconnect.cli.plot;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The rate in each recent half second, and whether a gap fell in it. */
final class RateHistory {
  private static final long STEP_NANOS = 500_000_000;
  private static final int MAX_STEPS = 400;
  private static final String BARS = "▁▂▃▄▅▆▇█";

  private record Step(double perSecond, boolean hadGap) {}

  private final Deque<Step> steps = new ArrayDeque<>();
  private long startNanos;
  private long startRecords;
  private long startGaps;

  RateHistory(long nowNanos) {
    startNanos = nowNanos;
  }

  void update(ReceiverStatus status, long nowNanos) {
    long elapsed = nowNanos - startNanos;
    if (elapsed < STEP_NANOS) {
      return;
    }
    steps.add(
        new Step((status.records() - startRecords) * 1e9 / elapsed, status.gaps() > startGaps));
    if (steps.size() > MAX_STEPS) {
      steps.removeFirst();
    }
    startNanos = nowNanos;
    startRecords = status.records();
    startGaps = status.gaps();
  }

  double perSecond() {
    return steps.isEmpty() ? 0 : steps.getLast().perSecond();
  }

  /** Draws one bar for each step, the newest on the right. A step with a gap is a red cross. */
  String bars(int width) {
    List<Step> shown = steps.stream().skip(Math.max(0, steps.size() - width)).toList();
    double highest = Math.max(1, shown.stream().mapToDouble(Step::perSecond).max().orElse(0));
    var text = new StringBuilder(" ".repeat(width - shown.size()));
    for (Step step : shown) {
      int bar = (int) Math.round(step.perSecond() / highest * (BARS.length() - 2));
      text.append(Ansi.colour(step.hadGap() ? Ansi.RED : Ansi.GREEN));
      text.append(step.hadGap() ? '×' : BARS.charAt(bar));
    }
    return text.append(Ansi.PLAIN).toString();
  }
}
