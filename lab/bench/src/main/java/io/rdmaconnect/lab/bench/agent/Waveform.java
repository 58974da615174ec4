package io.rdmaconnect.lab.bench.agent;

import io.rdmaconnect.common.Bytes;
import java.util.SplittableRandom;

/** Ten signals that change with every sample, for the rows in which the values' bytes matter. */
public enum Waveform {
  /** A 50 Hz sine with three decimals, which repeats every 200 samples. */
  SINE,
  /** That sine with noise, in the steps of a 16-bit converter. */
  MEASURED,
  /** That sine with noise in every bit of a double, as a solver gives. */
  NOISY;

  private static final int SIGNALS = 10;
  private static final int VALUES_BYTES = SIGNALS * Double.BYTES;
  private static final int SAMPLES_A_CYCLE = 200;
  private static final double PEAK = 325;
  private static final double CONVERTER_STEP = 800.0 / (1 << 16);
  private static final long PERIOD_NANOS = 100_000;

  /** Longer than a producer's batch, so that no compressor sees the noise repeat. */
  private static final int TABLE_SAMPLES = 1 << 14;

  /** The values, made in advance so that a sender has only to copy them. */
  public static final class Table {
    private final byte[] values = new byte[TABLE_SAMPLES * VALUES_BYTES];

    private Table() {}

    /** Fills in a whole sample of {@link Samples#USUAL_BYTES}. */
    public byte[] fill(byte[] sample, long sequence) {
      Bytes.putLong(sample, 0, sequence);
      Samples.setOrigin(sample, sequence * PERIOD_NANOS);
      System.arraycopy(values, start(sequence), sample, Samples.bytesOf(0), VALUES_BYTES);
      return sample;
    }

    long lastWord(long sequence) {
      return Bytes.getLong(values, start(sequence) + VALUES_BYTES - Long.BYTES);
    }

    private static int start(long sequence) {
      return ((int) sequence & (TABLE_SAMPLES - 1)) * VALUES_BYTES;
    }
  }

  public Table table() {
    var table = new Table();
    var random = new SplittableRandom(1);
    for (int i = 0; i < TABLE_SAMPLES * SIGNALS; i++) {
      int step = i / SIGNALS % SAMPLES_A_CYCLE;
      double clean = PEAK * Math.sin(2 * Math.PI * step / SAMPLES_A_CYCLE + i % SIGNALS);
      double noisy = clean + PEAK / 100 * random.nextGaussian();
      double value =
          switch (this) {
            case SINE -> Math.rint(1000 * clean) / 1000;
            case MEASURED -> Math.rint(noisy / CONVERTER_STEP) * CONVERTER_STEP;
            case NOISY -> noisy;
          };
      Bytes.putLong(table.values, i * Double.BYTES, Double.doubleToRawLongBits(value));
    }
    return table;
  }
}
