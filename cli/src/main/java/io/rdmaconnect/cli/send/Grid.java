package io.rdmaconnect.cli.send;

import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signals;

/** Generated samples: a 50 Hz three-phase grid sampled at 10 kHz, as a function of the sequence. */
public final class Grid {
  /** Names and units for the ten default values. */
  public static final String NAMED_SIGNALS =
      "va:float:V,vb:float:V,vc:float:V,ia:float:A,ib:float:A,ic:float:A,frequency:float:Hz,"
          + "active_power:float:W,reactive_power:float:var,time:float:s";

  static final int VALUES = 10;
  private static final int SAMPLES_PER_SECOND = 10_000;
  private static final long STEP_NANOS = 1_000_000_000L / SAMPLES_PER_SECOND;
  private static final int CYCLE = 200;
  private static final int SWING = 2000;

  /** One period of each sine is computed in advance, so that a sample needs no trigonometry. */
  private static final double[][] PERIODS = {
    sine(CYCLE, 0, 325, phase(0)),
    sine(CYCLE, 0, 325, phase(1)),
    sine(CYCLE, 0, 325, phase(2)),
    sine(CYCLE, 0, 14, phase(0) + 0.3),
    sine(CYCLE, 0, 14, phase(1) + 0.3),
    sine(CYCLE, 0, 14, phase(2) + 0.3),
    sine(SWING, 50, 0.05, 0),
    sine(SWING, 6520, 100, 0),
    sine(SWING, 2017, -50, 0)
  };

  private Grid() {}

  /** The float at this index of the sample with this sequence. The values repeat every ten. */
  public static double value(long sequence, int index) {
    int column = index % VALUES;
    if (column == PERIODS.length) {
      return sequence / (double) SAMPLES_PER_SECOND;
    }
    return PERIODS[column][(int) (sequence % PERIODS[column].length)];
  }

  /** The same as {@link #fill} for signals that are all floats, with one division for them all. */
  static Sample fillFloats(Sample sample, long sequence, Signals signals, long[] scratch) {
    int swing = (int) (sequence % SWING);
    int cycle = swing % CYCLE;
    for (int i = 0, column = 0; i < scratch.length; i++) {
      double value =
          column == PERIODS.length
              ? sequence / (double) SAMPLES_PER_SECOND
              : PERIODS[column][PERIODS[column].length == CYCLE ? cycle : swing];
      scratch[i] = Double.doubleToRawLongBits(value);
      column = column == PERIODS.length ? 0 : column + 1;
    }
    return sample
        .setSequence(sequence)
        .setOriginNanos(sequence * STEP_NANOS)
        .setBits(signals, scratch);
  }

  static Sample fill(Sample sample, long sequence, Signals signals) {
    sample.clear().setSequence(sequence).setOriginNanos(sequence * STEP_NANOS);
    int size = signals.isDeclared() ? signals.size() : VALUES;
    for (int i = 0; i < size; i++) {
      switch (signals.type(i)) {
        case FLOAT -> sample.addFloat(value(sequence, i));
        case INTEGER -> sample.addInteger(sequence + i);
        case BOOLEAN -> sample.addBoolean((sequence / (CYCLE / 2) + i) % 2 == 0);
        case COMPLEX -> sample.addComplex(value(sequence + CYCLE / 4, i), value(sequence, i));
      }
    }
    return sample;
  }

  private static double phase(int number) {
    return number * 2 * Math.PI / 3;
  }

  private static double[] sine(int period, double mean, double amplitude, double lag) {
    double[] values = new double[period];
    for (int n = 0; n < period; n++) {
      double exact = mean + amplitude * StrictMath.sin(2 * Math.PI * n / period - lag);
      values[n] = Math.round(exact * 1000) / 1000.0;
    }
    return values;
  }
}
