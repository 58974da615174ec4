package io.rdmaconnect.cli.export;

import io.rdmaconnect.formats.Sample;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The lowest and highest value of some signals in each slice of time. The slices double in length
 * as the time grows, so it takes the same memory for any window and loses no peak.
 */
final class Envelope {
  static final int SLICES = 2048;

  private final List<Column> columns;
  private final double[][] lows;
  private final double[][] highs;
  private final long[] firstTimes = new long[SLICES];
  private final long[] lastTimes = new long[SLICES];
  private final long[] firstSequences = new long[SLICES];
  private final long[] lastSequences = new long[SLICES];
  private final BitSet used = new BitSet();
  private long start;
  private long sliceNanos = 1;

  /** What one slice holds of one signal. It follows a gap if samples are missing just before it. */
  record Slice(long firstTime, long lastTime, double low, double high, boolean followsGap) {}

  Envelope(List<Column> columns) {
    this.columns = columns;
    lows = new double[columns.size()][SLICES];
    highs = new double[columns.size()][SLICES];
  }

  List<Column> columns() {
    return columns;
  }

  void add(long time, Sample sample) {
    start = used.isEmpty() ? time : start;
    // After a step of the clock, what lies before the start is drawn at it.
    long at = Math.max(time, start);
    while ((at - start) / sliceNanos >= SLICES) {
      halve();
    }
    int slice = (int) ((at - start) / sliceNanos);
    boolean isNew = extend(slice, at, at, sample.sequence(), sample.sequence());
    for (int i = 0; i < lows.length; i++) {
      double value = columns.get(i).number(sample);
      boolean isDrawn = Double.isFinite(value);
      widen(
          i,
          slice,
          isNew,
          isDrawn ? value : Double.POSITIVE_INFINITY,
          isDrawn ? value : Double.NEGATIVE_INFINITY);
    }
  }

  private void halve() {
    sliceNanos *= 2;
    BitSet before = (BitSet) used.clone();
    used.clear();
    for (int from = before.nextSetBit(0); from >= 0; from = before.nextSetBit(from + 1)) {
      boolean isNew =
          extend(
              from / 2,
              firstTimes[from],
              lastTimes[from],
              firstSequences[from],
              lastSequences[from]);
      for (int i = 0; i < lows.length; i++) {
        widen(i, from / 2, isNew, lows[i][from], highs[i][from]);
      }
    }
  }

  private boolean extend(
      int slice, long firstTime, long lastTime, long firstSequence, long lastSequence) {
    boolean isNew = !used.get(slice);
    if (isNew) {
      used.set(slice);
      firstTimes[slice] = firstTime;
      firstSequences[slice] = firstSequence;
    }
    lastTimes[slice] = lastTime;
    lastSequences[slice] = lastSequence;
    return isNew;
  }

  private void widen(int column, int slice, boolean isNew, double low, double high) {
    lows[column][slice] = isNew ? low : Math.min(lows[column][slice], low);
    highs[column][slice] = isNew ? high : Math.max(highs[column][slice], high);
  }

  /** The slices in which this column has a finite value, in the order of time. */
  List<Slice> slices(int column) {
    List<Slice> slices = new ArrayList<>();
    int previous = -1;
    for (int at = used.nextSetBit(0); at >= 0; at = used.nextSetBit(at + 1)) {
      if (lows[column][at] <= highs[column][at]) {
        boolean followsGap = previous >= 0 && firstSequences[at] != lastSequences[previous] + 1;
        slices.add(
            new Slice(
                firstTimes[at], lastTimes[at], lows[column][at], highs[column][at], followsGap));
        previous = at;
      }
    }
    return slices;
  }
}
